package api

import (
	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
)

func onWorker(path string, do func(*arena.Staff, string) error, message string) Action {
	return Action{path, func(s *arena.Staff, p Params) (Done, error) { return Done{Message: message}, do(s, p.Name) }}
}

func admit(s *arena.Staff, p Params) (Done, error) {
	return Done{Message: "This kind of machine now times the contest too."}, s.Admit(p.Contest, p.Name)
}

type broker struct {
	Address string   `json:"address"`
	Fault   *string  `json:"fault"`
	Ignored []string `json:"ignored"`
}

type worker struct {
	Name       string           `json:"name"`
	Machine    string           `json:"machine"`
	State      view.WorkerState `json:"state"`
	Drained    bool             `json:"drained"`
	Submission *int64           `json:"submission"`
	Done       int              `json:"done"`
	MeanMS     *float64         `json:"mean_ms"`
	Trouble    *string          `json:"trouble"`
	Contests   []fitness        `json:"contests"`
}

type fitness struct {
	Contest     string   `json:"contest"`
	Fit         view.Fit `json:"fit"`
	Fault       *string  `json:"fault"`
	TimedOn     []string `json:"timed_on"`
	Baseline    *string  `json:"baseline"`
	TimeMS      *float64 `json:"time_ms"`
	ReferenceMS *float64 `json:"reference_ms"`
}

type stall struct {
	Contest string  `json:"contest"`
	FinalOn *string `json:"final_on"`
}

func (s *server) workers(c *fiber.Ctx, staff *arena.Staff) error {
	overview, err := staff.Workers()
	if err != nil {
		return err
	}
	answer := struct {
		Broker  *broker  `json:"broker"`
		Workers []worker `json:"workers"`
		Stalls  []stall  `json:"stalls"`
	}{
		Workers: each(overview.Workers, wireWorker),
		Stalls:  each(overview.Stalls, func(s view.Stall) stall { return stall{s.Contest, when(s.FinalOn != "", s.FinalOn)} }),
	}
	if b := overview.Broker; b != nil {
		answer.Broker = &broker{Address: b.Address, Fault: when(b.Fault != "", b.Fault), Ignored: append([]string{}, b.Ignored...)}
	}
	return c.JSON(answer)
}

func wireWorker(w view.Worker) worker {
	wire := worker{
		Name: w.Name, Machine: w.Machine, State: w.State, Drained: w.Drained, Done: w.Done,
		MeanMS: when(w.Done > 0, contest.Milliseconds(w.Mean)), Trouble: when(w.Trouble != "", w.Trouble),
		Contests: each(w.Contests, func(f view.Fitness) fitness {
			return fitness{
				Contest: f.Contest, Fit: f.Fit, Fault: when(f.Fault != "", f.Fault), TimedOn: append([]string{}, f.TimedOn...),
				Baseline: when(f.Baseline != "", f.Baseline),
				TimeMS:   when(f.Time > 0, contest.Milliseconds(f.Time)), ReferenceMS: when(f.Reference > 0, contest.Milliseconds(f.Reference)),
			}
		}),
	}
	if w.Job != nil {
		wire.Submission = &w.Job.Submission
	}
	return wire
}
