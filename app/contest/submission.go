package contest

import (
	"time"
)

// Role says who made a submission.
type Role string

// The roles. Only a student's submission is ranked.
const (
	ByStudent  Role = "student"
	ByStaff    Role = "staff"
	ByBaseline Role = "baseline"
)

// Purpose says why a job runs.
type Purpose string

// The purposes.
const (
	// Judge gives a submission its result.
	Judge Purpose = "judge"
	// Rejudge gives it a second one, which counts only once staff apply it.
	Rejudge Purpose = "rejudge"
	// Final runs it on the final instances.
	Final Purpose = "final"
)

// Entry is a scored submission as a leaderboard holds it. It never changes.
type Entry struct {
	// What ranking reads comes first, so that it shares a cache line.
	Standing
	// Final is set for a finalist. All the entry's figures are then the final's.
	Final    *FinalResult
	Uploaded time.Time
	Ticket   int64 // 0 without one
	Chosen   int64 // rises with each choice that a ticket makes; 0 if it was never chosen

	ID        int64 // the submission's row; not its secret
	Pseudonym string
	Language  string
	Spread    Spread
	CPU       time.Duration
	Memory    Bytes
	Metrics   Metrics
	Instances Breakdown
	Revision  string // the newest under which it stands
}

// FinalResult is what a finalist's entry has beside its figures.
type FinalResult struct {
	Verdict    Verdict
	Qualifying Standing // its result in the contest
}

// Failed reports whether the entry is a finalist's that did not score in the final, and so has no figures.
func (e *Entry) Failed() bool { return e.Final != nil && e.Final.Verdict != Scored }
