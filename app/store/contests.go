package store

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flavium/app/contest"
)

// Contest is what is stored about a contest, beside its configuration.
type Contest struct {
	ID               string
	OpensAt          *Instant
	FreezesAt        *Instant
	ClosesAt         *Instant
	KeepUploadsUntil Instant
	PurgesAt         Instant
}

// RegisterContests records the erasure dates of the configured contests.
func (s *Store) RegisterContests(contests []*contest.Contest) error {
	records := make([]Contest, len(contests))
	for i, c := range contests {
		records[i] = Contest{ID: c.ID, KeepUploadsUntil: At(c.KeepUploadsUntil), PurgesAt: At(c.Purges)}
	}
	return s.Write(func(tx *gorm.DB) error {
		return tx.Clauses(clause.OnConflict{
			Columns:   []clause.Column{{Name: "id"}},
			DoUpdates: clause.AssignmentColumns([]string{"keep_uploads_until", "purges_at"}),
		}).Create(&records).Error
	})
}

// Overrides returns the dates that staff have set by hand.
func (s *Store) Overrides(contestID string) (contest.Overrides, error) {
	var c Contest
	err := s.reader.Where("id = ?", contestID).Find(&c).Error
	return contest.Overrides{
		Opens:   convert(c.OpensAt, Instant.Time),
		Freezes: convert(c.FreezesAt, Instant.Time),
		Closes:  convert(c.ClosesAt, Instant.Time),
	}, err
}

// SetOverrides replaces the dates that staff have set by hand.
func (s *Store) SetOverrides(contestID string, o contest.Overrides) error {
	c := Contest{OpensAt: convert(o.Opens, At), FreezesAt: convert(o.Freezes, At), ClosesAt: convert(o.Closes, At)}
	return s.Write(func(tx *gorm.DB) error {
		return tx.Model(&c).Where("id = ?", contestID).Select("opens_at", "freezes_at", "closes_at").Updates(&c).Error
	})
}

func convert[From, To Instant | time.Time](from *From, to func(From) To) *To {
	if from == nil {
		return nil
	}
	return new(to(*from))
}

// Announcement is a message from staff to everyone who has a contest's page open.
type Announcement struct {
	ID       int64
	Contest  string // empty for all contests
	Text     string
	PostedAt Instant
}

// Announcements returns all announcements, newest first.
func (s *Store) Announcements() (found []Announcement, err error) {
	err = s.reader.Order("id DESC").Find(&found).Error
	return found, err
}

// Announce stores an announcement and fills in its id.
func (s *Store) Announce(a *Announcement) error {
	return s.Write(func(tx *gorm.DB) error { return tx.Create(a).Error })
}

// Retract deletes an announcement.
func (s *Store) Retract(id int64) error {
	return s.Write(func(tx *gorm.DB) error { return tx.Where("id = ?", id).Delete(&Announcement{}).Error })
}
