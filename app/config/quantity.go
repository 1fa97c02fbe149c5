package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"flavium/app/contest"
)

// The errors of these types continue a sentence that starts with the key and its value.
type (
	size     contest.Bytes
	duration time.Duration
	count    int
	exitCode int
	decimal  float64
	truth    bool
)

var (
	amountAndUnit = regexp.MustCompile(`^(\d+(?:[.,]\d+)?|\.\d+) ?([\pL]*)\.? ?`)
	// A comma before three digits may be a decimal comma or separate thousands.
	ambiguousComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

func parseNumber(text string) (float64, error) {
	if ambiguousComma.MatchString(text) {
		return 0, fmt.Errorf("is ambiguous; write %s or %s", strings.Replace(text, ",", "", 1), strings.Replace(text, ",", ".", 1))
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, errors.New("is not a number; write one such as 12 or 87.5")
	}
	return number, nil
}

// parseQuantity adds up amounts with units, as in "1m 30s". A unit that is not known is 0.
func parseQuantity(text string, unitOf func(string) float64, small, large string) (float64, error) {
	total := 0.0
	for rest := text; ; {
		match := amountAndUnit.FindStringSubmatch(rest)
		if match != nil && match[2] == "" && match[0] == text {
			return 0, fmt.Errorf(`has no unit; write "%s%s" or "%s%s"`, text, small, text, large)
		}
		if match == nil || unitOf(strings.ToLower(match[2])) == 0 {
			return 0, fmt.Errorf(`is not understood; write a number above zero and a unit, such as "30%s" or "2%s"`, small, large)
		}
		// In a limit, 1.024 MB is as likely to be a German thousand as a fraction.
		if unit := unitOf(strings.ToLower(match[2])); unit != float64(time.Second) && ambiguousComma.MatchString(strings.Replace(match[1], ".", ",", 1)) {
			return 0, errors.New("is ambiguous; write it without a separator of thousands, or in a smaller unit")
		}
		amount, err := parseNumber(match[1])
		if err != nil {
			return 0, err
		}
		total += amount * unitOf(strings.ToLower(match[2]))
		if rest = rest[len(match[0]):]; rest == "" {
			return math.Round(total), nil
		}
	}
}

// sizeUnit takes MB for MiB, as people who set limits mean it.
func sizeUnit(unit string) float64 {
	switch strings.TrimSuffix(unit, "s") {
	case "b", "byte":
		return 1
	case "k", "ki", "kb", "kib", "kbyte", "kilobyte":
		return float64(contest.KiB)
	case "m", "mi", "mb", "mib", "mbyte", "megabyte":
		return float64(contest.MiB)
	case "g", "gi", "gb", "gib", "gbyte", "gigabyte":
		return float64(contest.GiB)
	case "t", "ti", "tb", "tib":
		return float64(1024 * contest.GiB)
	default:
		return 0
	}
}

func timeUnit(unit string) float64 {
	switch unit {
	case "ms", "msec", "millisecond", "milliseconds":
		return float64(time.Millisecond)
	case "s", "sec", "secs", "second", "seconds", "sek":
		return float64(time.Second)
	case "m", "min", "mins", "minute", "minutes":
		return float64(time.Minute)
	case "h", "hr", "hrs", "hour", "hours", "std":
		return float64(time.Hour)
	default:
		return 0
	}
}

// ParseSize reads a size as the configuration does. Its error continues a sentence that names the text.
func ParseSize(text string) (contest.Bytes, error) {
	var s size
	err := s.UnmarshalText([]byte(text))
	return contest.Bytes(s), err
}

func (s *size) UnmarshalText(text []byte) error {
	amount, err := parseQuantity(string(text), sizeUnit, "KiB", "MiB")
	if err != nil {
		return err
	}
	if amount < 1 || amount > float64(16*1024*contest.GiB) {
		return errors.New("is out of range; write a size from 1B to 16TiB")
	}
	*s = size(amount)
	return nil
}

func (d *duration) UnmarshalText(text []byte) error {
	amount, err := parseQuantity(string(text), timeUnit, "s", "m")
	if err != nil {
		return err
	}
	if amount < float64(time.Millisecond) || amount > float64(7*24*time.Hour) {
		return errors.New("is out of range; write a time from 1ms to 168h")
	}
	*d = duration(amount)
	return nil
}

func (c *count) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 1 || number > 1_000_000 {
		return errors.New("is not a whole number from 1 to 1000000; write digits only, or leave the key out")
	}
	*c = count(number)
	return nil
}

func (n *decimal) UnmarshalText(text []byte) error {
	value, err := parseNumber(string(text))
	if err == nil {
		*n = decimal(value)
	}
	return err
}

func (t *truth) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "true", "yes", "on":
		*t = true
	case "false", "no", "off":
		*t = false
	default:
		return errors.New("is not known; write true or false")
	}
	return nil
}

func (e *exitCode) UnmarshalText(text []byte) error {
	code, err := strconv.ParseUint(string(text), 10, 8)
	if err != nil {
		return errors.New("is not an exit code; write a whole number from 0 to 255")
	}
	*e = exitCode(code)
	return nil
}
