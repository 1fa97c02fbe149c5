package view

import (
	"time"

	"flavium/app/contest"
)

// ProjectedRows is how many ranked rows a projector shows.
const ProjectedRows = 10

// Projection is what a projector shows. It holds only what the public may know.
type Projection struct {
	Reveal contest.Reveal
	// Board is the top or, while places are being revealed, the rows around the latest.
	Board     Leaderboard
	Records   []*contest.Entry // the best result over time, oldest first
	WithFinal bool             // the reveal is of a final
	Latest    Row              // the row that this step has revealed; Entry is nil if none
	Before    int              // the rank that it had before the reveal; 0 if it had no row
	Lanes     []Lane           // of the race, best first
}

// Lane is one row's part in the race.
type Lane struct {
	Row
	// Splits say when it had solved each of its instances, as shares of its time. The last is 1.
	Splits []float64
	// Behind counts the better scores in the race.
	Behind int
}

// NowAndNext is who runs now and who is next. During a freeze it names nobody.
type NowAndNext struct {
	Queue
	Step contest.Step // of the job that Queue names
	Next string
}

// FinalState says how far a final is.
type FinalState string

// The states of a final.
const (
	NoFinal      FinalState = ""
	FinalRunning FinalState = "running"
	FinalEnded   FinalState = "ended"
)

// Finale is a contest's final and reveal, for staff.
type Finale struct {
	Final      FinalState
	Published  bool
	Rounds     int
	Runs, Done int
	Ends       time.Time  // an estimate; zero if there is nothing to go by
	Finalists  []Finalist // best first, by the runs so far
	Unsettled  int        // finalists whose runs have all ended without a result
	Stalls     []Stall    // of this contest

	Reveal contest.Reveal
	Next   Row // whom the next step reveals; Entry is nil if nobody

	// Why a final or a reveal cannot begin now; empty if it can.
	FinalObstacle, RevealObstacle string
}

// Finalist is an entry in a final.
type Finalist struct {
	*contest.Entry        // Final is nil until a run has a result
	Runs           int    // that have a result
	Disturbed      int    // of those, how many stayed disturbed however often they ran
	Fault          string // why the latest of the other ended runs has none
}
