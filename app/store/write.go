package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
	"gorm.io/gorm"
)

type write struct {
	change func(tx *gorm.DB) error
	done   bool
	err    error
}

var errAbandoned = errors.New("the transaction was abandoned")

// Write makes a change atomically and returns when it is on disk. Changes that
// arrive while another is being synced share the next transaction, so a hall
// that uploads at once costs a few syncs. Each still succeeds or fails alone.
// The change must not wait for anything but the database.
func (s *Store) Write(change func(tx *gorm.DB) error) error {
	own := &write{change: change, err: errAbandoned}
	s.mu.Lock()
	s.pending = append(s.pending, own)
	s.mu.Unlock()

	s.writing.Lock()
	defer s.writing.Unlock()
	if !own.done {
		s.mu.Lock()
		batch := s.pending
		s.pending = nil
		s.mu.Unlock()
		s.commit(batch)
	}
	return own.err
}

func (s *Store) commit(batch []*write) {
	for _, w := range batch {
		w.done = true
	}
	errs := make([]error, len(batch))
	failure := s.writer.Transaction(func(tx *gorm.DB) error {
		if len(batch) == 1 {
			return batch[0].change(tx)
		}
		for i, w := range batch {
			if err := tx.Exec("SAVEPOINT change").Error; err != nil {
				return err
			}
			// If there is nothing to go back to, SQLite has ended the whole transaction.
			if errs[i] = w.change(tx); errs[i] != nil && tx.Exec("ROLLBACK TO change").Error != nil {
				return errs[i]
			}
			if err := tx.Exec("RELEASE change").Error; err != nil {
				return err
			}
		}
		return nil
	})
	for i, w := range batch {
		if w.err = errs[i]; w.err == nil {
			w.err = failure
		}
	}
}

// IsFull reports whether a write failed for lack of room on the disk.
func IsFull(err error) bool {
	var cause sqlite3.Error
	return errors.As(err, &cause) && (cause.Code == sqlite3.ErrFull || cause.Code == sqlite3.ErrIoErr)
}
