package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/queue"
)

// ServerWorker is the name under which the server itself evaluates jobs.
const ServerWorker = "server"

// Worker evaluates one job at a time, here or on another machine.
type Worker struct {
	Name string
	// Machine names its processor and CPU allotment. Times compare only where it is the same.
	Machine string
	// Process tells one start of a worker from the next. It is empty for the server.
	Process string
	// Evaluate must return promptly when its context ends. An error means that
	// the job is to run again. It counts against the job unless it is ErrHandOver.
	Evaluate func(context.Context, contest.Job, *contest.Progress) (contest.Result, error)
}

// ErrHandOver says that a job came back for a reason that its upload cannot have caused.
var ErrHandOver = errors.New("the job was handed back")

// Work hands jobs to a worker until the context ends or the worker fails. A job
// that is running when the context ends goes back to its place, which does not
// count against it. No two workers may be at work under one name.
func (d *Dispatcher) Work(ctx context.Context, worker Worker) {
	m := d.enlist(worker)
	d.options.Changed()
	var err error
	for ctx.Err() == nil && err == nil {
		var epoch context.Context
		d.locked(func() { epoch = d.epoch })
		if err = d.qualify(ctx, m); err == nil {
			err = d.workUntil(ctx, epoch, m)
		}
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	d.dismiss(m, err)
	d.regroup()
	d.options.Changed()
}

// workUntil takes jobs until the epoch ends, which lets a running job finish.
func (d *Dispatcher) workUntil(ctx, epoch context.Context, m *member) (lost error) {
	var useful bool
	d.locked(func() {
		useful = slices.ContainsFunc(d.contests, func(c *contest.Contest) bool { return d.available(m, c) })
	})
	if useful {
		defer d.queue.Join()()
	}
	for ctx.Err() == nil && epoch.Err() == nil && lost == nil {
		d.persist(func() error {
			claim, upload, err := d.queue.Claim(ctx, epoch, m.Name, func(job *queue.Job) *contest.Contest { return d.take(m, job) })
			if claim != nil {
				lost = d.evaluate(m, claim, upload)
			}
			if ctx.Err() != nil {
				return nil
			}
			return err
		})
	}
	return lost
}

// evaluate returns an error if the worker failed.
func (d *Dispatcher) evaluate(m *member, claim *queue.Claim, upload []byte) error {
	job := contest.Job{
		ID: claim.ID, Attempt: claim.Attempt, Kit: claim.Rules.Kit, Language: claim.Language, Upload: upload,
		Final: claim.Purpose == contest.Final, Timing: claim.Rules.Timing, Bar: d.options.Scoreboard(claim.Contest).Bar(),
	}
	if job.Final {
		job.Timing.Repeats = 1 // a final's repeats are jobs of their own, so that they interleave
		job.Bar = nil          // every finalist contends
	}

	d.persist(func() error { return d.keepFirstMachine(claim.Contest) })
	result, err := m.Evaluate(claim.Context(), job, claim.Progress)
	if err != nil {
		failed := claim.Context().Err() == nil
		d.persist(func() error { return d.queue.Release(claim, failed && !errors.Is(err, ErrHandOver)) })
		if job.Final {
			d.regroup()
		}
		if failed {
			return err
		}
		return nil
	}
	if result.Verdict == contest.SystemError {
		// The cause can quote a program's output, so it stays on the admin page.
		slog.Error("a job ended in a system error; the admin page has its cause", "contest", claim.Contest, "pseudonym", claim.Pseudonym)
	}
	d.locked(func() { m.done, m.busy, m.trouble = m.done+1, m.busy+d.options.Now().Sub(claim.Started), "" })
	d.recordDisturbance(result.Disturbance)
	d.persist(func() error {
		if job.Final && result.Disturbed && claim.Lane < mostPostponements {
			return d.queue.Postpone(claim)
		}
		return d.queue.Finish(claim, result)
	})
	return nil
}

// retryDelay is the pause before the database is tried again, as when its disk is full.
const retryDelay = time.Second

// persist repeats a transition until it is stored or no longer applies. It outlasts
// the worker, whose job would otherwise show as running for ever, but not the server.
func (d *Dispatcher) persist(transition func() error) {
	for failures := 0; ; failures++ {
		err := transition()
		if err == nil || errors.Is(err, queue.ErrClaimLost) {
			return
		}
		if failures%60 == 0 {
			slog.Error("the queue cannot write to the database and keeps trying", "error", err)
		}
		select {
		case <-d.closed:
			return
		case <-time.After(retryDelay):
		}
	}
}
