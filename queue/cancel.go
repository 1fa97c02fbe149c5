package queue

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"flavium/app/store"
)

// Cancel ends the chosen unfinished jobs without a result, stopping those that
// run, and returns how many there were.
func (q *Queue) Cancel(chosen func(*Entry) bool) (int, error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	return q.cancel(chosen)
}

func (q *Queue) cancel(chosen func(*Entry) bool) (int, error) {
	q.mu.Lock()
	entries := slices.DeleteFunc(slices.Concat(q.waiting, q.background), func(e *Entry) bool { return !chosen(e) })
	claims := slices.DeleteFunc(slices.Clone(q.running), func(c *Claim) bool { return !chosen(c.Entry) })
	q.mu.Unlock()
	for _, claim := range claims {
		entries = append(entries, claim.Entry)
	}
	now := q.options.Now()
	gone := map[*Entry]bool{}
	var submissions []int64
	err := q.store.Write(func(tx *gorm.DB) error {
		for _, claim := range claims {
			if err := storeLogs(tx, claim); err != nil {
				return err
			}
		}
		for _, entry := range entries {
			gone[entry], submissions = true, append(submissions, entry.SubmissionID)
			err := tx.Exec("UPDATE jobs SET state = 'cancelled', turn = 0, finished_at = ? WHERE id = ? AND "+unfinished,
				store.At(now), entry.JobID).Error
			if err := errors.Join(err, store.Tidy(tx, entry.SubmissionID, now)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	q.store.Erased()
	q.update(func() { q.drop(func(e *Entry) bool { return gone[e] }) }, submissions...)
	return len(entries), nil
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
	q.update(func() { q.drop(func(e *Entry) bool { return e.SubmissionID == submission }) }, submission)
	return nil
}
