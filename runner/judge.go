//go:build linux

package runner

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"flavium/app/contest"
)

// A judge decides on the stdout of a run that ended well. An error is never the student's fault.
type judge func(ctx context.Context, c testCase, stdout *os.File) (judgement, error)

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
	return func(ctx context.Context, _ testCase, stdout *os.File) (judgement, error) {
		output, release, err := mapOutput(stdout)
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
	comparison, err := newComparison(e.kit.CheckArgs)
	if err != nil {
		return nil, fmt.Errorf("checkArgs: %w", err)
	}
	return func(_ context.Context, c testCase, stdout *os.File) (judgement, error) {
		file, err := os.Open(e.path(c.Answer))
		if err != nil {
			return judgement{}, fmt.Errorf("read the answer: %w", err)
		}
		defer file.Close()
		answer, releaseAnswer, err := mapOutput(file)
		if err != nil {
			return judgement{}, err
		}
		defer releaseAnswer()
		output, release, err := mapOutput(stdout)
		if err != nil {
			return judgement{}, err
		}
		defer release()
		if difference := comparison.difference(output, answer); !difference.IsZero() {
			return judgement{message: difference}, nil
		}
		return judgement{accepted: true, score: 1}, nil
	}, nil
}

// mapOutput returns a run's stdout, or an answer, without copying it. The bytes are valid until release, even if the file is closed.
func mapOutput(file *os.File) (data []byte, release func(), err error) {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, func() {}, err
	}
	data, err = unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED|unix.MAP_POPULATE)
	if err != nil {
		return nil, nil, fmt.Errorf("read the output: %w", err)
	}
	return data, func() { _ = unix.Munmap(data) }, nil
}
