//go:build linux

package sandbox

import (
	"time"
)

// checkInterval is how often the helper looks at a running step.
const checkInterval = 100 * time.Millisecond

// mostOvertime bounds how many times its limit a step may take, however much of that others took.
const mostOvertime = 4

// A stopwatch holds a step to its time limit. What the step lost to others does
// not count towards the limit, so one that reaches it would have on a quiet host too.
type stopwatch struct {
	limit  time.Duration // zero is none
	grace  time.Duration // the last part of the limit
	start  time.Time
	meter  *meter // nil if the step shares its CPUs
	before counters

	noticeStalls bool
	checked      time.Time     // when the helper last looked
	ran          time.Duration // the step's CPU time then
	stalled      time.Duration // how long the helper was stopped, frozen or paused with its machine
	asleep       time.Duration // how long the step seems not to have wanted a CPU
}

// check records a look at the step, which has had so much CPU time by now.
func (w *stopwatch) check(now time.Time, ran time.Duration) {
	interval := now.Sub(w.checked)
	if interval > 2*checkInterval && w.noticeStalls {
		w.stalled += interval
	}
	// A step that wants to run gets some share of a CPU, even in a crowd.
	const smallestShare = 20
	w.asleep += max(interval-smallestShare*(ran-w.ran), 0)
	w.checked, w.ran = now, ran
}

// lost is the least that the step has lost by a time at which the meter read so.
func (w *stopwatch) lost(now time.Time, read counters, wakeUps int64) time.Duration {
	if w.meter == nil {
		return w.stalled
	}
	return max(w.stalled, read.since(w.before).lost(span{now.Sub(w.start), w.meter.cpus.Count(), w.asleep, wakeUps}))
}

// left is how much longer the step may run.
func (w *stopwatch) left(now time.Time, lost time.Duration) time.Duration {
	wall := now.Sub(w.start)
	if !isNotable(lost, wall) {
		lost = 0
	}
	return min(w.limit+lost, mostOvertime*w.limit+w.stalled) - wall
}

// isNotable reports whether a loss could change a rank. Starting a program varies by a millisecond anyway.
func isNotable(lost, wall time.Duration) bool { return lost > max(wall/50, time.Millisecond) }
