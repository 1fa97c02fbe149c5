package queue

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/store"
)

// Schedule queues jobs that yield to new uploads: for each round in turn, one
// for each submission that has a result and whose upload is kept. They replace
// the ended jobs of that purpose and round. It returns how many it queued.
func (q *Queue) Schedule(purpose contest.Purpose, rounds int, submissions []int64) (int, error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	ids := store.List(submissions)
	var jobs []*Job
	err := q.store.Write(func(tx *gorm.DB) (err error) {
		var newest int64
		if err := tx.Raw("SELECT ifnull(max(id), 0) FROM jobs").Row().Scan(&newest); err != nil {
			return err
		}
		for round := range rounds {
			err := tx.Exec(`DELETE FROM jobs WHERE purpose = ? AND round = ? AND NOT `+unfinished+`
				AND submission_id IN `+store.Listed, purpose, round, ids).Error
			if err != nil {
				return err
			}
			err = tx.Exec(`INSERT OR IGNORE INTO jobs (submission_id, purpose, round, state, queued_at)
				SELECT j.submission_id, ?, ?, 'waiting', ? FROM json_each(?) chosen
				JOIN jobs j ON j.submission_id = chosen.value AND j.purpose = 'judge' AND j.state = 'finished'
				WHERE EXISTS (SELECT 1 FROM uploads u WHERE u.submission_id = j.submission_id) ORDER BY chosen.key`,
				purpose, round, store.At(q.options.Now()), ids).Error
			if err != nil {
				return err
			}
		}
		jobs, err = waitingJobs(tx.Where("j.id > ? AND j.purpose = ?", newest, purpose))
		return err
	})
	if err != nil {
		return 0, err
	}
	q.update(func() { q.insert(jobs...) })
	return len(jobs), nil
}

const ofContest = "submission_id IN (SELECT id FROM submissions WHERE contest = ?)"

// Discard deletes a contest's rejudges or final, done or not.
func (q *Queue) Discard(contestID string, purpose contest.Purpose) error {
	q.transition.Lock()
	defer q.transition.Unlock()
	if err := q.store.Write(func(tx *gorm.DB) error { return discard(tx, contestID, purpose) }); err != nil {
		return err
	}
	q.update(func() { q.drop(func(j *Job) bool { return j.Contest == contestID && j.Purpose == purpose }) })
	return nil
}

func discard(tx *gorm.DB, contestID string, purpose contest.Purpose) error {
	return tx.Where("purpose <> 'judge' AND purpose = ? AND "+ofContest, purpose, contestID).Delete(&store.Job{}).Error
}

// ApplyRejudge lets a contest's rejudge, which must have ended, replace the results
// that it repeated, and returns their submissions. A job that was cancelled or
// ended in a system error replaces nothing.
func (q *Queue) ApplyRejudge(contestID string) (applied []int64, err error) {
	q.transition.Lock()
	defer q.transition.Unlock()
	err = q.store.Write(func(tx *gorm.DB) error {
		err := tx.Raw(`DELETE FROM jobs WHERE purpose = 'judge' AND NOT `+unfinished+` AND submission_id IN (SELECT submission_id FROM jobs
			WHERE purpose = 'rejudge' AND state = 'finished' AND verdict <> 'system-error' AND `+ofContest+`) RETURNING submission_id`, contestID).Scan(&applied).Error
		return errors.Join(err,
			tx.Exec("UPDATE jobs SET purpose = 'judge' WHERE purpose = 'rejudge' AND submission_id IN "+store.Listed, store.List(applied)).Error,
			tx.Exec("UPDATE submissions SET archived = 0 WHERE id IN "+store.Listed, store.List(applied)).Error,
			discard(tx, contestID, contest.Rejudge))
	})
	if err != nil {
		return nil, err
	}
	return applied, nil
}

// Unfinished counts a contest's waiting and running jobs of a rejudge or final.
func (q *Queue) Unfinished(contestID string, purpose contest.Purpose) (n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	jobs := slices.Clip(q.background)
	for _, claim := range q.running {
		jobs = append(jobs, claim.Job)
	}
	for _, job := range jobs {
		if job.Contest == contestID && job.Purpose == purpose {
			n++
		}
	}
	return n
}
