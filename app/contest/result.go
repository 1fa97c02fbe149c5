package contest

import (
	"time"
)

// Verdict is what became of a submission or of one instance.
type Verdict string

// The verdicts. Accepted, Rejected and Skipped belong to instances; RunFailed and
// the three limits to either; the rest to submissions.
const (
	Scored      Verdict = "scored"
	ResetFailed Verdict = "reset-failed"
	NoScore     Verdict = "no-score"
	SystemError Verdict = "system-error"

	RunFailed   Verdict = "run-failed"
	TimeLimit   Verdict = "time-limit"
	MemoryLimit Verdict = "memory-limit"
	OutputLimit Verdict = "output-limit"

	Accepted Verdict = "accepted"
	Rejected Verdict = "rejected"
	Skipped  Verdict = "skipped" // not run, since it could change nothing
)

// Result is what a job found.
type Result struct {
	Verdict Verdict
	Message Text // for the student; empty if nothing went wrong
	Standing

	CPU    time.Duration // of the whole process tree, over the runs that count
	Memory Bytes         // the highest peak of those runs
	Spread Spread
	Disturbance

	Metrics   Metrics // summed over the accepted instances that count
	Instances []InstanceResult

	// Cause tells staff what lay behind a system error.
	Cause string
	// BeforeUpload is set on a system error that arose before any step had
	// touched the upload, so that no student can have provoked it.
	BeforeUpload bool
}

// Metrics are the checker's extra figures, by key.
type Metrics map[string]float64

// Spread describes the measurements of which a result's time is the median.
type Spread struct {
	Runs    int
	Fastest time.Duration
	Slowest time.Duration
}

// Disturbance says how far other work on the host got in the way of a job's runs.
type Disturbance struct {
	TimedRuns     int // every run, repeats included
	DisturbedRuns int // those that lost time to others, or were replaced for a slow processor
	// Disturbed is set if no clean run could be had for the result's time, which may be too long.
	Disturbed bool
}

// RerunHeading stands in a student's log before a run that replaces a disturbed one.
const RerunHeading = "Once more, because the machine was busy"

// InstanceResult is what one run and its check found.
type InstanceResult struct {
	Name    string        `json:"name"` // for staff, unless it is a sample
	Sample  bool          `json:"sample,omitempty"`
	Counts  bool          `json:"counts,omitempty"` // samples count only where there is nothing else
	Verdict Verdict       `json:"verdict"`
	Score   float64       `json:"score,omitempty"`
	Time    time.Duration `json:"time"`              // as measured, not as charged
	Message Text          `json:"message,omitzero"`  // for staff, unless it is a sample
	Failure Failure       `json:"failure,omitempty"` // empty if it was accepted, or stored by an earlier version
	Told    bool          `json:"told,omitempty"`    // the student may read its message even if it is hidden
}

// Timed reports whether the instance has a time. One that an answer was judged on has none.
func (r InstanceResult) Timed() bool {
	return r.Time > 0 || r.Verdict != Accepted && r.Verdict != Rejected
}
