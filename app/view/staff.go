package view

import (
	"fmt"
	"time"

	"flavium/app/contest"
)

// Dashboard is the state of the whole arena, for staff.
type Dashboard struct {
	Contests   []ContestSummary
	Running    []RunningJob
	Waiting    []WaitingJob // the first few
	InQueue    int
	Background int // waiting jobs of rejudges and finals
	Workers    int
	Stalls     []Stall
	Setups     []Setup
	Paused     bool
	Drain      time.Duration // until the queue is empty; 0 if there is nothing to go by
	Streams    int

	Confinement Confinement
	Logs        contest.LogBudget
	Disturbance Disturbance
	DiskFree    contest.Bytes
	ConfigFault string // why the last reload was refused
}

// Disturbance says how far other work got in the way of the latest jobs.
type Disturbance struct {
	Runs, DisturbedRuns int
	Jobs, DisturbedJobs int // a disturbed job is one for which no clean run could be had
}

// Share is that of the runs that were disturbed, from 0 to 1.
func (d Disturbance) Share() float64 { return float64(d.DisturbedRuns) / float64(max(d.Runs, 1)) }

// Confinement says how well this machine's sandbox holds.
type Confinement struct {
	Whole   bool
	Summary string
}

// ContestSummary is a contest with its figures, which for staff ignore the freeze.
type ContestSummary struct {
	Contest
	Overridden   bool // staff have set a date by hand
	KeepsUploads bool
	PauseReason  string
	AllPaused    bool   // so is the whole queue
	Finale       string // differs for each stage of the contest and of its reveal
	Waiting      int
	Ranked       int
	Outdated     int  // entries judged under an earlier revision
	Rejudging    bool // a rejudge has been neither applied nor discarded
	Overruns     bool // the queue will still be draining when it closes
}

// State differs whenever an action on the contest could have another effect than it seemed to.
func (c ContestSummary) State() string {
	return digest(c.Dates.Opens.UTC(), c.Dates.Freezes.UTC(), c.Dates.Closes.UTC(), c.Frozen, c.Finale, c.Kit.Revision, c.Rejudging)
}

func digest(values ...any) string { return contest.HashSecret(fmt.Sprint(values...))[:12] }

// RunningJob is a job at work.
type RunningJob struct {
	Submission int64
	Contest    string
	Pseudonym  string
	Purpose    contest.Purpose
	Worker     string
	Started    time.Time
	Step       contest.Step
	Tail       []contest.Chunk // the end of what it has printed
}

// WaitingJob is an upload in the queue.
type WaitingJob struct {
	Submission int64
	Contest    string
	Pseudonym  string
	Position   int
	Uploaded   time.Time
}

// Record is a submission as staff see it: all of it but its secret.
type Record struct {
	ID        int64
	Job       int64 // the one whose result this is
	Contest   string
	Pseudonym string
	Language  string
	Role      contest.Role
	Uploaded  time.Time
	HasTicket bool
	State     contest.State
	Result    contest.Result // without its Instances
	Worker    string
	Revision  string
	Outdated  bool
	Placing   Placing // on the true leaderboard
	HasUpload bool
	Readable  bool // its upload is there, and its owner was told that staff may read it
}

// Condition differs whenever an action on the submission could have another effect than it seemed to.
func (r Record) Condition() string {
	return digest(r.State, r.Result.Verdict, r.Placing.Counts(), r.Placing.Reason)
}

// Dossier is a record with all that its job found and printed.
type Dossier struct {
	Record
	Instances []contest.InstanceResult
	Log       []contest.Chunk
	StaffLog  []contest.Chunk
	Others    []OtherRun
}

// OtherRun is a submission's rejudge, or one of its runs in a final.
type OtherRun struct {
	Purpose       contest.Purpose
	Round         int // from 0
	Result        contest.Result
	Log, StaffLog []contest.Chunk
}

// Statistics describe how a contest is going.
type Statistics struct {
	Bucket   time.Duration
	Activity []Activity // consecutive buckets
	Scores   []ScoreBin
	Failures []InstanceFailures // the most failed first
	Errors   int                // submissions that stand at a system error
	Sampled  int                // how many recent results Failures is drawn from
}

// Activity is what happened in one stretch of time.
type Activity struct {
	Start   time.Time
	Uploads int
	Wait    time.Duration // the mean, from upload to start
}

// ScoreBin counts the rows with a score in a range.
type ScoreBin struct {
	From, To float64
	Rows     int
}

// InstanceFailures counts how often an instance was not accepted.
type InstanceFailures struct {
	Number int // as students know it
	Name   string
	Failed int
}

// Rejudge is a contest's rejudge that has not been applied or discarded yet.
type Rejudge struct {
	Unfinished int
	Finished   int
	Stopped    int      // cancelled, so that the old result stays
	LeftOut    int      // results that were not queued, or could not be
	Obstacle   string   // why it cannot be applied now; empty if it can
	Changed    int      // in verdict or score
	Changes    []Change // the changed ones first; not all if there are many
}

// Change sets a submission's old result beside its new one.
type Change struct {
	Submission int64
	Pseudonym  string
	Old, New   contest.Result
}

// AuditEntry says who did what.
type AuditEntry struct {
	At     time.Time
	Staff  string
	Action string
	Detail string
}

// StaffMember is the name of a staff token.
type StaffMember struct {
	Name  string
	Added time.Time
}

// Session is a browser that is signed in.
type Session struct {
	ID    string
	Name  string // of the token that it signed in with
	Since time.Time
	Own   bool // it is the one that asks
}
