//go:build linux

package runner

import (
	"context"
	"fmt"
	"strings"

	"flavium/app/contest"
)

// firstPass runs every test case that can bear on the result. It alone decides verdict and score, and is logged.
func (e *evaluation) firstPass(ctx context.Context) ([]outcome, error) {
	var outcomes []outcome
	for i, c := range e.testCases() {
		o, err := e.runClean(ctx, c, func(again bool) (outcome, error) {
			switch {
			case i > 0 && e.kit.Skips(c.Instance, e.job.Instances()[i-1], outcomes[i-1].Verdict):
				return outcome{InstanceResult: contest.InstanceResult{Name: c.Name, Sample: c.Sample, Counts: c.counts, Verdict: contest.Skipped}}, nil
			case c.public:
				return e.runPublic(ctx, c, again)
			default:
				return e.runHidden(ctx, c)
			}
		})
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, o)
		if c.step.Instance > 0 {
			e.progress.Add(o.rounded())
		}
	}
	return outcomes, nil
}

// runPublic shows the run's output as it is printed.
func (e *evaluation) runPublic(ctx context.Context, c testCase, again bool) (outcome, error) {
	heading := c.title()
	if again {
		heading = contest.RerunHeading
	}
	e.log.Heading(heading)
	o, err := e.runOnce(ctx, c, e.log.Writer(contest.Stdout), e.log.Writer(contest.Stderr))
	if o.notes != "" {
		e.progress.StaffLog.Heading(c.title())
		e.logForStaff(contest.Stderr, o.notes)
	}
	// Without instances, the message on an accepted output has no other place.
	if c.step.Instance == 0 && o.Verdict == contest.Accepted && !o.Message.IsZero() {
		e.log.Heading(o.Message.String())
	}
	return o, err
}

// runHidden gives staff an excerpt of the run's output once it has ended.
func (e *evaluation) runHidden(ctx context.Context, c testCase) (outcome, error) {
	size := e.excerptSize()
	stdout, stderr, checker := newExcerpt(size), newExcerpt(size), newExcerpt(size)
	o, err := e.runOnce(ctx, c, stdout, stderr)
	title := c.title()
	if err == nil {
		title += ": " + string(o.Verdict) + ", " + contest.FormatTime(o.Time)
	}
	if o.lost > 0 {
		title += ", of which others took " + contest.FormatTime(o.lost)
	}
	e.progress.StaffLog.Heading(title)
	e.logForStaff(contest.Stdout, stdout.String())
	e.logForStaff(contest.Stderr, stderr.String())
	if o.notes != "" {
		fmt.Fprint(checker, o.notes)
		e.logForStaff(contest.Stderr, "Checker: "+checker.String())
	}
	return o, err
}

// excerptSize gives each instance an equal share of the staff's log, so that none is pushed
// out. That share must hold two excerpts, the run's and the checker's, and their marks.
func (e *evaluation) excerptSize() int {
	share := int(e.kit.Limits.Log) / (3 * max(len(e.job.Instances()), 1))
	return min(max(share, 128), longestMessage)
}

func (e *evaluation) logForStaff(stream contest.Stream, text string) {
	if text != "" {
		fmt.Fprint(e.progress.StaffLog.Writer(stream), strings.TrimSuffix(text, "\n")+"\n")
	}
}
