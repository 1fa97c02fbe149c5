// Package contest holds the arena's types and the rules that need no I/O.
//
// There are three kinds of failure. A [Verdict] belongs to the student's
// program and is data. A [Refusal] is something the user can fix, and says how.
// Any other error is ours or the staff's, and never becomes a student's verdict.
package contest

import (
	"time"
)

// Contest is one entry of the configuration. It does not change once loaded.
type Contest struct {
	ID    string
	Title string

	Introduction     HTML
	LeaderboardHints HTML
	PrivacyNote      HTML

	Kit       *Kit
	Timing    Timing
	Columns   []Column
	Baselines []Baseline
	Starters  []Source // offered for download; at most one for each language

	Zone             *time.Location // never nil; decides when a quota's day begins
	Schedule         Schedule
	KeepUploadsUntil time.Time // zero: uploads are erased after evaluation
	Purges           time.Time // zero: logs and ids go after Retention

	Tickets       TicketMode
	UploadsPerDay int // for each ticket; 0 is no limit
}

// HTML is markup by staff that has been sanitised.
type HTML string

// Operator names who runs the arena, for the footer and the privacy page.
type Operator struct {
	Name       string
	Contact    string
	ImprintURL string
}

// Timing says how often a contender for the top is measured.
type Timing struct {
	Repeats int           // runs in all, at most
	Top     int           // places on the leaderboard that count as the top
	Budget  time.Duration // for all runs of one job together
}

// Column shows one of the checker's metrics on the leaderboard.
type Column struct {
	Key   string
	Title string
}

// Baseline is a solution by staff that stands on the leaderboard as a mark to beat.
type Baseline struct {
	Name     string
	Language string
	Upload   []byte
	Score    *Range // the plain total that "flavium check" expects, if staff said so
}

// TicketMode says whether uploads need a ticket, and who hands tickets out.
type TicketMode string

// The ticket modes.
const (
	NoTickets          TicketMode = "none"
	SelfServiceTickets TicketMode = "self-service"
	IssuedTickets      TicketMode = "issued"
)

const (
	// Retention is how long logs, secret ids and the browser's cookie last.
	Retention = 183 * 24 * time.Hour
	// RetryWindow is how long an upload is kept after a system error.
	RetryWindow = 7 * 24 * time.Hour
)

// FormatDate writes a time for a sentence, in the contest's zone.
func (c *Contest) FormatDate(at time.Time) string {
	return at.In(c.Zone).Format("2006-01-02 15:04 MST")
}

// KeepsUploads reports whether an upload evaluated at the given time is kept.
func (c *Contest) KeepsUploads(now time.Time) bool {
	return now.Before(c.KeepUploadsUntil) && !c.Purged(now)
}

// Purged reports whether the date has come on which logs and ids go.
func (c *Contest) Purged(now time.Time) bool {
	return reached(c.Purges, now)
}

// Published returns those of the checker's metrics that staff made columns of.
func (c *Contest) Published(metrics Metrics) (published Metrics) {
	for _, column := range c.Columns {
		if value, ok := metrics[column.Key]; ok {
			if published == nil {
				published = Metrics{}
			}
			published[column.Key] = value
		}
	}
	return published
}

// Starter returns a language's starter. With no language named, it is the first.
func (c *Contest) Starter(language string) (Source, bool) {
	for _, starter := range c.Starters {
		if language == "" || starter.Language == language {
			return starter, true
		}
	}
	return Source{}, false
}
