package scoreboard

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// The contest of these tests opens at minute 0, freezes at 60 and closes at 100.
func minute(n int) time.Time { return time.Date(2027, 1, 1, 0, n, 0, 0, time.UTC) }

const runTime = 10 * time.Second

func newFacts(order contest.Order, results ...*Result) Facts {
	return Facts{Results: results, Contest: &contest.Contest{
		ID: "sat", Zone: time.UTC, Tickets: contest.SelfServiceTickets, Timing: contest.Timing{Repeats: 1, Top: 3},
		Schedule: contest.Schedule{Opens: minute(0), Freezes: minute(60), Closes: minute(100)},
		Kit:      &contest.Kit{Order: order, Limits: contest.Limits{RunTime: runTime}, Revision: "now", FinalRevision: "final now", FinalInstances: make([]contest.Instance, 1)},
	}}
}

func accepted(score float64, ms int) contest.InstanceResult {
	return contest.InstanceResult{Counts: true, Verdict: contest.Accepted, Score: score, Time: time.Duration(ms) * time.Millisecond}
}

var crashed = contest.InstanceResult{Counts: true, Verdict: contest.RunFailed}

// sum adds instances up as the manual says.
func sum(instances []contest.InstanceResult) (standing contest.Standing) {
	for _, instance := range instances {
		if instance.Verdict == contest.Accepted {
			standing.Score, standing.Accepted, standing.Time = standing.Score+instance.Score, standing.Accepted+1, standing.Time+instance.Time
		} else {
			standing.Time += runTime
		}
	}
	return standing
}

// judged returns a student's result, uploaded in the minute that is its id.
func judged(id, ticket int64, instances ...contest.InstanceResult) *Result {
	r := &Result{Role: contest.ByStudent, Outcome: Failed, Entry: contest.Entry{
		ID: id, Ticket: ticket, Uploaded: minute(int(id)), Revision: "now", Instances: contest.NewBreakdown(instances),
	}}
	r.Pseudonym = fmt.Sprint("P", participantOf(&r.Entry))
	if standing := sum(instances); standing.Accepted > 0 {
		r.Outcome, r.Standing = Scored, standing
	}
	return r
}

func finalRun(submission int64, instances ...contest.InstanceResult) Run {
	run := Run{Submission: submission, State: contest.Finished, Verdict: contest.NoScore, Revision: "final now", Instances: contest.NewBreakdown(instances)}
	if run.Standing = sum(instances); run.Accepted > 0 {
		run.Verdict = contest.Scored
	}
	return run
}

// ids lists a board's submissions, best first.
func ids(b *Board) string {
	var rows []string
	for _, row := range b.Rows() {
		rows = append(rows, fmt.Sprint(row.ID))
	}
	return strings.Join(rows, " ")
}

// dice makes up contests.
type dice struct {
	*rand.Rand
	lowestScore int
}

func newDice(seed uint64) dice {
	return dice{rand.New(rand.NewPCG(seed, 0)), []int{0, -4, -9}[seed%3]}
}

func oneOf[T comparable](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// contest has the usual rule, or else any other.
func (d dice) contest() Facts {
	return ruled(oneOf(d, contest.Highest, contest.Lowest), oneOf(d, contest.Ranking{}, d.rule(), d.rule()))
}

func (d dice) rule() contest.Ranking {
	return contest.Ranking{
		By: oneOf(d, contest.ByScore, contest.ByTime), Relative: oneOf(d, false, true), Penalty: oneOf(d, 1.0, 2),
		Combine: oneOf(d, contest.Sum, contest.Mean, contest.Geomean),
		Require: oneOf(d, contest.AnyAccepted, contest.AnyAccepted, contest.AllAccepted, contest.NoneRejected),
		Ties:    oneOf(d, contest.TiesByTime, contest.TiesByUpload, contest.TiesShared),
		Entry:   oneOf(d, contest.BestEntry, contest.LastEntry, contest.ChosenEntry),
	}
}

func (d dice) instances() (instances []contest.InstanceResult) {
	for range 3 {
		if d.IntN(4) == 0 {
			instances = append(instances, contest.InstanceResult{Counts: true, Verdict: oneOf(d, contest.RunFailed, contest.Rejected)})
		} else {
			instances = append(instances, accepted(float64(d.lowestScore+d.IntN(8)), 1+d.IntN(3)))
		}
	}
	return instances
}

// result has any outcome and any flag. Its id decides its ticket.
func (d dice) result(id int64) *Result {
	r := judged(id, max(id%11-4, 0), d.instances()...)
	r.Chosen = oneOf(d, 0, 0, 1+id*37%110)
	switch d.IntN(20) {
	case 0:
		r.Hidden = "a copy"
	case 1:
		r.Withdrawn = true
	case 2:
		r.Archived = true
	case 3:
		r.Revision = "earlier"
	case 4:
		r.Role = contest.ByBaseline
	case 5:
		r.Role = contest.ByStaff
	case 6, 7:
		r.Outcome, r.Standing, r.Instances = Outcome(d.IntN(3)), contest.Standing{}, ""
	}
	return r
}

// facts have uploads before the freeze, during it and after the close.
func (d dice) facts() Facts {
	facts := d.contest()
	for id := int64(1); id < 110; id += 1 + d.Int64N(8) {
		facts.Results = append(facts.Results, d.result(id))
	}
	return facts
}

// everything writes down all that an audience can learn from a scoreboard.
func everything(s *Scoreboard, audience Audience) string {
	var text strings.Builder
	entry := func(e *contest.Entry) {
		if e != nil {
			fmt.Fprint(&text, e.ID, e.Pseudonym, e.Standing, e.Spread, string(e.Instances), e.Final, ";")
		}
	}
	board, projection := s.For(audience), s.Projection()
	for _, page := range []view.Leaderboard{board.Page(0, 1000), board.Page(3, 2), projection.Board} {
		fmt.Fprintln(&text, "\npage", page.Total, page.Order, page.Pending, page.PendingTotal, page.Revealing)
		for _, row := range page.Rows {
			entry(row.Entry)
			fmt.Fprintln(&text, row.Rank, row.TooClose, row.Outdated, row.Pending)
		}
		for _, contender := range page.Contenders {
			entry(contender.Before.Entry)
			fmt.Fprintln(&text, contender.Pseudonym, contender.Before.Rank)
		}
	}
	for _, record := range append(projection.Records, projection.Latest.Entry, s.leader()) {
		entry(record)
	}
	fmt.Fprintln(&text, projection.Reveal, projection.Before, len(projection.Lanes), s.Bar(), s.Dates())
	for _, r := range s.facts.Results {
		placing := board.Placing(r.ID)
		if board.hides(r) { // a placing is for its owner, who knows the result
			placing.Unranked, placing.Choice = "", view.NoChoice
		} else {
			entry(board.Figures(r.ID))
			placing.Choice = view.NoChoice
		}
		entry(placing.Final)
		placing.Final = nil
		fmt.Fprintln(&text, r.ID, placing)
	}
	return text.String()
}
