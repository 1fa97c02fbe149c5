//go:build linux

package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"flavium/app/contest"
)

// A measurement is one pass through the test cases, as it bears on the job's time.
type measurement struct {
	contest.Measurement
	outcomes  []outcome
	cpu       time.Duration
	memory    contest.Bytes
	runs      int           // of the test cases that are repeated
	took      time.Duration // what they took on the clock
	slowdown  float64       // the share by which the processor was slower than usual for them
	disturbed bool          // one of them had no clean run
}

// The reference work notices about two thirds of a slowdown, and is itself off by a percent or so.
const tolerableSlowdown = 0.03

func (m measurement) slowed() bool { return m.Scored && m.slowdown > tolerableSlowdown }

// measure sums up a pass. It has scored if it did no worse than the first.
func (e *evaluation) measure(outcomes, first []outcome) measurement {
	sum := e.add(outcomes)
	m := measurement{outcomes: outcomes, cpu: sum.cpu, memory: sum.memory, disturbed: sum.disturbed}
	m.Standing = sum.Standing
	m.Scored = finite(sum.Score) && !e.kit.Order.Worse(sum.Standing, e.add(first).Standing) &&
		slices.EqualFunc(outcomes, first, func(a, b outcome) bool { return a.Verdict == b.Verdict })
	var wall, slower float64
	for _, o := range outcomes {
		if repeated(o) {
			m.runs, m.took = m.runs+1, m.took+o.took
			wall, slower = wall+o.Time.Seconds(), slower+o.Time.Seconds()*o.slowdown
		}
	}
	if wall > 0 {
		m.slowdown = slower / wall
	}
	return m
}

// remeasure repeats the runs of a contender, and puts the times of the median pass into its result.
func (e *evaluation) remeasure(ctx context.Context, first []outcome, result *contest.Result) {
	m := e.measure(first, first)
	var slower float64
	if m.slowed() { // which must not keep a job from contending
		slower = min(2*m.slowdown, 1)
	}
	if !e.job.Contends(m.Standing, result.Instances, slower) {
		return
	}
	runs := e.runs(first)
	var all []measurement
	var counted []contest.Measurement
	for run := 1; run <= runs && !contest.MedianIsSettled(counted, runs); run++ {
		if run > 1 {
			m = e.repeat(ctx, first, run, runs)
		}
		m = e.reruns.untilSteady(m, func() measurement {
			e.disturbance.DisturbedRuns += m.runs
			defer func(clock jobClock) { e.clock = clock }(e.clock) // jobTime pays only for runs that stand
			e.clock = jobClock{}
			return e.repeat(ctx, first, run, runs)
		})
		if ctx.Err() != nil {
			return
		}
		all, counted = append(all, m), append(counted, m.Measurement)
		result.Memory = max(result.Memory, m.memory)
	}
	result.Time = all[0].Time
	result.Time, result.Spread = e.kit.Order.Median(result.Standing, counted[1:])
	median := all[slices.IndexFunc(all, func(m measurement) bool { return m.Time == result.Time })]
	result.CPU, e.disturbance.Disturbed = median.cpu, median.disturbed || median.slowed()
	for i, o := range e.instanceResults(median.outcomes) {
		if repeated(first[i]) && o.Verdict != contest.Accepted {
			o.Time = e.kit.Limits.RunTime // as that pass was charged
		}
		result.Instances[i].Time = o.Time
	}
}

// repeated reports whether a test case is run again. The time of any other is not
// counted, or is a charge that no measurement can change.
func repeated(first outcome) bool { return first.Counts && first.Verdict == contest.Accepted }

// runs says how many measurements a contender gets at most. What is not repeated is paid
// for once, so an instance that used up its time does not rule out repeats of the others.
func (e *evaluation) runs(first []outcome) int {
	var once, each time.Duration
	for _, o := range first {
		if repeated(o) {
			each += o.took
		} else {
			once += o.took
		}
	}
	job := e.job
	job.Timing.Budget = min(job.Timing.Budget, e.kit.Limits.JobTime) - once
	return job.Runs(each)
}

// repeat measures the accepted test cases once more. The student's log shows nothing of it.
func (e *evaluation) repeat(ctx context.Context, first []outcome, run, runs int) measurement {
	outcomes := slices.Clone(first)
	for i, c := range e.testCases() {
		if !repeated(first[i]) {
			continue
		}
		c.step.Run, c.step.Runs = run, runs
		o, err := e.runClean(ctx, c, func(bool) (outcome, error) { return e.runOnce(ctx, c, nil, nil) })
		if err != nil {
			// The first pass has fixed the verdict, so this is only a repeat that failed.
			e.progress.StaffLog.Heading(fmt.Sprintf("Run %d of %d: system error", run, runs))
			e.logForStaff(contest.Stderr, err.Error())
			return measurement{}
		}
		if o.Verdict != contest.Accepted {
			e.progress.StaffLog.Heading(fmt.Sprintf("Run %d of %d, %s: %s", run, runs, c.title(), o.Verdict))
		}
		outcomes[i] = o
	}
	return e.measure(outcomes, first)
}
