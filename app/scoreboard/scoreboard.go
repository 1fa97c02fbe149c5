// Package scoreboard decides who stands where in a contest, who may know it, and
// what may happen when. It does no I/O.
//
// A [Scoreboard] is built from [Facts] and never changes, so any number of
// readers can share one. It holds a [Board] for each audience, ranked from just
// the results that this audience may know. Nothing on a board can therefore give
// away a frozen result or a secret final.
//
// These laws hold for every rule and stage:
//
//  1. Failing an instance, or being slower on it, never improves a rank.
//  2. Two contests that differ only in results that an audience may not know look the same to it.
//  3. What is published stays published, and what is frozen stays frozen, until staff say otherwise.
//  4. Once a final or a reveal has begun, only deleting, hiding and restoring change who is in it.
//  5. A scoreboard that has followed changes equals one that is built afresh.
package scoreboard

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// Scoreboard is one contest at one moment.
type Scoreboard struct {
	facts  Facts
	dates  contest.Schedule // in force
	final  final
	reveal contest.Reveal

	// These count the students' results that nothing bars from the leaderboard.
	unfinished, systemErrors, outdated int

	baselines       []*Result
	pending         []pendingUpload // since the freeze, oldest first
	pendingByTicket map[int64]int

	staff  Board
	frozen Board // what the public sees until a reveal has begun
	public Board
}

// pendingUpload has no room for a result, so that it cannot give one away.
type pendingUpload struct {
	id        int64
	pseudonym string
}

// Audience is who looks at a board. The owner of a submission sees the public's.
type Audience int

// The audiences.
const (
	Public Audience = iota
	Staff
)

// Build ranks a contest from scratch.
func Build(facts Facts) *Scoreboard {
	s := &Scoreboard{facts: facts, dates: datesInForce(facts.Contest, facts.Decisions.Overrides), pendingByTicket: map[int64]int{}}
	for _, result := range facts.Results {
		s.count(result, 1)
	}
	s.staff = Board{scoreboard: s, scale: facts.Contest.Kit.Scale()}
	s.frozen = Board{scoreboard: s, scale: s.staff.scale, frozen: true}
	s.staff.learn(facts.Results)
	if len(s.pending) == 0 {
		s.frozen.scale = s.staff.scale
	} else {
		s.frozen.learn(facts.Results)
	}
	s.final = s.sumUpFinal()
	s.final.joinTo(&s.staff)
	if facts.Decisions.Finale.Published {
		s.final.joinTo(&s.frozen)
	}
	s.rankBoards((*Board).rankAll)
	return s
}

// rankBoards completes a scoreboard. While the public may know everything, it shares the staff's ranking.
func (s *Scoreboard) rankBoards(rank func(*Board) ranking) {
	s.staff.ranking = rank(&s.staff)
	if len(s.pending) == 0 && len(s.frozen.finalists) == len(s.staff.finalists) {
		s.frozen.ranking = s.staff.ranking
	} else {
		s.frozen.ranking = rank(&s.frozen)
	}
	s.stageReveal()
}

// count adds a result to all that is kept beside the rankings, or with -1 takes it out.
func (s *Scoreboard) count(r *Result, by int) {
	if s.barred(r) != "" {
		return
	}
	if r.Role == contest.ByBaseline {
		s.baselines = slices.DeleteFunc(s.baselines, func(other *Result) bool { return other.ID == r.ID })
		if by > 0 {
			s.baselines = append(s.baselines, r)
		}
		return
	}
	switch {
	case r.Outcome == Unfinished:
		s.unfinished += by
	case r.Outcome == SystemError:
		s.systemErrors += by
	case s.isOutdated(r):
		s.outdated += by
	}
	if s.dates.Frozen(r.Uploaded) {
		s.pendingByTicket[r.Ticket] += by
		i, _ := slices.BinarySearchFunc(s.pending, r.ID, func(p pendingUpload, id int64) int { return cmp.Compare(p.id, id) })
		if by > 0 {
			s.pending = slices.Insert(s.pending, i, pendingUpload{r.ID, r.Pseudonym})
		} else {
			s.pending = slices.Delete(s.pending, i, i+1)
		}
	}
}

// barred says what keeps a submission off the leaderboard, whatever its result. It is empty if nothing does.
func (s *Scoreboard) barred(r *Result) view.Unranked {
	switch {
	case s.hiddenBecause(r) != "":
		return view.Hidden
	case r.Role == contest.ByStaff:
		return view.ByStaff
	case r.Role == contest.ByBaseline:
		return ""
	case r.Withdrawn:
		return view.Withdrawn
	case r.Archived:
		return view.Archived
	case !s.dates.Counts(r.Uploaded):
		return view.Late
	default:
		return ""
	}
}

// competes reports whether a result is a student's that nothing bars from the leaderboard.
func (s *Scoreboard) competes(r *Result) bool {
	return r.Role == contest.ByStudent && s.barred(r) == ""
}

func (s *Scoreboard) hiddenBecause(r *Result) string {
	return cmp.Or(r.Hidden, s.facts.Decisions.HiddenTickets[r.Ticket])
}

// isOutdated reports whether a verdict, good or bad, was reached under other scripts, instances or limits.
func (s *Scoreboard) isOutdated(r *Result) bool {
	return (r.Outcome == Scored || r.Outcome == Failed) && r.Revision != s.facts.Contest.Kit.Revision
}

// clone returns a copy whose boards belong to it. It shares all slices and maps.
func (s *Scoreboard) clone() *Scoreboard {
	next := *s
	next.staff.scoreboard, next.frozen.scoreboard = &next, &next
	return &next
}

