//go:build linux

package runner

import (
	"context"
	"fmt"
	"io"
	"time"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

// A trial is one run on one instance, with its check. A contest without
// instances has a single trial, whose instance is empty.
type trial struct {
	contest.Instance
	step   contest.Step
	counts bool
	public bool // the student may see its output and message
}

// An outcome is what a trial found.
type outcome struct {
	contest.InstanceResult
	metrics contest.Metrics
	cpu     time.Duration
	memory  contest.Bytes
	took    time.Duration // on the clock, with the check and the sandbox's own work
}

// trials lists what the first run consists of.
func (e *evaluation) trials() []trial {
	instances := e.job.Instances()
	if len(instances) == 0 {
		return []trial{{step: contest.Step{Kind: contest.RunStep, Run: 1}, counts: true, public: true}}
	}
	onlySamples := instances[len(instances)-1].Sample
	trials := make([]trial, len(instances))
	for i, instance := range instances {
		instance.Sample = instance.Sample && !e.job.Final
		trials[i] = trial{
			Instance: instance,
			step:     contest.Step{Kind: contest.RunStep, Instance: i + 1, Instances: len(instances), Run: 1},
			counts:   !instance.Sample || onlySamples,
			public:   instance.Sample,
		}
	}
	return trials
}

func (t trial) title() string {
	switch {
	case t.step.Instance == 0:
		return contest.RunHeading
	case t.Sample:
		return t.Name
	default:
		return fmt.Sprintf("Instance %d (%s)", t.step.Instance, t.Name)
	}
}

// try carries out a trial and copies the run's output to the writers. It also
// returns the checker's notes for staff.
func (e *evaluation) try(ctx context.Context, t trial, stdout, stderr io.Writer) (o outcome, notes string, err error) {
	started := time.Now()
	defer func() {
		o.took = time.Since(started)
		if err != nil && t.step.Instance > 0 {
			err = fmt.Errorf("instance %s: %w", t.Name, err)
		}
	}()
	o.InstanceResult = contest.InstanceResult{Name: t.Name, Sample: t.Sample, Counts: t.counts}
	limits := e.kit.Limits
	limit := min(limits.RunTime, limits.JobTime-e.clock.spent)
	if limit <= 0 {
		e.clock.ranOut = true
		o.Verdict, o.Failure, o.Message = contest.TimeLimit, contest.OverLimit, outOfJobTime(limits)
		return o, "", nil
	}

	output, err := newCapture()
	if err != nil {
		return o, "", err
	}
	defer output.file.Close()
	e.progress.Begin(t.step)
	exit, err := e.run(ctx, t.Instance, limit, io.MultiWriter(output, stdout), stderr)
	e.log.Flush()
	if err != nil {
		return o, "", err
	}
	if output.err != nil {
		return o, "", fmt.Errorf("keep the output: %w", output.err)
	}
	e.clock.spent += exit.Wall
	o.Time, o.cpu, o.memory = exit.Wall, exit.CPU, contest.Bytes(exit.Memory)

	switch {
	case exit.Exceeded == sandbox.TimeLimit && limit < limits.RunTime:
		e.clock = jobClock{spent: limits.JobTime, ranOut: true}
		o.Verdict, o.Failure, o.Message = contest.TimeLimit, contest.OverLimit, outOfJobTime(limits)
		return o, "", nil
	case failed(exit):
		o.Verdict, o.Failure, o.Message = runFailure(exit, limits)
		return o, "", nil
	}
	j, err := e.judge(ctx, t, output)
	o.Verdict, o.Message = contest.Rejected, j.message
	if j.accepted {
		o.Verdict, o.Score, o.metrics = contest.Accepted, j.score, j.metrics
	}
	return o, j.notes, err
}

// shown returns the result with its figures rounded. Sums are taken before that.
func (o outcome) shown() contest.InstanceResult {
	result := o.InstanceResult
	result.Score, result.Time = contest.RoundScore(result.Score), contest.RoundTime(result.Time)
	return result
}
