package arena

import (
	"time"

	"flavium/app/scoreboard"
	"flavium/app/view"
)

// StartReveal puts a reveal of the top places on every projector, at a first step that reveals nothing.
func (s *Staff) StartReveal(contestID string, top int) error {
	return s.decide(contestID, scoreboard.StartReveal, "start reveal", func(board *scoreboard.Scoreboard, _ time.Time) (scoreboard.Decisions, error) {
		return board.StartReveal(top)
	})
}

// StepReveal takes a reveal one step on (1) or back (-1), and returns the step
// that it is then at. If from is given, the reveal must be at that step.
func (s *Staff) StepReveal(contestID string, by int, from *int) (step int, err error) {
	err = s.decide(contestID, scoreboard.StepReveal, "reveal step", func(board *scoreboard.Scoreboard, _ time.Time) (scoreboard.Decisions, error) {
		decisions, err := board.StepReveal(by, from)
		step = decisions.Finale.Step
		return decisions, err
	})
	return step, err
}

// EndReveal gives the projectors back to the leaderboard.
func (s *Staff) EndReveal(contestID string) error {
	return s.decide(contestID, scoreboard.StepReveal, "end reveal", (*scoreboard.Scoreboard).EndReveal)
}

// Publish makes the true leaderboard public at once, with the final and without a reveal.
func (s *Staff) Publish(contestID string) error {
	return s.decide(contestID, scoreboard.StartReveal, "publish", (*scoreboard.Scoreboard).Publish)
}

// Rehearse returns what the projectors would show at a step of a reveal, which
// was reached forwards (1) or backwards (-1). It changes nothing.
func (s *Staff) Rehearse(contestID string, top, step, by int) (view.Projection, error) {
	board, err := s.arena.scoreboard(contestID)
	if err != nil {
		return view.Projection{}, err
	}
	return board.Rehearse(top, step, by)
}
