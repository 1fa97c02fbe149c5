package scoreboard

import (
	"cmp"
	"slices"
	"time"

	"flavium/app/contest"
)

// Facts are all that decides who stands where in one contest. Nothing in them
// may be changed once a scoreboard has been built from them.
type Facts struct {
	Contest   *contest.Contest
	Results   []*Result // one for each submission, by id
	Decisions Decisions
	Batches   Batches
}

// Result is a submission with what its job found. The entry has figures only if it scored.
type Result struct {
	contest.Entry
	Role      contest.Role
	Outcome   Outcome
	Hidden    string // the reason that staff gave, if they have hidden it
	Withdrawn bool
	Archived  bool
}

// Outcome is how far a submission's job has come.
type Outcome uint8

// The outcomes.
const (
	Unfinished Outcome = iota
	Cancelled
	SystemError
	Failed // any verdict of the program's own that is not a score
	Scored
)

// Decisions are what staff have settled for a contest as a whole.
type Decisions struct {
	Overrides     Overrides
	Finale        Finale
	HiddenTickets map[int64]string // the reason, by ticket
}

// Overrides are the dates that staff have set by hand. Nil follows the
// configuration, and a zero time switches the date off.
type Overrides struct {
	Opens, Freezes, Closes *time.Time
	// Closed is when staff closed the contest ahead of its deadline, which applies again if they reopen it.
	Closed *time.Time
}

// Finale says whether the final is public, and where the reveal stands.
type Finale struct {
	Published bool
	Top       int // how many places the reveal is to go through; 0 without a reveal
	Step      int
	// Lineup is who is in the reveal: first those whose places have been given, in
	// that order, and then the rest. While it is nil, it is the top of the true board.
	Lineup []Participant
}

// Batches are the jobs that staff start many at a time. They need to be current
// only when a batch has begun or ended, and not after each of its jobs.
type Batches struct {
	Final   []Run // round by round
	Rejudge Rejudge
}

// Rejudge sums up a rejudge that has been neither applied nor discarded.
type Rejudge struct {
	Exists, Running bool
	Revisions       []string // under which its results were judged
}

// Participant is who holds a row: a ticket, as its negative id, or else a submission.
type Participant int64

func participantOf(entry *contest.Entry) Participant {
	if entry.Ticket != 0 {
		return Participant(-entry.Ticket)
	}
	return Participant(entry.ID)
}

func findResult(results []*Result, submission int64) (int, bool) {
	return slices.BinarySearchFunc(results, submission, func(r *Result, id int64) int { return cmp.Compare(r.ID, id) })
}

// replaceResults returns a copy of results in which found takes the place of the given submissions. All three are in order.
func replaceResults(results []*Result, submissions []int64, found []*Result) []*Result {
	replaced := make([]*Result, 0, len(results)+len(found))
	for _, id := range submissions {
		i, known := findResult(results, id)
		replaced, results = append(replaced, results[:i]...), results[i:]
		if known {
			results = results[1:]
		}
		if len(found) > 0 && found[0].ID == id {
			replaced, found = append(replaced, found[0]), found[1:]
		}
	}
	return append(replaced, results...)
}
