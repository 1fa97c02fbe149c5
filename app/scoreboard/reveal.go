package scoreboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

const (
	// UsualTop is how many places a reveal goes through unless staff say otherwise.
	UsualTop   = 10
	largestTop = 100
)

// contender has no room for a result or a place that the public does not know yet.
type contender struct {
	participant Participant
	view.Contender
}

// lineup returns whose places the reveal has given, in that order, and the true
// rows of those who are still to come, the next one first.
//
// A reveal goes by participants and not by places. So hiding or deleting an entry
// uncovers nothing: nobody moves up into the top, the step stays, and a ticket
// that falls back on another entry stays withheld until its turn.
func (s *Scoreboard) lineup() (given []Participant, withheld []view.Row) {
	finale := s.facts.Decisions.Finale
	lineup := finale.Lineup
	if lineup == nil {
		for _, row := range slices.Backward(s.staff.rows[:min(finale.Top, len(s.staff.rows))]) {
			lineup = append(lineup, participantOf(row))
		}
	}
	given = slices.Clip(lineup[:min(max(finale.Step-1, 0), len(lineup))])
	for _, participant := range lineup[len(given):] {
		if row := s.staff.rowHeldBy(participant); row.Entry != nil {
			withheld = append(withheld, row)
		}
	}
	slices.SortFunc(withheld, func(x, y view.Row) int { return y.Place - x.Place })
	return given, withheld
}

// stageReveal sets what the public sees: once a reveal has begun, the true board without the withheld rows.
func (s *Scoreboard) stageReveal() {
	s.reveal, s.public = contest.Reveal{}, s.frozen
	if s.facts.Decisions.Finale.Top == 0 {
		return
	}
	given, withheld := s.lineup()
	if s.reveal = (contest.Reveal{Top: len(given) + len(withheld)}).At(s.facts.Decisions.Finale.Step); !s.reveal.Begun() {
		return
	}
	s.public = s.staff
	s.public.revealing, s.public.rows = true, slices.Clone(s.staff.rows)
	for _, row := range withheld {
		participant := participantOf(row.Entry)
		s.public.rows = slices.Delete(s.public.rows, row.Place-1, row.Place)
		s.public.contenders = append(s.public.contenders,
			contender{participant, view.Contender{Pseudonym: row.Pseudonym, Before: s.frozen.rowHeldBy(participant)}})
	}
	slices.SortFunc(s.public.contenders, func(x, y contender) int {
		const unranked = math.MaxInt
		return cmp.Or(cmp.Compare(cmp.Or(x.Before.Rank, unranked), cmp.Or(y.Before.Rank, unranked)), cmp.Compare(x.Pseudonym, y.Pseudonym))
	})
}

// Reveal returns the step that the reveal is at. Its stage is empty if there is none.
func (s *Scoreboard) Reveal() contest.Reveal { return s.reveal }

// StartReveal begins a reveal of so many places, or with 0 the usual number, at a step that reveals nothing.
func (s *Scoreboard) StartReveal(top int) (Decisions, error) {
	if top < 0 || top > largestTop {
		return Decisions{}, contest.Invalid.RefuseInEnglish("bad_count", fmt.Sprintf("Give the number of places to reveal, from 1 to %d.", largestTop))
	}
	d := s.facts.Decisions
	d.Finale = Finale{Published: d.Finale.Published, Top: cmp.Or(top, UsualTop)}
	return d, nil
}

// pinned returns the decisions with the lineup written out as it stands.
func (s *Scoreboard) pinned() Decisions {
	d := s.facts.Decisions
	given, withheld := s.lineup()
	d.Finale.Lineup = append([]Participant{}, given...)
	for _, row := range withheld {
		d.Finale.Lineup = append(d.Finale.Lineup, participantOf(row.Entry))
	}
	return d
}

// StepReveal takes the reveal one step on (1) or back (-1). If from is given, the reveal
// must be at that step, so that two presenters who press at once take one step and not two.
func (s *Scoreboard) StepReveal(by int, from *int) (Decisions, error) {
	if at := s.reveal.Step(); from != nil && *from != at {
		return Decisions{}, contest.Conflict.RefuseInEnglish("step_taken", fmt.Sprintf("The reveal has moved to step %d meanwhile, so this press was not counted.", at))
	}
	d := s.pinned()
	if d.Finale.Step = s.stepBeyond(s.reveal.Step()+by, by); d.Finale.Step == 0 {
		d.Finale.Lineup = nil
	}
	return d, nil
}

// stepBeyond returns the step with a number or, if that is a race that nobody would run in, the one beyond it.
func (s *Scoreboard) stepBeyond(step, by int) int {
	if s.reveal.At(step).Stage == contest.Race && len(s.staff.lanes()) == 0 {
		step += by
	}
	return s.reveal.At(step).Step()
}

// Publish makes the true leaderboard public, with the final.
func (s *Scoreboard) Publish(now time.Time) (Decisions, error) {
	d, err := s.Unfreeze(now)
	d.Finale = Finale{Published: true}
	return d, err
}

// EndReveal gives the projectors back to the leaderboard. At the podium that
// stays published. Before it, the public sees again what it saw before the reveal.
func (s *Scoreboard) EndReveal(now time.Time) (Decisions, error) {
	if s.reveal.Stage == contest.Podium {
		return s.Publish(now)
	}
	d := s.facts.Decisions
	d.Finale = Finale{Published: d.Finale.Published}
	return d, nil
}

// withholding returns the decisions under which a change that leads to next uncovers no place:
// whoever then ranks above the best row that the public knows is still to come.
func (s *Scoreboard) withholding(next *Scoreboard) Decisions {
	if s.reveal.Stage != contest.Places {
		return next.facts.Decisions
	}
	d := next.facts.Decisions
	d.Finale = s.pinned().Finale
	var best *contest.Entry
	if shown := s.public.rows; len(shown) > 0 {
		best = next.staff.entryOf(next.result(shown[0].ID))
	}
	for _, row := range next.staff.rows {
		if best != nil && next.staff.compare(row, best) >= 0 {
			break
		}
		participant := participantOf(row)
		if i := slices.Index(d.Finale.Lineup, participant); i >= 0 {
			if d.Finale.Lineup = slices.Delete(d.Finale.Lineup, i, i+1); i < d.Finale.Step-1 {
				d.Finale.Step--
			}
		}
		d.Finale.Lineup = append(d.Finale.Lineup, participant)
	}
	return d
}
