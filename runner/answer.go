//go:build linux

package runner

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

// judgeAnswer has the upload judged as if a run had printed it, on each instance. Its result has no time.
func (e *evaluation) judgeAnswer(ctx context.Context) (contest.Result, error) {
	answer, err := sandbox.NewSpool()
	if err != nil {
		return contest.Result{}, err
	}
	defer answer.Close()
	if _, err := answer.Write(e.job.Upload); err != nil {
		return contest.Result{}, err
	}
	e.uploadSeen = true
	var outcomes []outcome
	for _, c := range e.testCases() {
		j, err := e.judge(ctx, c, answer)
		if j.notes != "" {
			e.progress.StaffLog.Heading(c.title())
			e.logForStaff(contest.Stderr, j.notes)
		}
		if err != nil {
			return contest.Result{}, fmt.Errorf("%s: %w", c.title(), err)
		}
		o := outcome{InstanceResult: contest.InstanceResult{Name: c.Name, Sample: c.Sample, Counts: c.counts, Message: j.message}}
		if o.Verdict, o.Failure = contest.Rejected, contest.WrongAnswer; j.accepted {
			o.Verdict, o.Failure, o.Score, o.metrics = contest.Accepted, "", j.score, j.metrics
		}
		// No program can put a hidden input into the checker's message. The built-in comparison's would quote the answer.
		o.Told = e.kit.CheckScript != ""
		if outcomes = append(outcomes, o); c.step.Instance > 0 {
			e.progress.Add(o.rounded())
		}
	}
	result := e.conclude(outcomes)
	result.Time, result.Spread = 0, contest.Spread{Runs: 1}
	if finite(e.add(outcomes).Score) {
		result.Message = answerMessage(outcomes)
	}
	return result, nil
}

// answerMessage is the message on the one instance that counts, or else says how many were not accepted.
func answerMessage(outcomes []outcome) contest.Text {
	counted := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return !o.Counts })
	rejected := slices.DeleteFunc(slices.Clone(counted), func(o outcome) bool { return o.Verdict == contest.Accepted })
	switch {
	case len(counted) == 1:
		return counted[0].ForStudent().Message
	case len(rejected) == 0:
		return contest.Text{}
	default:
		return contest.Say("Instances on which your answer was not accepted: %s of %s.", strconv.Itoa(len(rejected)), strconv.Itoa(len(counted)))
	}
}
