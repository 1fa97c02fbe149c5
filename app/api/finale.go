package api

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
)

func startFinal(s *arena.Staff, p Params) (Done, error) {
	return counted("The final has begun. Finalists: %d.")(s.StartFinal(p.Contest, p.Count))
}

func startReveal(s *arena.Staff, p Params) (Done, error) {
	return Done{Message: "The reveal is on every projector."}, s.StartReveal(p.Contest, p.Count)
}

func stepReveal(by int) func(*arena.Staff, Params) (Done, error) {
	return func(s *arena.Staff, p Params) (Done, error) {
		step, err := s.StepReveal(p.Contest, by, p.Step)
		return Done{Message: "The projectors follow.", Step: &step}, err
	}
}

// finalResult is an entry's result in a final.
type finalResult struct {
	Verdict contest.Verdict `json:"verdict"`
	Score   *float64        `json:"score"`
	TimeMS  *float64        `json:"time_ms"`
}

// wireFinal returns nil for an entry that is nil or has no result in a final.
func wireFinal(e *contest.Entry) *finalResult {
	if e == nil || e.Final == nil {
		return nil
	}
	return &finalResult{Verdict: e.Final.Verdict, Score: when(!e.Failed(), e.Score), TimeMS: when(e.Time > 0, contest.Milliseconds(e.Time))}
}

type finalState struct {
	State     view.FinalState `json:"state"`
	Published bool            `json:"published"`
	Rounds    int             `json:"rounds"`
	Runs      int             `json:"runs"`
	Done      int             `json:"done"`
	Ends      *time.Time      `json:"expected_end"`
	Finalists []finalist      `json:"finalists"`
}

type finalist struct {
	Number    int64        `json:"number"`
	Pseudonym string       `json:"pseudonym"`
	Runs      int          `json:"runs"`
	Result    *finalResult `json:"result"`
	Fault     *string      `json:"fault"`
}

type revealState struct {
	Stage    contest.RevealStage `json:"stage"`
	Step     int                 `json:"step"`
	LastStep int                 `json:"last_step"`
	Top      int                 `json:"top"`
	Withheld int                 `json:"withheld"`
}

func (s *server) finale(c *fiber.Ctx, staff *arena.Staff) error {
	f, err := staff.Finale(c.Params("contest"))
	if err != nil {
		return err
	}
	finalists := each(f.Finalists, func(f view.Finalist) finalist {
		return finalist{Number: f.ID, Pseudonym: f.Pseudonym, Runs: f.Runs, Result: wireFinal(f.Entry), Fault: when(f.Fault != "", f.Fault)}
	})
	r := f.Reveal
	return c.JSON(struct {
		Final          *finalState  `json:"final"`
		FinalObstacle  *string      `json:"final_obstacle"`
		Reveal         *revealState `json:"reveal"`
		RevealObstacle *string      `json:"reveal_obstacle"`
	}{
		when(f.Final != view.NoFinal, finalState{f.Final, f.Published, f.Rounds, f.Runs, f.Done, when(!f.Ends.IsZero(), f.Ends.UTC()), finalists}),
		when(f.FinalObstacle != "", f.FinalObstacle),
		when(r.Stage != contest.NoReveal, revealState{r.Stage, r.Step(), r.LastStep(), r.Top, r.Open}),
		when(f.RevealObstacle != "", f.RevealObstacle),
	})
}
