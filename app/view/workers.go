package view

import (
	"time"
)

// Workers is who evaluates the arena's jobs.
type Workers struct {
	Broker  *Broker // nil if the server works alone
	Workers []Worker
	Stalls  []Stall
	Setups  []Setup
}

// Broker is the state of the server's link to its workers.
type Broker struct {
	Address string
	Fault   string   // why no worker can be reached; empty if they can
	Ignored []string // a sentence for each process that answers but cannot be used
}

// Worker is the server itself, or a machine that has answered since the server started.
type Worker struct {
	Name     string
	Local    bool
	Machine  string // its processor and CPU allotment
	State    WorkerState
	Drained  bool
	Job      *RunningJob // without its output
	Done     int         // jobs since the server started
	Mean     time.Duration
	Trouble  string // why it last dropped out, until it next finishes a job
	Contests []Fitness
}

// WorkerState says what a worker is doing.
type WorkerState string

// The states of a worker.
const (
	WorkerIdle      WorkerState = "idle"
	WorkerSettingUp WorkerState = "setting up"
	WorkerTrying    WorkerState = "trying baselines"
	WorkerRunning   WorkerState = "running"
	WorkerDraining  WorkerState = "draining"
	WorkerDrained   WorkerState = "drained"
	WorkerGone      WorkerState = "gone"
)

// Fitness says whether a worker gets a contest's jobs, and what staff need to decide that.
type Fitness struct {
	Contest string
	Title   string
	Fit     Fit
	Fault   string   // why it is unfit
	TimedOn []string // the kinds of machine that time the contest

	Baseline  string        // the first one; empty if the contest has none
	Time      time.Duration // the worker's on it; 0 if it has not run it
	Reference time.Duration // the leaderboard's; 0 if there is none yet
}

// Fit is the gist of a Fitness.
type Fit string

// Only a ready worker gets a contest's jobs.
const (
	Ready   Fit = "ready"
	Untried Fit = "untried" // it has yet to run the baselines
	Unfit   Fit = "unfit"   // it could not
	Unlike  Fit = "unlike"  // it is not the kind of machine that times the contest
)

// Stall is a contest with jobs that no worker will take until staff act.
type Stall struct {
	Contest string
	Title   string
	// FinalOn is set if it is the final that waits, for the worker that began it.
	FinalOn string
}

// Setup is a worker getting ready for one of a contest's languages, or having failed to.
type Setup struct {
	Worker     string
	Contest    string // its title
	Language   string // its title; empty if the contest lists none
	Number, Of int    // among the contest's languages, while it runs
	Fault      string
}
