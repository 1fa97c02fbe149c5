package arena

import (
	"fmt"
	"time"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

const (
	// UsualTop is how many places a reveal goes through unless staff say otherwise.
	UsualTop   = 10
	largestTop = 100
)

func refuseRevealing() error {
	return contest.Conflict.RefuseInEnglish("revealing", "A reveal is on. End it first, on the contest's Finale page.")
}

func refuseNoReveal() error {
	return contest.Conflict.RefuseInEnglish("no_reveal", "No reveal is on. Start one on the contest's Finale page.")
}

// mayReschedule refuses dates, given by the phase that they lead to, that would upset a finale.
func (s *standings) mayReschedule(phase contest.Phase) error {
	return s.read(func(b *boards) error {
		switch {
		case b.finale.Stage != contest.NoReveal:
			return refuseRevealing()
		case b.final.state != view.NoFinal && phase != contest.Closed:
			return contest.Conflict.RefuseInEnglish("final_exists", "No new upload could rank among the finalists. Discard the final before you open the contest again.")
		}
		return nil
	})
}

// secretFinal reports whether there is a final that the public does not know.
func (b *boards) secretFinal() bool { return b.final.state != view.NoFinal && !b.finale.Published }

func (b *boards) mayReveal(now time.Time, left backlog) error {
	if err := b.settled(now, left); err != nil {
		return err
	}
	switch {
	case !b.secretFinal() && !b.dates.Frozen(now):
		return contest.Conflict.RefuseInEnglish("nothing_to_reveal", "The public sees the true leaderboard already. A reveal follows a freeze or a final.")
	case !b.secretFinal():
		return nil
	case b.final.state == view.FinalRunning:
		return contest.Conflict.RefuseInEnglish("final_running", "The final is still running. Wait for its end, or discard it.")
	case len(b.final.unsettled) > 0:
		return contest.Conflict.RefuseInEnglish("final_unsettled", fmt.Sprintf(
			"Finalists without a result, through no fault of theirs: %d. Run them again, hide their entries, or discard the final.", len(b.final.unsettled)))
	}
	return b.sameKit()
}

func checkTop(top int) (int, error) {
	switch {
	case top < 0 || top > largestTop:
		return 0, contest.Invalid.RefuseInEnglish("bad_count", fmt.Sprintf("Give the number of places to reveal, from 1 to %d.", largestTop))
	case top == 0:
		return UsualTop, nil
	}
	return top, nil
}

// onRevealable is onFinale for an action that needs something to reveal. It is given the finale to store.
func (s *Staff) onRevealable(contestID, action string, do func(*standings, store.Finale) error) error {
	a := s.arena
	_, err := s.onFinale(contestID, action, func(standings *standings) (rows int, err error) {
		left := a.backlog(contestID)
		var finale store.Finale
		err = standings.read(func(b *boards) error {
			finale, rows = b.finale, len(b.truth.Rows())
			return b.mayReveal(a.now(), left)
		})
		if err != nil {
			return 0, err
		}
		return rows, do(standings, finale)
	})
	return err
}

// StartReveal puts a reveal of the top places on every projector, at a first step that reveals nothing.
func (s *Staff) StartReveal(contestID string, top int) error {
	top, err := checkTop(top)
	if err != nil {
		return err
	}
	return s.onRevealable(contestID, "start reveal", func(_ *standings, finale store.Finale) error {
		finale.Stage, finale.Top = contest.Intro, top
		return s.arena.store.SetFinale(finale)
	})
}

// Publish makes the true leaderboard public at once, with the final and without a reveal.
func (s *Staff) Publish(contestID string) error {
	return s.onRevealable(contestID, "publish", s.arena.publish)
}

// publish ends the freeze first, so that a crash leaves a finale that staff can still end.
func (a *Arena) publish(s *standings, finale store.Finale) error {
	overrides, err := a.store.Overrides(s.id)
	if err != nil {
		return err
	}
	c, _ := s.terms()
	thaw(c, &overrides, a.now())
	if err := a.store.SetOverrides(s.id, overrides); err != nil {
		return err
	}
	return a.store.SetFinale(store.Finale{Contest: s.id, Kit: finale.Kit, Published: true})
}

// EndReveal gives the projectors back to the leaderboard. At the podium that
// stays published. Before it, the public sees again what it saw before the reveal.
func (s *Staff) EndReveal(contestID string) error {
	_, err := s.onFinale(contestID, "end reveal", func(standings *standings) (int, error) {
		standings.mu.RLock()
		finale, step := standings.finale, standings.reveal.Step()
		standings.mu.RUnlock()
		switch finale.Stage {
		case contest.NoReveal:
			return 0, refuseNoReveal()
		case contest.Podium:
			return step, s.arena.publish(standings, finale)
		default:
			return step, s.arena.store.SetFinale(store.Finale{Contest: contestID, Kit: finale.Kit, Published: finale.Published})
		}
	})
	return err
}

// finaleAt returns the finale to store for a step.
func (b *boards) finaleAt(step contest.Reveal) store.Finale {
	finale, rows := b.finale, b.truth.Rows()
	finale.Stage, finale.Top, finale.Withheld, finale.Below = step.Stage, step.Top, idsOf(rows[:step.Open]), 0
	if step.Stage == contest.Places && step.Open < len(rows) {
		finale.Below = rows[step.Open].ID
	}
	return finale
}

// StepReveal takes a reveal one step on (1) or back (-1), and returns the step
// that it is then at. If from is given, the reveal must be at that step, so that
// two presenters who press at once take one step and not two.
func (s *Staff) StepReveal(contestID string, by int, from *int) (int, error) {
	a := s.arena
	a.managing.Lock()
	defer a.managing.Unlock()
	return s.onResults(contestID, "reveal step", func(standings *standings) (step int, err error) {
		var finale store.Finale
		err = standings.read(func(b *boards) error {
			switch at := b.reveal.Step(); {
			case b.finale.Stage == contest.NoReveal:
				return refuseNoReveal()
			case from != nil && *from != at:
				return contest.Conflict.RefuseInEnglish("step_taken", fmt.Sprintf("The reveal has moved to step %d meanwhile, so this press was not counted.", at))
			default:
				next := b.reveal.At(at + by)
				finale, step = b.finaleAt(next), next.Step()
				return nil
			}
		})
		if err == nil {
			err = a.store.SetFinale(finale)
		}
		if err == nil {
			standings.restage(finale)
			a.changed(standings)
		}
		return step, err
	})
}

// Rehearse returns what the projectors would show at a step of a reveal. It changes nothing.
func (s *Staff) Rehearse(contestID string, top, step int) (view.Projection, error) {
	standings, err := s.arena.standings(contestID)
	if err != nil {
		return view.Projection{}, err
	}
	if top, err = checkTop(top); err != nil {
		return view.Projection{}, err
	}
	standings.mu.RLock()
	b := standings.boards
	b.stage(b.finaleAt(contest.Reveal{Top: min(top, len(b.truth.Rows()))}.At(step)))
	projection := b.projection()
	standings.mu.RUnlock()
	return projection, s.arena.timeLanes(projection.Lanes)
}
