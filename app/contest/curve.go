package contest

import (
	"slices"
	"time"
)

// Solved says how long the easiest so many instances took together.
type Solved struct {
	Instances int
	Time      time.Duration
}

// curveSteps is how finely a curve is drawn along each of its axes.
const curveSteps = 40

// Curve returns the instances solved against the time spent, from nothing to all that
// were accepted. However many those are, it has few points. It is nil for fewer than two instances.
func (b Breakdown) Curve() []Solved {
	if b.Len() < 2 {
		return nil
	}
	times := b.AcceptedTimes()
	slices.Sort(times)
	var total time.Duration
	for _, took := range times {
		total += took
	}
	curve, at := []Solved{{}}, Solved{}
	for _, took := range times {
		at = Solved{at.Instances + 1, at.Time + took}
		last := curve[len(curve)-1]
		if at.Instances == len(times) || (at.Instances-last.Instances)*curveSteps >= len(times) || at.Time-last.Time > total/curveSteps {
			curve = append(curve, at)
		}
	}
	return curve
}
