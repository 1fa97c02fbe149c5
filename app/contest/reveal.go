package contest

// RevealStage is a part of a reveal.
type RevealStage string

// The stages, in order.
const (
	NoReveal RevealStage = ""
	Intro    RevealStage = "intro"  // nothing has been revealed
	Places   RevealStage = "places" // the top is named, and its places are given from the last up
	Race     RevealStage = "race"
	Podium   RevealStage = "podium" // the leaderboard is published
)

// Reveal is one step of a reveal.
type Reveal struct {
	Stage RevealStage
	Top   int // how many places it goes through
	Open  int // places 1 to Open are still to come; only during Places
}

// Step numbers the steps from 0, the intro.
func (r Reveal) Step() int {
	switch r.Stage {
	case Places:
		return 1 + r.Top - r.Open
	case Race:
		return r.Top + 2
	case Podium:
		return r.LastStep()
	default:
		return 0
	}
}

// LastStep is the podium's number.
func (r Reveal) LastStep() int { return r.Top + 3 }

// At returns the step with a number, or the nearest one.
func (r Reveal) At(step int) Reveal {
	switch {
	case step <= 0:
		return Reveal{Stage: Intro, Top: r.Top}
	case step <= r.Top+1:
		return Reveal{Stage: Places, Top: r.Top, Open: r.Top + 1 - step}
	case step < r.LastStep():
		return Reveal{Stage: Race, Top: r.Top}
	default:
		return Reveal{Stage: Podium, Top: r.Top}
	}
}

// Begun reports whether anything has been revealed.
func (r Reveal) Begun() bool { return r.Step() > 0 }
