package arena

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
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

// retryDelay is the pause before the database is tried again, as when its disk is full.
const retryDelay = time.Second

// Work hands jobs to a worker until the context ends or the worker fails. A job
// that is running when the context ends goes back to its place, which does not
// count against it. No two workers may be at work under one name.
func (a *Arena) Work(ctx context.Context, worker Worker) {
	m := a.crew.enlist(worker)
	a.crewChanged()
	var err error
	for ctx.Err() == nil && err == nil {
		changed := a.crew.epoch()
		if err = a.tryBaselines(ctx, m); err == nil {
			err = a.shift(ctx, changed, m)
		}
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	a.crew.dismiss(m, err)
	a.crew.regroup()
	a.crewChanged()
}

// shift works until changed ends, which lets a running job finish.
func (a *Arena) shift(ctx, changed context.Context, m *member) error {
	if slices.ContainsFunc(a.terms(), func(c *contest.Contest) bool { return a.crew.mayWork(m, c) }) {
		defer a.queue.Join()()
	}
	offer := func(entry *queue.Job) *contest.Contest {
		s := a.find(entry.Contest)
		if s == nil {
			return nil // it waits until its contest is configured again
		}
		if c, _ := s.terms(); a.crew.take(m, c, entry) {
			return c
		}
		return nil
	}
	var lost error
	for ctx.Err() == nil && changed.Err() == nil && lost == nil {
		persist(ctx, func() error {
			claim, upload, err := a.queue.Claim(ctx, changed, m.Name, offer)
			if claim != nil {
				lost = a.evaluate(ctx, m, claim, upload)
			}
			return err
		})
	}
	return lost
}

// evaluate returns an error if the worker failed.
func (a *Arena) evaluate(ctx context.Context, m *member, claim *queue.Claim, upload []byte) error {
	job := contest.Job{
		ID: claim.ID, Attempt: claim.Attempt, Kit: claim.Rules.Kit, Upload: upload,
		Final: claim.Purpose == contest.Final, Timing: claim.Rules.Timing,
	}
	if job.Final {
		job.Timing.Repeats = 1 // a final's repeats are jobs of their own, so that they interleave
	}
	if s := a.find(claim.Contest); s != nil {
		job.Bar = s.bar()
	}
	persist(ctx, func() error { return a.crew.keepFirstMachine(claim.Contest) })
	result, err := m.Evaluate(claim.Context(), job, claim.Progress)
	if err != nil {
		failed := claim.Context().Err() == nil
		persist(ctx, func() error { return a.queue.Release(claim, failed && !errors.Is(err, ErrHandOver)) })
		if job.Final {
			a.crew.regroup()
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
	a.crew.note(func() { m.done, m.busy, m.trouble = m.done+1, m.busy+a.now().Sub(claim.Started), "" })
	persist(ctx, func() error {
		return a.queue.Finish(claim, result, func() {
			if s := a.find(claim.Contest); s != nil && claim.Purpose != contest.Rejudge {
				a.refresh(s, claim.SubmissionID)
			}
		})
	})
	return nil
}

// terms returns the contests as they are configured now.
func (a *Arena) terms() []*contest.Contest { return a.setup.Load().config.Contests }

// Kits returns the digests of the kits in force. Workers may forget any other.
func (a *Arena) Kits() (digests []string) {
	for _, c := range a.terms() {
		digests = append(digests, c.Kit.Digest)
	}
	return digests
}

// SetBroker tells staff how the link to the workers is doing.
func (a *Arena) SetBroker(broker view.Broker) {
	a.crew.note(func() { a.crew.broker = &broker })
	a.crewChanged()
}

func (a *Arena) crewChanged() {
	a.changes.clock.Add(1)
	a.options.Hub.Wake(StaffTopic())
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
