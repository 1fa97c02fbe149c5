package store

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"gorm.io/gorm"
)

// Housekeeping follows every write. It erases the trash, moves the write-ahead
// log into the file, and wipes the pages that changed. At the start it also wipes
// all other pages, for whatever a crash or an earlier version left in them.
// It works in short rounds, and a round that fails is tried again.

const (
	// housekeepingDelay lets one round serve many writes.
	housekeepingDelay = time.Second
	// closingTime is how long a server that stops goes on erasing. The next one does the rest.
	closingTime = 3 * time.Second

	piecesARound = 128
	pagesARound  = 512
)

func (s *Store) startHousekeeping() error {
	// The server that was writing these is gone.
	if err := s.Write(func(tx *gorm.DB) error { return tx.Exec("UPDATE trash SET arriving = 0 WHERE arriving").Error }); err != nil {
		return err
	}
	unswept, err := s.file.pages()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	var housekeeper sync.WaitGroup
	housekeeper.Go(func() { s.keepHouse(ctx, unswept) })
	s.stopHousekeeping = func() {
		stop()
		housekeeper.Wait()
	}
	return nil
}

func (s *Store) wakeHousekeeping() {
	select {
	case s.written <- struct{}{}:
	default:
	}
}

func (s *Store) keepHouse(ctx context.Context, unswept uint32) {
	for failures := 0; ; {
		select {
		case <-ctx.Done():
		case <-s.written:
		}
		select {
		case <-ctx.Done():
		case <-time.After(housekeepingDelay):
		}
		done, err := s.clean(ctx, &unswept)
		if !done {
			s.wakeHousekeeping()
		}
		if err != nil {
			if failures%60 == 0 {
				slog.Warn("erased data is still in the database's files; trying again", "error", err)
			}
			failures++
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// clean makes rounds until nothing is left to do, or a reader is in the way. Unswept counts the pages down.
func (s *Store) clean(ctx context.Context, unswept *uint32) (done bool, err error) {
	closing := time.Duration(0)
	for closing < closingTime {
		start := time.Now()
		s.writing.Lock()
		for ; *unswept > 0 && len(s.file.unwiped) < pagesARound; *unswept-- {
			s.file.unwiped[*unswept] = struct{}{}
		}
		s.writing.Unlock()
		more, trashErr := s.emptyTrash()
		wiped, err := s.checkpoint()
		if err = errors.Join(trashErr, err); err != nil || !wiped {
			return false, err
		}
		if !more && *unswept == 0 {
			return true, nil
		}
		select {
		case <-ctx.Done():
			closing += time.Since(start)
		case <-time.After(time.Since(start)): // half of the time is for uploads alone
		}
	}
	return false, nil
}

// emptyTrash erases some trash, and reports whether there may be more. The newest goes
// first, so that an upload which has just been judged does not wait behind a purge.
func (s *Store) emptyTrash() (more bool, err error) {
	var due []struct{ Blob, Piece int64 } // a blob with no piece left has the piece 0
	err = s.reader.Raw(`SELECT t.blob, ifnull(p.rowid, 0) AS piece FROM trash t LEFT JOIN pieces p ON p.blob = t.blob
		WHERE NOT t.arriving ORDER BY t.rowid DESC LIMIT ?`, piecesARound).Scan(&due).Error
	if err != nil {
		return false, err
	}
	_, err = s.WriteInSteps(len(due), func(tx *gorm.DB, i int) error {
		return errors.Join(tx.Exec("DELETE FROM pieces WHERE rowid = ?", due[i].Piece).Error,
			tx.Exec("DELETE FROM trash WHERE blob = ? AND NOT EXISTS (SELECT 1 FROM pieces WHERE blob = trash.blob)", due[i].Blob).Error)
	})
	return len(due) == piecesARound, err
}

// checkpoint empties the log and wipes the file. It gives up soon if a reader is in the way, because uploads wait for it.
func (s *Store) checkpoint() (wiped bool, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.checkpointLocked()
}

func (s *Store) checkpointLocked() (wiped bool, err error) {
	defer func() {
		if !wiped {
			s.blockedAt = time.Now()
		}
	}()
	s.disk.leaveFree(s.disk.logSize())
	defer s.disk.leaveFree(0)
	if err := errors.Join(s.file.noteLog(), s.writer.Exec("PRAGMA busy_timeout = 50").Error); err != nil {
		return false, err
	}
	var busy, frames, moved int
	err = s.writer.Raw("PRAGMA wal_checkpoint(TRUNCATE)").Row().Scan(&busy, &frames, &moved)
	if err = errors.Join(err, s.writer.Exec("PRAGMA busy_timeout = 5000").Error); err != nil || busy != 0 {
		return false, err
	}
	// With the write lock and an empty log, no other process can write to the file either.
	err = s.writer.Transaction(func(*gorm.DB) error {
		if wiped = s.disk.logSize() == 0; !wiped {
			return nil
		}
		return s.file.wipe()
	})
	// The writer's cache still has the pages as they were, and would write them back.
	err = errors.Join(err, s.writer.Exec("PRAGMA shrink_memory").Error)
	return wiped && err == nil, err
}
