package view

import (
	"time"

	"flavium/app/contest"
)

// Submission is what the holder of a secret link sees.
type Submission struct {
	Secret    string
	Contest   string
	Pseudonym string
	Language  string
	Uploaded  time.Time
	State     contest.State

	Position int           // while waiting; 1 is next
	Wait     time.Duration // an estimate; 0 if there is nothing to go by
	Paused   bool
	Step     contest.Step // while running

	// Result is set once finished, without its Cause and Instances.
	Result   contest.Result
	Outdated bool // judged under an earlier revision of the contest
	Placing  Placing
}

// Unfinished reports whether the submission waits or runs.
func (s Submission) Unfinished() bool {
	return s.State == contest.Waiting || s.State == contest.Running
}

// Scored reports whether the submission has a score.
func (s Submission) Scored() bool { return s.Result.Verdict == contest.Scored }

// Placing is where a submission stands on the public leaderboard, or why it does not.
type Placing struct {
	Rank       int // 0 if it has none
	Place      int // that of its row or its ticket's, which says on which page that is
	Of         int
	Percentile int
	Unranked   Unranked
	Reason     string // given by staff, if hidden
	TicketRank int    // that of its ticket's row, if it is superseded
	Unrevealed bool   // no reveal has begun, so during a freeze the rank is the one at its start
	Contenders int    // how many contend, itself included
	Choice     Choice
	// Final is its entry with the results of the final, if that is what it ranks by.
	Final *contest.Entry
}

// Choice says how a submission stands to its ticket's choice of a result.
type Choice int

// The choices.
const (
	NoChoice Choice = iota // the contest offers none, or the submission cannot be ranked
	Choosable
	Chosen
)

// Unranked says why a submission has no rank even if it scored.
type Unranked string

// The reasons.
const (
	Pending    Unranked = "pending"    // uploaded during the freeze
	Contending Unranked = "contending" // in the top, and the reveal has not come to it yet
	Superseded Unranked = "superseded" // another holds its ticket's row
	Hidden     Unranked = "hidden"
	Withdrawn  Unranked = "withdrawn"
	Archived   Unranked = "archived"
	Late       Unranked = "late"  // the contest now closes before its upload
	ByStaff    Unranked = "trial" // uploaded by staff, outside the contest's time

	// These miss what the contest requires.
	NotAllAccepted Unranked = "not-all-accepted"
	WrongAnswer    Unranked = "wrong-answer"
)

// Comparison sets a scored submission beside the baselines and the leader.
type Comparison struct {
	Marks  []Mark
	Curves []Curve // the submission's own first; none without instances
}

// Mark is a baseline, and whether the submission has beaten it.
type Mark struct {
	Name   string
	Score  float64
	Beaten bool
}

// Curve says how long it took to solve the easiest instance, the easiest two, and so on.
type Curve struct {
	Name   string
	Kind   CurveKind
	Points []contest.Solved
}

// CurveKind says whose curve it is.
type CurveKind string

// The kinds of curve.
const (
	OwnCurve      CurveKind = "own"
	LeaderCurve   CurveKind = "leader"
	BaselineCurve CurveKind = "baseline"
)

// Own is what one browser has in a contest.
type Own struct {
	Submissions []Submission // newest first
	Rows        []Row        // theirs on the public leaderboard, best first
	Ticket      *Ticket
	// TicketRefused says why the browser's code is no longer a ticket, if it has such a code.
	TicketRefused contest.Text
}

// Ticket is what a ticket's holder sees of it.
type Ticket struct {
	Code      string
	Pseudonym string
	UsedToday int
	Renews    time.Time // when the next day of its quota begins
}
