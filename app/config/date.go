package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // hosts and containers may lack the zone files

	"flavium/app/contest"
)

// date is a date as it was written, before the contest's zone is known.
type date struct {
	text    string
	wall    time.Time      // what the clock shows, held as UTC
	zone    *time.Location // nil if no offset was written
	dayOnly bool
}

var (
	dayAndClock = regexp.MustCompile(`^(.+?)(?:(?:T|,? (?:AT |UM )?)` +
		`(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?)? ?(AM|PM|UHR|H)? ?(Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?)?)?$`)
	slashedDay = regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-](\d{4})$`)
	weekday    = regexp.MustCompile(`^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? `)
	monthName  = regexp.MustCompile(`([A-Z]{3})[A-Z]*\.?`)
	ordinal    = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b`)
	zoneOffset = regexp.MustCompile(`([+-])(\d\d?):?(\d\d)?$`)
	zoneName   = regexp.MustCompile(`:\d\d ?([A-Z]{2,4}T|MES?Z|AOE)$`)

	errNotADate = errors.New(`is not a date that exists, or not in a known form; write it as "2027-01-31 23:59"`)
)

func (d *date) UnmarshalText(text []byte) error {
	upper := ordinal.ReplaceAllString(weekday.ReplaceAllString(strings.ToUpper(string(text)), ""), "$1")
	if name := zoneName.FindStringSubmatch(upper); name != nil && name[1] != "GMT" {
		return fmt.Errorf(`names the zone %s, and such names are not unique; leave it out and set "timezone", or write an offset such as +01:00`, name[1])
	}
	match := dayAndClock.FindStringSubmatch(upper)
	if match == nil {
		return errNotADate
	}
	day, err := parseDay(match[1])
	if err != nil {
		return err
	}
	hour, minute, second, half := number(match[2]), number(match[3]), number(match[4]), match[5]
	if half == "AM" || half == "PM" {
		if hour < 1 || hour > 12 {
			return errNotADate
		}
		if hour %= 12; half == "PM" {
			hour += 12
		}
	}
	clock := time.Duration(hour*3600+minute*60+second) * time.Second
	if minute > 59 || second > 59 || clock > 24*time.Hour || match[2] != "" && match[3]+half == "" {
		return errNotADate
	}
	read := date{text: string(text), wall: day.Add(clock), dayOnly: match[2] == ""}
	if offset := zoneOffset.FindStringSubmatch(match[6]); offset != nil {
		if number(offset[2]) > 14 || number(offset[3]) > 59 {
			return errNotADate
		}
		read.zone = time.FixedZone("", number(offset[1]+"1")*(number(offset[2])*3600+number(offset[3])*60))
	} else if match[6] != "" {
		read.zone = time.UTC
	}
	*d = read
	return nil
}

// number reads digits that a pattern has matched. None at all are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func parseDay(text string) (time.Time, error) {
	if match := slashedDay.FindStringSubmatch(text); match != nil {
		day, month := number(match[1]), number(match[2])
		if day <= 12 && month <= 12 && day != month {
			return time.Time{}, fmt.Errorf("is ambiguous; write the day as %[1]s-%02[2]d-%02[3]d or %[1]s-%02[3]d-%02[2]d", match[3], month, day)
		}
		if month > 12 {
			day, month = month, day
		}
		text = fmt.Sprintf("%s-%d-%d", match[3], month, day)
	}
	text = strings.NewReplacer(",", "", "MÄR", "MAR", "MAI", "MAY", "OKT", "OCT", "DEZ", "DEC").Replace(text)
	text = monthName.ReplaceAllString(text, "$1")
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2. 1. 2006", "2-Jan-2006", "2 Jan 2006", "2. Jan 2006", "Jan 2 2006",
	} {
		if day, err := time.Parse(layout, text); err == nil && day.Year() >= 1970 {
			return day, nil
		}
	}
	return time.Time{}, errNotADate
}

// in returns the moment that the date means in a zone, which may be nil.
// A day alone means its start, or with toEnd its end.
func (d date) in(zone *time.Location, toEnd bool) (time.Time, error) {
	if d.zone != nil {
		zone = d.zone
	}
	if zone == nil {
		return time.Time{}, errors.New(`is in no time zone; add a line such as "timezone: Europe/Berlin" to the contest`)
	}
	wall := d.wall
	if d.dayOnly && toEnd {
		wall = wall.AddDate(0, 0, 1)
	}
	// Around a change of the clocks, the offsets before and after it give two readings.
	reading := func(days int) (time.Time, bool) {
		_, offset := wall.AddDate(0, 0, days).In(zone).Zone()
		moment := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		_, actual := moment.Zone()
		return moment, actual == offset
	}
	before, beforeHolds := reading(-1)
	after, afterHolds := reading(1)
	switch {
	case afterHolds && !beforeHolds:
		return after, nil
	case d.dayOnly || beforeHolds && (!afterHolds || before.Equal(after)):
		return before, nil
	case beforeHolds:
		const layout = "2006-01-02 15:04 -07:00"
		return time.Time{}, fmt.Errorf("comes twice in %s, where the clocks go back that night; write %q or %q",
			zone, before.Format(layout), after.Format(layout))
	default:
		return time.Time{}, fmt.Errorf("does not exist in %s, where the clocks go forward that night; write a time such as %q",
			zone, before.Format("2006-01-02 15:04"))
	}
}

// readDates fills in a contest's zone and dates, and checks their order.
func readDates(t tenant, at place, c *contest.Contest) {
	c.Zone = time.UTC
	var zone *time.Location
	if t.Timezone != "" {
		var err error
		if zone, err = time.LoadLocation(t.Timezone); err != nil || zone == time.Local {
			at.key("timezone").fault("timezone %q is not known; write a name from the IANA database, such as Europe/Berlin", t.Timezone)
			zone = time.UTC
		}
		c.Zone = zone
	}
	type setting struct {
		key    string
		date   date
		toEnd  bool
		moment *time.Time
	}
	dates := []setting{
		{"opens", t.Opens, false, &c.Schedule.Opens},
		{"freezes", t.Freezes, false, &c.Schedule.Freezes},
		{"closes", t.Closes, true, &c.Schedule.Closes},
		{"keepUploadsUntil", t.KeepUploadsUntil, true, &c.KeepUploadsUntil},
		{"purges", t.Purges, false, &c.Purges},
	}
	var read []setting
	for _, this := range dates {
		if this.date.text == "" {
			continue
		}
		moment, err := this.date.in(zone, this.toEnd)
		if err != nil {
			at.key(this.key).fault("%s %q %v", this.key, this.date.text, err)
			continue
		}
		*this.moment = moment
		for _, earlier := range slices.Backward(read) {
			bound := *earlier.moment
			if earlier.key == "keepUploadsUntil" && earlier.date.dayOnly {
				bound = bound.AddDate(0, 0, -1) // uploads kept until the day of the purge go with it
			}
			if moment.Before(bound) || earlier.key == "opens" && this.key == "closes" && moment.Equal(bound) {
				at.key(this.key).fault("%s %q is not after %s %q; the order is opens, freezes, closes, keepUploadsUntil, purges",
					this.key, this.date.text, earlier.key, earlier.date.text)
				break
			}
		}
		read = append(read, this)
	}
}
