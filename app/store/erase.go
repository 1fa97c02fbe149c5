package store

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

// scrubDelay lets one checkpoint serve several erasures.
const scrubDelay = time.Second

// Erased says that something private was deleted. The old bytes are still in
// the write-ahead log, which is now emptied as soon as no reader is in the way.
func (s *Store) Erased() {
	select {
	case s.erased <- struct{}{}:
	default:
	}
}

func (s *Store) scrub(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.erased:
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(scrubDelay):
		}
		emptied, err := s.checkpoint()
		if err != nil {
			slog.Warn("erased data is still in the database's log; trying again", "error", err)
		}
		if !emptied {
			s.Erased()
		}
	}
}

// checkpoint waits only briefly for readers, because uploads wait for it.
func (s *Store) checkpoint() (emptied bool, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.writer.Exec("PRAGMA busy_timeout = 100").Error; err != nil {
		return false, err
	}
	var busy, frames, moved int
	err = s.writer.Raw("PRAGMA wal_checkpoint(TRUNCATE)").Row().Scan(&busy, &frames, &moved)
	return err == nil && busy == 0, errors.Join(err, s.writer.Exec("PRAGMA busy_timeout = 5000").Error)
}
