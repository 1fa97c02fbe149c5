package store

import (
	"time"

	"flavium/app/contest"
)

// Instant is a time as it is stored. Zero stands for the zero time.
type Instant int64

// At converts a time.
func At(t time.Time) Instant {
	if t.IsZero() {
		return 0
	}
	return Instant(t.UnixMicro())
}

// Time converts it back, in UTC.
func (i Instant) Time() time.Time {
	if i == 0 {
		return time.Time{}
	}
	return time.UnixMicro(int64(i)).UTC()
}

// Submission is one upload's record. It outlives the upload's bytes.
type Submission struct {
	ID         int64
	Contest    string
	Secret     *string // nil once purged
	Pseudonym  string
	Role       contest.Role
	TicketID   *int64
	Baseline   string
	Language   string
	UploadedAt Instant
	// EraseUpload holds the contest to what it promised then, should it begin to keep uploads.
	EraseUpload bool

	HiddenReason string
	Withdrawn    bool
	Archived     bool
}

// Job is one evaluation of a submission. Every submission has exactly one whose
// purpose is [contest.Judge], and that one's outcome is the submission's.
type Job struct {
	ID           int64
	SubmissionID int64
	Purpose      contest.Purpose
	Round        int // of a final
	State        contest.State

	Lane          int
	Turn          int64
	Attempt       int
	Interruptions int
	QueuedAt      Instant
	StartedAt     Instant
	FinishedAt    Instant
	Worker        string

	Outcome   `gorm:"embedded"`
	Breakdown []byte // a [contest.Breakdown]
}

// Outcome is the part of a result that is stored with its job.
type Outcome struct {
	Revision string
	KeptFor  string
	Verdict  contest.Verdict
	Message  contest.Text `gorm:"serializer:json"`
	Cause    string

	contest.Standing `gorm:"embedded"`
	contest.Spread   `gorm:"embedded"`
	CPU              time.Duration
	Memory           contest.Bytes
	Metrics          contest.Metrics `gorm:"serializer:json"`
	Disturbed        bool
}

// Report holds what a job found on each instance.
type Report struct {
	JobID     int64
	Instances []contest.InstanceResult `gorm:"serializer:json"`
}

// Pause holds back one contest's jobs, or with an empty Contest all jobs.
type Pause struct {
	Contest string
	Reason  string
}
