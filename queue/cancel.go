package queue

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"flavium/app/store"
)

// Cancel ends the chosen unfinished jobs without a result, stopping those that
// run, and returns how many there were.
func (q *Queue) Cancel(chosen func(*Job) bool) (int, error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	return q.cancel(chosen)
}

func (q *Queue) cancel(chosen func(*Job) bool) (int, error) {
	q.mu.Lock()
	jobs := slices.DeleteFunc(slices.Concat(q.waiting, q.background), func(j *Job) bool { return !chosen(j) })
	claims := slices.DeleteFunc(slices.Clone(q.running), func(c *Claim) bool { return !chosen(c.Job) })
	q.mu.Unlock()
	for _, claim := range claims {
		jobs = append(jobs, claim.Job)
	}
	now := q.options.Now()
	gone := map[*Job]bool{}
	var submissions []int64
	err := q.store.Write(func(tx *gorm.DB) error {
		for _, claim := range claims {
			if err := storeLogs(tx, claim); err != nil {
				return err
			}
		}
		for _, job := range jobs {
			gone[job], submissions = true, append(submissions, job.SubmissionID)
			err := tx.Exec("UPDATE jobs SET state = 'cancelled', turn = 0, finished_at = ? WHERE id = ? AND "+unfinished,
				store.At(now), job.ID).Error
			if err := errors.Join(err, store.Tidy(tx, job.SubmissionID, now)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	q.store.Erased()
	q.options.Ended(jobs...)
	q.update(func() { q.drop(func(j *Job) bool { return gone[j] }) }, submissions...)
	return len(jobs), nil
}

// Delete erases a submission with all that belongs to it, and stops its job if it runs.
func (q *Queue) Delete(submission int64) error {
	q.transition.Lock()
	defer q.transition.Unlock()
	err := q.store.Write(func(tx *gorm.DB) error {
		return tx.Where("id = ?", submission).Delete(&store.Submission{}).Error
	})
	if err != nil {
		return err
	}
	q.store.Erased()
	q.update(func() { q.drop(func(j *Job) bool { return j.SubmissionID == submission }) }, submission)
	return nil
}
