package queue

import (
	"maps"
	"slices"

	"gorm.io/gorm"

	"flavium/app/store"
)

// Pause holds back a contest's waiting jobs, or all if the id is empty, until
// Resume. A running job runs on. The reason is for staff and must not be empty.
func (q *Queue) Pause(contestID, reason string) error {
	q.transition.Lock()
	defer q.transition.Unlock()
	return q.setPause(contestID, reason)
}

// Resume undoes Pause.
func (q *Queue) Resume(contestID string) error { return q.Pause(contestID, "") }

func (q *Queue) setPause(contestID, reason string) error {
	err := q.store.Write(func(tx *gorm.DB) error {
		if err := tx.Where("contest = ?", contestID).Delete(&store.Pause{}).Error; err != nil || reason == "" {
			return err
		}
		return tx.Create(&store.Pause{Contest: contestID, Reason: reason}).Error
	})
	if err != nil {
		return err
	}
	delete(q.errorsInRow, contestID)
	q.update(func() {
		q.pauses = maps.Clone(q.pauses)
		if q.pauses[contestID] = reason; reason == "" {
			delete(q.pauses, contestID)
		}
	})
	return nil
}

// MoveToFront lets a waiting submission run next, and reports whether it was waiting.
func (q *Queue) MoveToFront(submission int64) (bool, error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	isIt := func(j *Job) bool { return j.SubmissionID == submission }
	q.mu.Lock()
	i := slices.IndexFunc(q.waiting, isIt)
	if i < 0 {
		q.mu.Unlock()
		return false, nil
	}
	moved := *q.waiting[i]
	moved.Lane = q.waiting[0].Lane - 1
	q.mu.Unlock()

	err := q.store.Write(func(tx *gorm.DB) error {
		return tx.Model(&store.Job{}).Where("id = ?", moved.ID).Update("lane", moved.Lane).Error
	})
	if err != nil {
		return false, err
	}
	q.update(func() {
		q.waiting = slices.DeleteFunc(q.waiting, isIt)
		q.insert(&moved)
	}, submission)
	return true, nil
}

// Retry queues submissions again that ended in a system error or were
// cancelled, if their uploads are still there. It returns those that it queued.
func (q *Queue) Retry(submissions ...int64) ([]int64, error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	q.mu.Lock()
	turn := q.serving + 1
	q.mu.Unlock()
	var jobs []*Job
	var retried []int64
	err := q.store.Write(func(tx *gorm.DB) error {
		for _, submission := range submissions {
			// A new row starts with no result, log or interruptions.
			ended := tx.Exec(`DELETE FROM jobs WHERE submission_id = ? AND purpose = 'judge'
				AND (state = 'cancelled' OR verdict = 'system-error')
				AND EXISTS (SELECT 1 FROM uploads u WHERE u.submission_id = jobs.submission_id)`, submission)
			if ended.Error != nil {
				return ended.Error
			}
			if ended.RowsAffected == 0 {
				continue
			}
			err := tx.Exec(`INSERT INTO jobs (submission_id, purpose, state, turn, queued_at) VALUES (?, 'judge', 'waiting', ?, ?)`,
				submission, turn, store.At(q.options.Now())).Error
			if err != nil {
				return err
			}
			job, err := waitingJobs(tx.Where("j.submission_id = ? AND j.purpose = 'judge'", submission))
			if err != nil {
				return err
			}
			jobs, retried = append(jobs, job...), append(retried, submission)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	q.update(func() { q.insert(jobs...) }, retried...)
	return retried, nil
}
