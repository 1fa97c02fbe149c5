//go:build linux

package runner

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"flavium/app/contest"
)

// remeasure repeats the runs of a contender and puts the median time into its result.
func (e *evaluation) remeasure(ctx context.Context, first []outcome, result *contest.Result) {
	runs := e.runs(first, result.Standing)
	var repeats []contest.Measurement
	cpuAt := map[time.Duration]time.Duration{result.Time: result.CPU}
	for run := 2; run <= runs && ctx.Err() == nil; run++ {
		outcomes, err := e.repeat(ctx, first, run, runs)
		if err != nil {
			// The first run has fixed the verdict, so this is one more repeat that failed.
			e.progress.StaffLog.Heading(fmt.Sprintf("Run %d of %d: system error", run, runs))
			e.tellStaff(contest.Stderr, err.Error())
			repeats = append(repeats, contest.Measurement{})
			continue
		}
		sum := e.add(outcomes)
		scored := finite(sum.Score) && slices.EqualFunc(outcomes, first, func(a, b outcome) bool { return a.Verdict == b.Verdict })
		repeats = append(repeats, contest.Measurement{Standing: sum.Standing, Scored: scored})
		cpuAt[sum.Time] = sum.cpu
		result.Memory = max(result.Memory, sum.memory)
	}
	result.Time, result.Spread = e.kit.Order.Median(result.Standing, repeats)
	result.CPU = cpuAt[result.Time]
}

// repeated reports whether a trial is run again. The time of any other is not
// counted, or is a charge that no measurement can change.
func repeated(first outcome) bool { return first.Counts && first.Verdict == contest.Accepted }

// runs says how many runs the job gets in all. What is not repeated is paid for
// once, so an instance that used up its time does not rule out repeats of the others.
func (e *evaluation) runs(first []outcome, standing contest.Standing) int {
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
	return job.Runs(standing, each)
}

// repeat measures the first run's trials once more, without a word in the student's log.
func (e *evaluation) repeat(ctx context.Context, first []outcome, run, runs int) ([]outcome, error) {
	outcomes := slices.Clone(first)
	for i, t := range e.trials() {
		if !repeated(first[i]) {
			continue
		}
		t.step.Run, t.step.Runs = run, runs
		o, _, err := e.try(ctx, t, io.Discard, io.Discard)
		if err != nil {
			return nil, err
		}
		if o.Verdict != contest.Accepted {
			e.progress.StaffLog.Heading(fmt.Sprintf("Run %d of %d, %s: %s", run, runs, t.title(), o.Verdict))
		}
		outcomes[i] = o
	}
	return outcomes, nil
}
