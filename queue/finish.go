package queue

import (
	"errors"
	"fmt"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/store"
)

// ErrClaimLost says that a job was cancelled, deleted or claimed again, and nothing was stored.
var ErrClaimLost = errors.New("the job is no longer this worker's")

const (
	// maxInterruptions is how often a job may take the server or a worker down with it.
	maxInterruptions = 3
	// errorsBeforePause is how many errors in a row, none of them a student's doing, pause a contest.
	errorsBeforePause = 3
	// instanceSize is about what the result of one instance takes on the disk.
	instanceSize = 128
)

// held selects a claim's job as long as the claim is the newest.
func held(tx *gorm.DB, claim *Claim) *gorm.DB {
	return tx.Model(&store.Job{}).Where("id = ? AND state = 'running' AND attempt = ?", claim.ID, claim.Attempt)
}

func guarded(update *gorm.DB) error {
	if update.Error == nil && update.RowsAffected == 0 {
		return ErrClaimLost
	}
	return update.Error
}

// Finish stores a job's result and logs, and erases the upload unless it is to
// be kept. After any error but ErrClaimLost, it can be called again.
func (q *Queue) Finish(claim *Claim, result contest.Result) error {
	q.transition.Lock()
	defer q.transition.Unlock()
	now := q.options.Now()
	job := store.Job{State: contest.Finished, FinishedAt: store.At(now), Breakdown: []byte(contest.NewBreakdown(result.Instances)), Outcome: store.Outcome{
		Revision: claim.Rules.Kit.Revision, Verdict: result.Verdict, Message: result.Message, Cause: result.Cause,
		Standing: result.Standing, Spread: result.Spread, CPU: result.CPU, Memory: result.Memory, Metrics: result.Metrics, Disturbed: result.Disturbed,
	}}
	if claim.Purpose == contest.Final {
		job.Revision = claim.Rules.Kit.FinalRevision
	}
	logs, err := q.logsToStore(claim)
	if err != nil {
		return fmt.Errorf("finish job %d: %w", claim.ID, err)
	}
	err = q.store.WriteResult(contest.Bytes(len(result.Instances))*instanceSize+logs.size, func(tx *gorm.DB) error {
		// The turn goes too: it would hint at who uploaded what.
		update := held(tx, claim).Select("state", "finished_at", "turn", "revision", "verdict", "message", "cause",
			"score", "accepted", "time", "runs", "fastest", "slowest", "cpu", "memory", "metrics", "disturbed", "breakdown").Updates(&job)
		if err := guarded(update); err != nil {
			return err
		}
		if len(result.Instances) > 0 {
			if err := tx.Create(&store.Report{JobID: claim.ID, Instances: result.Instances}).Error; err != nil {
				return err
			}
		}
		if result.Verdict == contest.SystemError {
			if err := refund(tx, claim.ID); err != nil {
				return err
			}
		}
		return errors.Join(q.storeLogs(tx, claim, logs), store.Tidy(tx, claim.SubmissionID, now))
	})
	if err != nil {
		return fmt.Errorf("finish job %d: %w", claim.ID, err)
	}
	q.options.Ended(claim.Job)
	q.update(func() {
		q.dropClaims(func(j *Job) bool { return j == claim.Job })
		// The estimate follows about the last eight jobs.
		took := max(now.Sub(claim.Started), 1)
		if usual := q.usual[claim.Contest]; usual > 0 {
			took = usual + (took-usual)/8
		}
		q.usual[claim.Contest] = took
	}, claim.SubmissionID)
	return q.countError(claim.Contest, result)
}

// refund gives a ticket back the upload that failed through no fault of its owner.
func refund(tx *gorm.DB, job int64) error {
	return tx.Exec(`DELETE FROM ticket_uses WHERE submission_id =
		(SELECT submission_id FROM jobs WHERE id = ? AND purpose = 'judge' AND verdict = 'system-error')`, job).Error
}

// countError pauses a contest that fails every upload, before it has failed them all.
func (q *Queue) countError(contestID string, result contest.Result) error {
	if !result.BeforeUpload {
		delete(q.errorsInRow, contestID)
		return nil
	}
	if q.errorsInRow[contestID]++; q.errorsInRow[contestID] < errorsBeforePause {
		return nil
	}
	return q.setPause(contestID, "Three system errors in a row. The last: "+result.Cause)
}

// Release puts a job back in its place. If its worker was lost, that counts
// against the job; if the server is being stopped, it does not.
func (q *Queue) Release(claim *Claim, workerLost bool) error {
	q.transition.Lock()
	defer q.transition.Unlock()
	var again []*Job
	err := q.store.Write(func(tx *gorm.DB) (err error) {
		if err := guarded(held(tx, claim).Update("state", contest.Waiting)); err != nil {
			return err
		}
		if workerLost {
			if err := q.interrupt(tx, claim.ID); err != nil {
				return err
			}
		}
		again, err = waitingJobs(tx.Where("j.id = ?", claim.ID))
		return err
	})
	if err != nil {
		return fmt.Errorf("release job %d: %w", claim.ID, err)
	}
	if len(again) == 0 { // it was given up
		q.options.Ended(claim.Job)
	}
	q.update(func() {
		q.dropClaims(func(j *Job) bool { return j == claim.Job })
		q.insert(again...)
	}, claim.SubmissionID)
	return nil
}

// Postpone lets a job of a final run again after all the others, in place of storing its result.
func (q *Queue) Postpone(claim *Claim) error {
	if err := q.store.Write(func(tx *gorm.DB) error { return guarded(held(tx, claim).Update("lane", claim.Lane+1)) }); err != nil {
		return fmt.Errorf("postpone job %d: %w", claim.ID, err)
	}
	return q.Release(claim, false)
}

// interrupt lets a job that was cut short wait again, or ends it if that has happened too often.
func (q *Queue) interrupt(tx *gorm.DB, job int64) error {
	err := tx.Exec("UPDATE jobs SET state = 'waiting', interruptions = interruptions + 1 WHERE id = ?", job).Error
	if err != nil {
		return err
	}
	givenUp := store.Job{State: contest.Finished, FinishedAt: store.At(q.options.Now()), Outcome: store.Outcome{
		Verdict: contest.SystemError,
		Message: contest.Say("The arena was interrupted three times while it ran this upload. Tell the staff your pseudonym, so that they can run it again."),
		Cause:   "The server or its worker stopped three times during this job.",
	}}
	err = tx.Model(&store.Job{}).Where("id = ? AND interruptions >= ?", job, maxInterruptions).
		Select("state", "finished_at", "turn", "verdict", "message", "cause").Updates(&givenUp).Error
	return errors.Join(err, refund(tx, job))
}
