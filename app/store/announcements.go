package store

import "gorm.io/gorm"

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
