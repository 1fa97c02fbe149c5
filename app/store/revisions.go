package store

import (
	"gorm.io/gorm"
)

// outdated selects a contest's jobs that count and were judged under another revision than the given one.
const outdated = `purpose = 'judge' AND revision <> '' AND verdict <> 'system-error' AND iif(kept_for = '', revision, kept_for) <> ?
	AND submission_id IN (SELECT id FROM submissions WHERE contest = ? AND role <> 'baseline' AND NOT archived)`

// KeepOutdated lets a contest's older results stand under a revision, and returns how many there were.
func (s *Store) KeepOutdated(contestID, revision string) (int, error) {
	return s.count("UPDATE jobs SET kept_for = ? WHERE "+outdated, revision, revision, contestID)
}

// ArchiveOutdated takes a contest's older results off the leaderboard, and returns how many there were.
func (s *Store) ArchiveOutdated(contestID, revision string) (int, error) {
	return s.count("UPDATE submissions SET archived = 1 WHERE id IN (SELECT submission_id FROM jobs WHERE "+outdated+")", revision, contestID)
}

func (s *Store) count(statement string, args ...any) (rows int, err error) {
	err = s.Write(func(tx *gorm.DB) error {
		done := tx.Exec(statement, args...)
		rows = int(done.RowsAffected)
		return done.Error
	})
	return rows, err
}

// KeptUploads returns a contest's submissions whose uploads are still there, oldest first.
func (s *Store) KeptUploads(contestID string) (ids []int64, err error) {
	err = s.reader.Table("submissions s").Joins("JOIN uploads u ON u.submission_id = s.id").
		Where("s.contest = ? AND s.role <> 'baseline' AND NOT s.archived", contestID).Order("s.id").Pluck("s.id", &ids).Error
	return ids, err
}

// HasRejudge reports whether a contest has a rejudge that has been neither applied nor discarded.
func (s *Store) HasRejudge(contestID string) (has bool, err error) {
	err = s.reader.Raw(`SELECT EXISTS (SELECT 1 FROM jobs j CROSS JOIN submissions s ON s.id = j.submission_id
		WHERE j.purpose <> 'judge' AND j.purpose = 'rejudge' AND j.state <> 'cancelled' AND s.contest = ?)`, contestID).Scan(&has).Error
	return has, err
}

// Rejudged sets a submission's outcome beside that of its finished rejudge.
type Rejudged struct {
	SubmissionID int64
	Pseudonym    string
	Old          Outcome `gorm:"embedded;embeddedPrefix:old_"`
	New          Outcome `gorm:"embedded;embeddedPrefix:new_"`
}

// Rejudged counts a contest's finished rejudges and those that changed verdict
// or score, and returns some of them, the changed ones first.
func (s *Store) Rejudged(contestID string, limit int) (finished, changed int, some []Rejudged, err error) {
	const differs = "(old.verdict <> new.verdict OR old.score <> new.score)"
	pairs := func() *gorm.DB {
		return s.reader.Table("jobs new").
			Joins("CROSS JOIN submissions s ON s.id = new.submission_id").
			Joins("JOIN jobs old ON old.submission_id = s.id AND old.purpose = 'judge'").
			Where("new.purpose <> 'judge' AND new.purpose = 'rejudge' AND new.state = 'finished' AND s.contest = ?", contestID)
	}
	if err := pairs().Select("count(*), ifnull(sum("+differs+"), 0)").Row().Scan(&finished, &changed); err != nil {
		return 0, 0, nil, err
	}
	err = pairs().Select(`s.id AS submission_id, s.pseudonym,
		old.verdict AS old_verdict, old.score AS old_score, old.time AS old_time,
		new.verdict AS new_verdict, new.score AS new_score, new.time AS new_time, new.cause AS new_cause`).
		Order(differs + " DESC, s.id").Limit(limit).Scan(&some).Error
	return finished, changed, some, err
}
