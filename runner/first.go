//go:build linux

package runner

import (
	"context"
	"fmt"
	"strings"

	"flavium/app/contest"
)

// firstRun goes through all trials. It alone decides verdict and score, and is logged.
func (e *evaluation) firstRun(ctx context.Context) ([]outcome, error) {
	trials := e.trials()
	outcomes := make([]outcome, 0, len(trials))
	for _, t := range trials {
		try := e.tryHidden
		if t.public {
			try = e.tryPublic
		}
		o, err := try(ctx, t)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, o)
		if t.step.Instance > 0 {
			e.progress.Add(o.shown())
		}
	}
	return outcomes, nil
}

// tryPublic shows the run's output as it is printed.
func (e *evaluation) tryPublic(ctx context.Context, t trial) (outcome, error) {
	e.log.Heading(t.title())
	o, notes, err := e.try(ctx, t, e.log.Writer(contest.Stdout), e.log.Writer(contest.Stderr))
	if notes != "" {
		e.progress.StaffLog.Heading(t.title())
		e.tellStaff(contest.Stderr, notes)
	}
	// Without instances, the message on an accepted output has no other place.
	if t.step.Instance == 0 && o.Verdict == contest.Accepted && !o.Message.IsZero() {
		e.log.Heading(strings.Join(strings.Fields(o.Message.String()), " "))
	}
	return o, err
}

// tryHidden gives staff an excerpt of the run's output once it has ended.
func (e *evaluation) tryHidden(ctx context.Context, t trial) (outcome, error) {
	size := e.excerptSize()
	stdout, stderr, checker := newExcerpt(size), newExcerpt(size), newExcerpt(size)
	o, notes, err := e.try(ctx, t, stdout, stderr)
	title := t.title()
	if err == nil {
		title += ": " + string(o.Verdict) + ", " + contest.FormatTime(o.Time)
	}
	e.progress.StaffLog.Heading(title)
	e.tellStaff(contest.Stdout, stdout.String())
	e.tellStaff(contest.Stderr, stderr.String())
	if notes != "" {
		fmt.Fprint(checker, notes)
		e.tellStaff(contest.Stderr, "Checker: "+checker.String())
	}
	return o, err
}

// excerptSize shares the staff's log among the instances, so that none is pushed
// out. A stream takes up to two excerpts of each, and the marks between them.
func (e *evaluation) excerptSize() int {
	share := int(e.kit.Limits.Log) / (3 * max(len(e.job.Instances()), 1))
	return min(max(share, 128), longestMessage)
}

func (e *evaluation) tellStaff(stream contest.Stream, text string) {
	if text != "" {
		fmt.Fprint(e.progress.StaffLog.Writer(stream), strings.TrimSuffix(text, "\n")+"\n")
	}
}
