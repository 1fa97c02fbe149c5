package queue

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"flavium/app/store"
)

// Cancel ends the chosen unfinished jobs without a result, stopping those that
// run, and returns how many there were. After an error, the rest are as they were.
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
	done, err := q.store.WriteInSteps(len(jobs), func(tx *gorm.DB, i int) error {
		if running := i - (len(jobs) - len(claims)); running >= 0 {
			logs, err := q.logsToStore(claims[running])
			if err := errors.Join(err, q.storeLogs(tx, claims[running], logs)); err != nil {
				return err
			}
		}
		err := tx.Exec("UPDATE jobs SET state = 'cancelled', turn = 0, finished_at = ? WHERE id = ? AND "+unfinished,
			store.At(now), jobs[i].ID).Error
		return errors.Join(err, store.Tidy(tx, jobs[i].SubmissionID, now))
	})
	gone := map[*Job]bool{}
	var submissions []int64
	for _, job := range jobs[:done] {
		gone[job], submissions = true, append(submissions, job.SubmissionID)
	}
	q.options.Ended(jobs[:done]...)
	q.update(func() { q.drop(func(j *Job) bool { return gone[j] }) }, submissions...)
	return done, err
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
	q.update(func() { q.drop(func(j *Job) bool { return j.SubmissionID == submission }) }, submission)
	return nil
}
