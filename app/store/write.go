package store

import (
	"errors"
	"log/slog"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"
	"gorm.io/gorm"

	"flavium/app/contest"
)

type write struct {
	change func(tx *gorm.DB) error
	size   contest.Bytes // about how much it adds
	leaves contest.Bytes // the room that it must leave; with 0 it may use up the reserve
	done   bool
	err    error
}

var errAbandoned = errors.New("the transaction was abandoned")

const (
	// longestLog is the size of the write-ahead log from which a write ends with a checkpoint.
	longestLog = 2 * contest.MiB
	// stepsTime is how long one transaction of [Store.WriteInSteps] goes on.
	stepsTime = 20 * time.Millisecond
)

// Write makes a change atomically and returns when it is on disk. Changes that
// arrive while another is being synced share the next transaction, so a hall
// that uploads at once costs a few syncs. Each still succeeds or fails alone.
// The change must not wait for anything but the database. It may use the
// reserve, so it must not be something that visitors can add without end.
func (s *Store) Write(change func(tx *gorm.DB) error) error { return s.write(&write{change: change}) }

// WriteResult is [Store.Write] for a job's result of about a size. It gets half of the
// reserve: a queue that has filled the disk can then be worked off, which erases its uploads.
func (s *Store) WriteResult(size contest.Bytes, change func(tx *gorm.DB) error) error {
	return s.write(&write{change: change, size: size, leaves: reserve / 2})
}

// writeForVisitor is [Store.Write] for a change that gets none of the reserve.
func (s *Store) writeForVisitor(size contest.Bytes, change func(tx *gorm.DB) error) error {
	return s.write(&write{change: change, size: size, leaves: reserve})
}

// WriteInSteps calls step for 0 to n-1 in as many short transactions as it takes, so
// that other writes get in between. It returns how many steps are on disk.
func (s *Store) WriteInSteps(n int, step func(tx *gorm.DB, i int) error) (done int, err error) {
	for done < n {
		next := done
		err := s.Write(func(tx *gorm.DB) error {
			start, logSize := time.Now(), s.disk.logSize()
			for {
				if err := step(tx, next); err != nil {
					return err
				}
				// The log grows once the changed pages no longer fit SQLite's cache of 2 MB.
				if next++; next == n || time.Since(start) > stepsTime || s.disk.logSize() > logSize {
					return nil
				}
			}
		})
		if err != nil {
			return done, err
		}
		done = next
	}
	return done, nil
}

func (s *Store) write(own *write) error {
	own.err = errAbandoned
	s.mu.Lock()
	s.pending = append(s.pending, own)
	s.mu.Unlock()

	s.writing.Lock()
	defer s.writing.Unlock()
	if own.done {
		return own.err
	}
	s.mu.Lock()
	batch := s.pending
	s.pending = nil
	s.mu.Unlock()
	s.commit(s.admit(batch))
	s.wakeHousekeeping()
	if s.disk.logSize() > longestLog && time.Since(s.blockedAt) > housekeepingDelay {
		if _, err := s.checkpointLocked(); err != nil {
			slog.Warn("the database's log could not be emptied; trying again", "error", err)
		}
	}
	return own.err
}

// admit refuses the writes that there is no room for, and frees as much of the reserve as the others need.
func (s *Store) admit(batch []*write) (admitted []*write) {
	room, needed := s.disk.room(), contest.Bytes(0)
	for _, w := range batch {
		w.done = true
		twice := 2 * w.size // once in the log, and once in the file
		if w.leaves > 0 && room-needed-twice < w.leaves {
			w.err = syscall.ENOSPC
		} else {
			admitted, needed = append(admitted, w), needed+twice
		}
	}
	s.disk.leaveFree(needed)
	return admitted
}

func (s *Store) commit(batch []*write) {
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
	return errors.Is(err, syscall.ENOSPC) || errors.As(err, &cause) && (cause.Code == sqlite3.ErrFull || cause.Code == sqlite3.ErrIoErr)
}
