package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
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

// expiredUpload is the one rule for when an upload goes. It stays while its
// submission has no result, while the contest keeps uploads, and for a week
// after a system error. The purge ends all three.
const expiredUpload = `EXISTS (
	SELECT 1 FROM submissions s
	JOIN contests c ON c.id = s.contest
	JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge'
	WHERE s.id = uploads.submission_id AND (
		s.secret IS NULL OR
		j.state IN ('finished', 'cancelled') AND c.keep_uploads_until <= @Now
			AND NOT (j.verdict = 'system-error' AND s.uploaded_at > @Retry)))`

// expiry holds the named arguments of the statements in this file.
type expiry struct{ Now, Retry, Retention Instant }

func expiryAt(now time.Time) expiry {
	return expiry{Now: At(now), Retry: At(now.Add(-contest.RetryWindow)), Retention: At(now.Add(-contest.Retention))}
}

// EraseUpload erases a submission's upload unless there is a reason to keep it.
// Call [Store.Erased] after the commit.
func EraseUpload(tx *gorm.DB, submission int64, now time.Time) error {
	return tx.Exec("DELETE FROM uploads WHERE submission_id = ? AND "+expiredUpload, submission, expiryAt(now)).Error
}

// Expire erases the uploads, logs, secret ids and ticket codes whose time is up,
// and reports whether there were any. Results stay.
func (s *Store) Expire(now time.Time) (bool, error) {
	const (
		limit = `CASE WHEN purges_at BETWEEN 1 AND @Now THEN 1 << 62 ELSE @Retention END`
		due   = `SELECT s.id FROM contests c CROSS JOIN submissions s
			WHERE s.contest = c.id AND s.secret IS NOT NULL AND s.uploaded_at <= ` + limit
		dueJobs = `SELECT id FROM jobs WHERE submission_id IN (` + due + `)`
	)
	statements := []string{
		`DELETE FROM logs WHERE job_id IN (` + dueJobs + `)`,
		// Messages can quote a program's output.
		`UPDATE jobs SET message = '{}', cause = '' WHERE id IN (` + dueJobs + `)`,
		`UPDATE reports SET instances = (SELECT json_group_array(json_remove(value, '$.message')) FROM json_each(instances))
			WHERE instances IS NOT NULL AND job_id IN (` + dueJobs + `)`,
		`UPDATE submissions SET secret = NULL WHERE id IN (` + due + `)`,
		`DELETE FROM uploads WHERE ` + expiredUpload,
		`UPDATE tickets SET code_hash = NULL WHERE code_hash IS NOT NULL
			AND contest IN (SELECT id FROM contests WHERE purges_at BETWEEN 1 AND @Now)`,
		`DELETE FROM ticket_uses WHERE used_at < @Retry`,
		`DELETE FROM credentials WHERE expires_at BETWEEN 1 AND @Now`,
	}
	var rows int64
	err := s.Write(func(tx *gorm.DB) error {
		for _, statement := range statements {
			done := tx.Exec(statement, expiryAt(now))
			if done.Error != nil {
				return done.Error
			}
			rows += done.RowsAffected
		}
		return nil
	})
	if rows > 0 {
		s.Erased()
	}
	return rows > 0, err
}
