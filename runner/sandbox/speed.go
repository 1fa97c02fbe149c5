//go:build linux

package sandbox

import (
	"runtime"
	"slices"
	"time"
)

// A virtual processor can lose a fifth of its speed, for a moment or for seconds,
// without a trace in any counter. So the pump times a little fixed work at
// intervals while a timed step runs. That costs the step about 0.3%.
const sampleInterval = 10 * time.Millisecond

func timeReference() time.Duration {
	start := time.Now()
	runtime.KeepAlive(referenceWork())
	return time.Since(start)
}

//go:noinline
func referenceWork() (x uint64) {
	for range 4000 {
		x = x*0x9e3779b97f4a7c15 + x>>31 + 1
	}
	return x
}

// speedSamples are what the reference work took during one step.
type speedSamples []time.Duration

// mean leaves out a sample that took half as long again as the fastest, since it was interrupted.
func (s speedSamples) mean() time.Duration {
	if len(s) == 0 {
		return 0
	}
	most := slices.Min(s) * 3 / 2
	var sum, count time.Duration
	for _, took := range s {
		if took <= most {
			sum, count = sum+took, count+1
		}
	}
	return sum / count
}

// A speedHistory knows what the reference work usually takes, and follows a lasting change.
// Short steps are pooled into periods, so that the usual does not depend on the kind of job.
type speedHistory struct {
	periods []float64 // the mean of each, in seconds
	// The period that is filling.
	wall time.Duration
	sum  float64
}

const shortestPeriod, mostPeriods = 150 * time.Millisecond, 256

// slowdown records a step's mean sample, and returns by what share it is above the usual.
//
// It judges only a step that kept one CPU busy. A step that sleeps or runs threads
// changes the processor's speed itself, and must not earn another run by that.
func (h *speedHistory) slowdown(mean time.Duration, exit Exit) float64 {
	if mean == 0 || (exit.CPU-exit.Wall).Abs() > exit.Wall/10 {
		return 0
	}
	if h.wall, h.sum = h.wall+exit.Wall, h.sum+mean.Seconds()*exit.Wall.Seconds(); h.wall >= shortestPeriod {
		kept := h.periods[max(len(h.periods)-mostPeriods+1, 0):]
		*h = speedHistory{periods: append(kept, h.sum/h.wall.Seconds())}
	}
	if len(h.periods) == 0 {
		return 0
	}
	usual := slices.Sorted(slices.Values(h.periods))[len(h.periods)/2]
	return mean.Seconds()/usual - 1
}
