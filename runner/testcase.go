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

// A testCase is an instance with its place in the job. A contest without
// instances has a single test case, whose instance is empty.
type testCase struct {
	contest.Instance
	step   contest.Step
	counts bool
	public bool          // the student may see its output and message
	ran    time.Duration // how long the run took whose output is being judged
}

// An outcome is what one run of a test case found, with its check.
type outcome struct {
	contest.InstanceResult
	metrics contest.Metrics
	notes   string // the checker's, for staff; they may come with an error
	cpu     time.Duration
	memory  contest.Bytes
	took    time.Duration // on the clock, with the check and the sandbox's own work

	// What the host did to the run: see [sandbox.Exit].
	lost      time.Duration
	slowdown  float64
	starved   bool
	pastLimit bool // it took longer than its limit, if only for what it lost
}

// testCases lists them in the order in which they run.
func (e *evaluation) testCases() []testCase {
	instances := e.job.Instances()
	if len(instances) == 0 {
		return []testCase{{step: contest.Step{Kind: contest.RunStep, Run: 1}, counts: true, public: true}}
	}
	onlySamples := instances[len(instances)-1].Sample
	cases := make([]testCase, len(instances))
	for i, instance := range instances {
		instance.Sample = instance.Sample && !e.job.Final
		cases[i] = testCase{
			Instance: instance,
			step:     contest.Step{Kind: contest.RunStep, Instance: i + 1, Instances: len(instances), Run: 1},
			counts:   !instance.Sample || onlySamples,
			public:   instance.Sample,
		}
	}
	return cases
}

func (c testCase) title() string {
	switch {
	case c.step.Instance == 0:
		return contest.RunHeading
	case c.Sample:
		return c.Name
	default:
		return fmt.Sprintf("Instance %d (%s)", c.step.Instance, c.Name)
	}
}

// jobClock adds up the time of a job's runs.
type jobClock struct {
	spent  time.Duration
	ranOut bool // an instance was cut short or left out for want of time
}

// runClean calls run, and again while the host disturbs it. The job's clock is
// charged for the one run that stands.
func (e *evaluation) runClean(ctx context.Context, c testCase, run func(again bool) (outcome, error)) (outcome, error) {
	o, err := e.reruns.untilClean(ctx, func(again bool) (outcome, error) {
		o, err := run(again)
		if !c.counts && !o.pastLimit {
			o.lost = 0 // its time does not matter
		}
		return o, err
	})
	e.disturbance.Disturbed = e.disturbance.Disturbed || o.starved
	if err != nil && c.step.Instance > 0 {
		err = fmt.Errorf("instance %s: %w", c.Name, err)
	}
	limits := e.kit.Limits
	if o.Verdict == contest.TimeLimit && e.timeLimit() < limits.RunTime {
		e.clock = jobClock{spent: limits.JobTime, ranOut: true}
		o.Failure, o.Message = contest.OverLimit, outOfJobTime(limits)
	} else {
		e.clock.spent += o.Time - o.lost
	}
	return o, err
}

// timeLimit is that of the next run.
func (e *evaluation) timeLimit() time.Duration {
	return min(e.kit.Limits.RunTime, e.kit.Limits.JobTime-e.clock.spent)
}

// runOnce runs a test case and judges its output, which it copies to the writers that are not nil.
func (e *evaluation) runOnce(ctx context.Context, c testCase, stdout, stderr io.Writer) (o outcome, err error) {
	started := time.Now()
	defer func() { o.took = time.Since(started) }()
	o.InstanceResult = contest.InstanceResult{Name: c.Name, Sample: c.Sample, Counts: c.counts}
	limit := e.timeLimit()
	if limit <= 0 {
		o.Verdict = contest.TimeLimit
		return o, nil
	}

	output, err := sandbox.NewSpool()
	if err != nil {
		return o, err
	}
	defer output.Close()
	step := e.step(e.languageScripts, e.language.RunScript, limit, e.kit.Limits)
	step.Limits.Grace = e.kit.Limits.Grace
	step.StdoutSpool, step.Stdout, step.Stderr = output, stdout, stderr
	e.progress.Begin(c.step)
	exit, err := e.run(ctx, step, c.Instance)
	e.log.Flush()
	if err != nil {
		return o, err
	}
	o.Time, o.cpu, o.memory = exit.Wall, exit.CPU, contest.Bytes(exit.Memory)
	o.lost, o.slowdown, o.starved, o.pastLimit = exit.Lost, exit.Slowdown, exit.Starved, exit.Wall >= limit+step.Limits.Grace
	if e.disturbance.TimedRuns++; exit.Lost > 0 {
		e.disturbance.DisturbedRuns++
	}
	if !endedWell(exit, e.kit.ExitCodes) {
		o.Verdict, o.Failure, o.Message = runFailure(exit, e.kit.Limits)
		return o, nil
	}
	if step.Limits.Grace > 0 {
		o.Time = min(o.Time, limit) // so that a solved instance never costs more than a failed one
	}
	c.ran = o.Time
	j, err := e.judge(ctx, c, output)
	if o.Message, o.notes = j.message, j.notes; j.accepted {
		o.Verdict, o.Score, o.metrics = contest.Accepted, j.score, j.metrics
	} else if endedBySIGTERM(exit) { // it was cut off, and has claimed nothing
		o.Verdict, o.Failure, o.Message = runFailure(sandbox.Exit{Exceeded: sandbox.TimeLimit}, e.kit.Limits)
	} else {
		o.Verdict, o.Failure = contest.Rejected, contest.WrongOutput
	}
	return o, err
}

// rounded returns the result as it is stored and shown. Sums are taken before rounding.
func (o outcome) rounded() contest.InstanceResult {
	result := o.InstanceResult
	result.Score, result.Time = contest.RoundScore(result.Score), contest.RoundTime(result.Time)
	return result
}
