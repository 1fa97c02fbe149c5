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
	ID        int64 // the submission's row; not its secret
	Ticket    int64 // 0 without one
	Pseudonym string
	Uploaded  time.Time
	Standing
	Spread   Spread
	CPU      time.Duration
	Memory   Bytes
	Metrics  Metrics
	Revision string // the newest under which it stands
}
