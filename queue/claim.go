package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

// Claim is a job that a worker holds.
type Claim struct {
	*Job
	Attempt  int
	Worker   string
	Started  time.Time
	Rules    *contest.Contest // as configured when the job was claimed
	Progress *contest.Progress

	ctx  context.Context
	stop context.CancelFunc
}

// Context ends when the worker's does, or when the job is cancelled or deleted.
func (c *Claim) Context() context.Context { return c.ctx }

// Describe says what the job is doing, without its output.
func (c *Claim) Describe() view.RunningJob {
	step, _ := c.Progress.Now()
	return view.RunningJob{
		Submission: c.SubmissionID, Contest: c.Contest, Pseudonym: c.Pseudonym, Purpose: c.Purpose, Worker: c.Worker, Started: c.Started, Step: step,
	}
}

// Offer returns the contest under which a worker would run a job, or nil if it
// cannot take the job. It must be quick and must not call the queue.
type Offer func(*Job) *contest.Contest

// Join counts a worker in the estimates, until it calls leave.
func (q *Queue) Join() (leave func()) {
	q.update(func() { q.workers++ })
	return func() { q.update(func() { q.workers-- }) }
}

// Configure says which contests there are. The jobs of any other wait, and hold nobody up.
func (q *Queue) Configure(contests []*contest.Contest) {
	q.transition.Lock() // so that no claim under the old rules is on its way
	defer q.transition.Unlock()
	q.update(func() {
		q.configured = map[string]bool{}
		for _, c := range contests {
			q.configured[c.ID] = true
		}
	})
}

// KitsInUse returns the kits of the running jobs. Any later job gets a kit that was in force at the last [Queue.Configure].
func (q *Queue) KitsInUse() (kits []*contest.Kit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, claim := range q.running {
		kits = append(kits, claim.Rules.Kit)
	}
	return kits
}

// Claim waits for the first job that the worker takes, and returns it with its upload.
// The worker must then call [Queue.Finish] or [Queue.Release].
// If until ends first, there is no claim and no error; a claim outlasts it.
func (q *Queue) Claim(ctx, until context.Context, worker string, offer Offer) (*Claim, []byte, error) {
	for ctx.Err() == nil && until.Err() == nil {
		q.mu.Lock()
		wake := q.wake
		q.mu.Unlock()
		if claim, upload, err := q.claimNext(ctx, worker, offer); claim != nil || err != nil {
			return claim, upload, err
		}
		select {
		case <-ctx.Done():
		case <-until.Done():
		case <-wake:
		}
	}
	return nil, nil, ctx.Err()
}

func (q *Queue) claimNext(ctx context.Context, worker string, offer Offer) (*Claim, []byte, error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	job, rules := q.next(offer)
	if job == nil {
		return nil, nil, nil
	}
	upload, err := q.store.Upload(job.SubmissionID)
	if errors.Is(err, store.ErrNotFound) { // its time ran out while the job waited
		_, err = q.cancel(func(j *Job) bool { return j == job })
		return nil, nil, err
	}
	claim := &Claim{Job: job, Worker: worker, Started: q.options.Now(), Rules: rules}
	if err == nil {
		err = q.store.Write(func(tx *gorm.DB) error {
			return tx.Raw(`UPDATE jobs SET state = 'running', attempt = attempt + 1, started_at = ?, worker = ?
				WHERE id = ? AND state = 'waiting' RETURNING attempt`,
				store.At(claim.Started), worker, job.ID).Row().Scan(&claim.Attempt)
		})
	}
	if err != nil {
		return nil, nil, fmt.Errorf("claim job %d: %w", job.ID, err)
	}
	claim.ctx, claim.stop = context.WithCancel(ctx)
	claim.Progress = contest.NewProgress(rules.Kit.Limits.Log, func() { q.options.Progressed(job.SubmissionID) })
	q.update(func() {
		line := q.lineOf(job)
		i := slices.Index(*line, job)
		*line = slices.Delete(*line, i, i+1)
		q.running = append(q.running, claim)
		if job.Lane == 0 {
			q.serving = max(q.serving, job.Turn)
		}
	}, job.SubmissionID)
	return claim, upload, nil
}

func (q *Queue) next(offer Offer) (*Job, *contest.Contest) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.pauses[""] != "" {
		return nil, nil
	}
	for _, line := range [][]*Job{q.waiting, q.background} {
		for _, job := range line {
			if q.pauses[job.Contest] != "" {
				continue
			}
			if rules := offer(job); rules != nil {
				return job, rules
			}
		}
	}
	return nil, nil
}
