package arena

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"flavium/app/contest"
	"flavium/queue"
)

// Worker evaluates one job at a time, here or on another machine.
type Worker struct {
	Name string
	// Evaluate must return promptly when its context ends. An error means that
	// the worker was lost and the job is to run again.
	Evaluate func(context.Context, contest.Job, *contest.Progress) (contest.Result, error)
	// Takes, if set, picks the jobs that the worker gets. It must be quick.
	Takes func(*contest.Contest, contest.Purpose) bool
}

// retryDelay is the pause before the database is tried again, as when its disk is full.
const retryDelay = time.Second

// Work hands jobs to a worker until the context ends. A job that is running then
// goes back to its place, which does not count against it.
func (a *Arena) Work(ctx context.Context, worker Worker) {
	defer a.queue.Join()()
	offer := func(entry *queue.Entry) *contest.Contest {
		s := a.find(entry.Contest)
		if s == nil {
			return nil // it waits until its contest is configured again
		}
		if c, _ := s.terms(); worker.Takes == nil || worker.Takes(c, entry.Purpose) {
			return c
		}
		return nil
	}
	for ctx.Err() == nil {
		persist(ctx, func() error {
			claim, upload, err := a.queue.Claim(ctx, worker.Name, offer)
			if err == nil {
				a.evaluate(ctx, worker, claim, upload)
			}
			return err
		})
	}
}

func (a *Arena) evaluate(ctx context.Context, worker Worker, claim *queue.Claim, upload []byte) {
	job := contest.Job{
		ID: claim.JobID, Attempt: claim.Attempt, Kit: claim.Terms.Kit, Upload: upload,
		Final: claim.Purpose == contest.Final, Timing: claim.Terms.Timing,
	}
	if job.Final {
		job.Timing.Repeats = 1 // a final's repeats are jobs of their own, so that they interleave
	}
	if s := a.find(claim.Contest); s != nil {
		job.Bar = s.bar()
	}
	result, err := worker.Evaluate(claim.Context(), job, claim.Progress)
	if err != nil {
		persist(ctx, func() error { return a.queue.Release(claim, ctx.Err() == nil) })
		return
	}
	if result.Verdict == contest.SystemError {
		// The cause can quote a program's output, so it stays on the admin page.
		slog.Error("a job ended in a system error; the admin page has its cause", "contest", claim.Contest, "pseudonym", claim.Pseudonym)
	}
	persist(ctx, func() error {
		return a.queue.Finish(claim, result, func() {
			if s := a.find(claim.Contest); s != nil && claim.Purpose != contest.Rejudge {
				a.refresh(s, claim.SubmissionID)
			}
		})
	})
}

// persist repeats a transition until it is stored, no longer applies, or the context has ended.
func persist(ctx context.Context, transition func() error) {
	for failures := 0; ; failures++ {
		err := transition()
		if err == nil || errors.Is(err, queue.ErrClaimLost) || ctx.Err() != nil {
			return
		}
		if failures%60 == 0 {
			slog.Error("the queue cannot write to the database and keeps trying", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(retryDelay):
		}
	}
}
