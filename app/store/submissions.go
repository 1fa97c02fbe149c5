package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
	"gorm.io/gorm"

	"flavium/app/contest"
)

// Judged is a submission with the job whose outcome counts for it.
type Judged struct {
	Submission `gorm:"embedded"`
	JobID      int64
	State      contest.State
	Attempt    int
	StartedAt  Instant
	FinishedAt Instant
	Worker     string
	Outcome    `gorm:"embedded"`
	HasUpload  bool
}

// judged walks submissions first, which CROSS JOIN insists on, so that a page of them needs no sorting.
func (s *Store) judged() *gorm.DB {
	return s.reader.Table("submissions s").
		Joins("CROSS JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge'").
		Select(`s.*, j.id AS job_id, j.state, j.attempt, j.started_at, j.finished_at, j.worker,
			j.revision, j.kept_for, j.verdict, j.message, j.cause, j.score, j.accepted, j.time,
			j.runs, j.fastest, j.slowest, j.cpu, j.memory, j.metrics, j.disturbed,
			EXISTS (SELECT 1 FROM uploads WHERE submission_id = s.id) AS has_upload`)
}

// Submission returns the submission with a row id.
func (s *Store) Submission(id int64) (found Judged, err error) {
	err = s.judged().Where("s.id = ?", id).Take(&found).Error
	return found, err
}

// SubmissionBySecret returns the submission behind a secret link.
func (s *Store) SubmissionBySecret(secret string) (found Judged, err error) {
	err = s.judged().Where("s.secret = ?", secret).Take(&found).Error
	return found, err
}

// Owned returns a contest's submissions that have one of the secrets or the ticket, newest first.
func (s *Store) Owned(contestID string, secrets []string, ticket int64) (found []Judged, err error) {
	// The plus keeps SQLite from walking the whole contest for the sake of the order.
	err = s.judged().Where("+s.contest = ? AND +s.secret IS NOT NULL AND (s.secret IN "+Listed+" OR s.ticket_id = ?)", contestID, List(secrets), ticket).
		Order("+s.id DESC").Find(&found).Error
	return found, err
}

// IsTaken reports whether a write failed because a value that must be unique is in use.
func IsTaken(err error) bool {
	cause, ok := errors.AsType[sqlite3.Error](err)
	return ok && cause.ExtendedCode == sqlite3.ErrConstraintUnique
}

// Baselines returns the submissions that stand for a contest's baselines.
func (s *Store) Baselines(contestID string) (found []Judged, err error) {
	err = s.judged().Where("s.id IN (SELECT id FROM submissions INDEXED BY submissions_of_baselines WHERE contest = ? AND baseline <> '')", contestID).Find(&found).Error
	return found, err
}

// Instances returns what a job found on each instance, if it has finished.
func (s *Store) Instances(job int64) ([]contest.InstanceResult, error) {
	var report Report
	err := s.reader.Where("job_id = ?", job).Find(&report).Error
	return report.Instances, err
}

// OtherJobs returns a submission's finished rejudge and runs in a final.
func (s *Store) OtherJobs(submission int64) (found []Job, err error) {
	err = s.reader.Where("submission_id = ? AND purpose <> 'judge' AND state = 'finished'", submission).Order("id").Find(&found).Error
	return found, err
}

// FreePseudonym draws pseudonyms until one is new to the contest.
func FreePseudonym(tx *gorm.DB, contestID string) (string, error) {
	for collisions := range 1000 {
		name := contest.Pseudonym(collisions)
		var taken bool
		err := tx.Raw(`SELECT EXISTS (SELECT 1 FROM submissions WHERE contest = ? AND pseudonym = ?)
			OR EXISTS (SELECT 1 FROM tickets WHERE contest = ? AND pseudonym = ?)`,
			contestID, name, contestID, name).Row().Scan(&taken)
		if err != nil || !taken {
			return name, err
		}
	}
	return "", errors.New("the source of random numbers repeats itself")
}
