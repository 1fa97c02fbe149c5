package contest

import (
	"time"
)

// Schedule holds a contest's dates. A zero date does not apply: the contest is
// open from the start, is not frozen, or never closes.
type Schedule struct {
	Opens   time.Time
	Freezes time.Time
	Closes  time.Time
}

// Phase says whether a contest takes uploads.
type Phase string

// The phases.
const (
	Upcoming Phase = "upcoming"
	Open     Phase = "open"
	Closed   Phase = "closed"
)

// Phase returns the phase at a given time.
func (s Schedule) Phase(now time.Time) Phase {
	switch {
	case reached(s.Closes, now):
		return Closed
	case now.Before(s.Opens):
		return Upcoming
	default:
		return Open
	}
}

// Frozen reports whether the public leaderboard stands still at a given time,
// and so also whether an upload made at that time is pending.
func (s Schedule) Frozen(at time.Time) bool { return reached(s.Freezes, at) }

// Counts reports whether an upload made at a given time was made before the close.
func (s Schedule) Counts(uploaded time.Time) bool { return !reached(s.Closes, uploaded) }

func reached(date, now time.Time) bool { return !date.IsZero() && !now.Before(date) }
