//go:build linux

package runner

import (
	"context"
	"fmt"
	"os"

	"flavium/app/contest"
)

// A judge decides on the stdout of a run that ended well. Its error is the staff's or ours.
type judge func(ctx context.Context, t trial, stdout *capture) (judgement, error)

// judgement is what a judge made of one output.
type judgement struct {
	accepted bool
	score    float64
	metrics  contest.Metrics
	message  contest.Text // for the student, if the instance is public
	notes    string       // for staff; may come with an error
}

// regexJudge takes the score from what the run printed.
func (e *evaluation) regexJudge(patterns *patterns) (judge, error) {
	p, err := patterns.compile(e.kit.RegexScore)
	if err != nil {
		return nil, fmt.Errorf("regexScore: %w", err)
	}
	return func(ctx context.Context, _ trial, stdout *capture) (judgement, error) {
		output, release, err := stdout.view()
		if err != nil {
			return judgement{}, err
		}
		// The longest output can keep the regexp busy for seconds, and a job must end at once.
		done := make(chan judgement, 1)
		go func() {
			defer release()
			score, problem := readScore(p, output)
			done <- judgement{accepted: problem.IsZero(), score: score, message: problem}
		}()
		select {
		case j := <-done:
			return j, nil
		case <-ctx.Done():
			return judgement{}, ctx.Err()
		}
	}, nil
}

// answerJudge gives one point for an output that agrees with the instance's answer.
func (e *evaluation) answerJudge() (judge, error) {
	c, err := newComparison(e.kit.CheckArgs)
	if err != nil {
		return nil, fmt.Errorf("checkArgs: %w", err)
	}
	return func(_ context.Context, t trial, stdout *capture) (judgement, error) {
		answer, err := os.ReadFile(e.path(t.Answer))
		if err != nil {
			return judgement{}, fmt.Errorf("read the answer: %w", err)
		}
		output, release, err := stdout.view()
		if err != nil {
			return judgement{}, err
		}
		defer release()
		if difference := c.difference(output, answer); !difference.IsZero() {
			return judgement{message: difference}, nil
		}
		return judgement{accepted: true, score: 1}, nil
	}, nil
}