// mostFollowed is how many changed results are put in place one by one. More are quicker to sort afresh.
const mostFollowed = 256

// WithResults returns the scoreboard after some submissions have changed. Found
// holds those of them that still exist. Both lists are in order of id.
func (s *Scoreboard) WithResults(submissions []int64, found []*Result) *Scoreboard {
	next := s.clone()
	next.facts.Results = replaceResults(s.facts.Results, submissions, found)
	if len(submissions) > mostFollowed || len(s.facts.Batches.Final) > 0 {
		return Build(next.facts)
	}
	next.baselines, next.pending, next.pendingByTicket = slices.Clone(s.baselines), slices.Clone(s.pending), maps.Clone(s.pendingByTicket)
	var gone []*Result
	for _, id := range submissions {
		if old := s.result(id); old != nil {
			gone = append(gone, old)
			next.count(old, -1)
		}
	}
	for _, result := range found {
		next.count(result, 1)
	}
	bore := func(r *Result) bool { return s.staff.scale.BearsOn(r.Instances) && s.staff.knows(r) }
	if slices.ContainsFunc(gone, bore) {
		return Build(next.facts)
	}
	rescaled := map[*Board]bool{&next.staff: next.staff.learn(found), &next.frozen: next.frozen.learn(found)}
	next.rankBoards(func(b *Board) ranking {
		if rescaled[b] { // every standing may have moved
			return b.rankAll()
		}
		return b.with(b.entriesOf(gone), b.entriesOf(found))
	})
	return next
}

// WithDecisions returns the scoreboard under other decisions. A step of a reveal ranks nothing again.
func (s *Scoreboard) WithDecisions(d Decisions) *Scoreboard {
	next, was := s.clone(), s.facts.Decisions
	next.facts.Decisions = d
	if d.Finale.Published != was.Finale.Published || !reflect.DeepEqual(d.Overrides, was.Overrides) || !maps.Equal(d.HiddenTickets, was.HiddenTickets) {
		return Build(next.facts)
	}
	next.stageReveal()
	return next
}

// WithBatches returns the scoreboard after a final or a rejudge has begun, ended or gone.
func (s *Scoreboard) WithBatches(b Batches) *Scoreboard {
	next := s.clone()
	if next.facts.Batches = b; len(b.Final)+len(s.facts.Batches.Final) > 0 {
		return Build(next.facts)
	}
	next.stageReveal()
	return next
}

// WithContest returns the scoreboard under a configuration and the dates set by hand that go with it.
func (s *Scoreboard) WithContest(c *contest.Contest, o Overrides) *Scoreboard {
	if c == s.facts.Contest && o == s.facts.Decisions.Overrides {
		return s
	}
	facts := s.facts
	facts.Contest, facts.Decisions.Overrides = c, o
	return Build(facts)
}

// HasBatch reports whether the contest has a final or a rejudge.
func (s *Scoreboard) HasBatch() bool {
	return len(s.facts.Batches.Final) > 0 || s.facts.Batches.Rejudge.Exists
}

// For returns the board that an audience may see.
func (s *Scoreboard) For(audience Audience) *Board {
	if audience == Staff {
		return &s.staff
	}
	return &s.public
}

// Facts returns what the scoreboard was built from.
func (s *Scoreboard) Facts() Facts { return s.facts }

// Contest returns the contest as it is configured.
func (s *Scoreboard) Contest() *contest.Contest { return s.facts.Contest }

// Dates returns the dates in force. The podium ends the freeze, which is stored
// only when the reveal ends, so that a step back undoes it.
func (s *Scoreboard) Dates() contest.Schedule {
	dates := s.dates
	if s.reveal.Stage == contest.Podium {
		dates.Freezes = time.Time{}
	}
	return dates
}

// result returns nil for a submission that the contest does not have.
func (s *Scoreboard) result(submission int64) *Result {
	if i, found := findResult(s.facts.Results, submission); found {
		return s.facts.Results[i]
	}
	return nil
}

// IsOutdated reports whether a submission was judged before the contest changed.
func (s *Scoreboard) IsOutdated(submission int64) bool {
	r := s.result(submission)
	return r != nil && s.isOutdated(r)
}

// CountOutdated returns how many submissions Outdated would list.
func (s *Scoreboard) CountOutdated() int { return s.outdated }

// Outdated lists the competing submissions that were judged before the contest changed.
func (s *Scoreboard) Outdated() []int64 {
	return s.list(func(r *Result) bool { return s.competes(r) && s.isOutdated(r) })
}

// Judged lists the submissions that have a verdict which a rejudge could replace.
func (s *Scoreboard) Judged() []int64 {
	return s.list(func(r *Result) bool { return r.Role != contest.ByBaseline && !r.Archived && r.Outcome >= SystemError })
}

// SystemErrors lists the submissions that stand at a system error.
func (s *Scoreboard) SystemErrors() []int64 {
	return s.list(func(r *Result) bool { return r.Outcome == SystemError })
}

func (s *Scoreboard) list(chosen func(*Result) bool) (submissions []int64) {
	for _, r := range s.facts.Results {
		if chosen(r) {
			submissions = append(submissions, r.ID)
		}
	}
	return submissions
}

// Bar returns what a result must come close to, to be measured more than once,
// or nil while the top has room. It goes by what the public saw before any reveal.
func (s *Scoreboard) Bar() *contest.Bar {
	places := s.facts.Contest.Timing.Top
	for _, row := range s.frozen.rows {
		if row.Final != nil || row.Revision != s.facts.Contest.Kit.Revision { // its time does not compare
			continue
		}
		if places--; places == 0 {
			return &contest.Bar{Standing: row.Standing, Scale: s.frozen.scale}
		}
	}
	return nil
}
