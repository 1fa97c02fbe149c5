package store

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flavium/app/contest"
)

// Finale is where a contest's final and its reveal stand.
type Finale struct {
	Contest   string `gorm:"primaryKey"`
	Kit       string // the digest of the kit that the final began under
	Published bool   // the final's results are public

	Stage    contest.RevealStage
	Top      int
	Withheld []int64 `gorm:"serializer:json"` // the submissions whose places are still to come
	Below    int64   // the one that stood next below them
}

// Finale returns a contest's finale, which is blank before its first final or reveal.
func (s *Store) Finale(contestID string) (Finale, error) {
	found := Finale{Contest: contestID}
	err := s.reader.Where("contest = ?", contestID).Find(&found).Error
	return found, err
}

// SetFinale replaces a contest's finale.
func (s *Store) SetFinale(finale Finale) error {
	return s.Write(func(tx *gorm.DB) error { return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&finale).Error })
}

// finalJobs is spelt so that SQLite uses the index of background jobs.
func (s *Store) finalJobs(contestID string) *gorm.DB {
	return s.reader.Table("jobs j").Joins("CROSS JOIN submissions s ON s.id = j.submission_id").
		Where("j.purpose <> 'judge' AND j.purpose = 'final' AND s.contest = ?", contestID)
}

// FinalRuns returns the jobs of a contest's final, round by round.
func (s *Store) FinalRuns(contestID string) (found []Job, err error) {
	err = s.finalJobs(contestID).Select("j.*").Order("j.round, j.id").Find(&found).Error
	return found, err
}

// FinalRunning reports whether any job of a contest's final waits or runs.
func (s *Store) FinalRunning(contestID string) (running bool, err error) {
	unfinished := s.finalJobs(contestID).Select("1").Where("j.state IN ('waiting', 'running')")
	err = s.reader.Raw("SELECT EXISTS (?)", unfinished).Row().Scan(&running)
	return running, err
}

// Unfinished reports whether a job waits or runs.
func (j Job) Unfinished() bool { return j.State == contest.Waiting || j.State == contest.Running }
