package store

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
)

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
type expiry struct {
	Now, Retry, Retention Instant
	Submissions           []int64
}

func expiryAt(now time.Time, submissions ...int64) expiry {
	return expiry{At(now), At(now.Add(-contest.RetryWindow)), At(now.Add(-contest.Retention)), submissions}
}

const eraseUploads = "DELETE FROM uploads WHERE submission_id IN @Submissions AND " + expiredUpload

// EraseUpload erases a submission's upload unless there is a reason to keep it.
// Call [Store.Erased] after the commit.
func EraseUpload(tx *gorm.DB, submission int64, now time.Time) error {
	return tx.Exec(eraseUploads, expiryAt(now, submission)).Error
}

// Expire erases the uploads, logs, secret ids and ticket codes whose time is up,
// and reports whether there were any. Results stay.
func (s *Store) Expire(now time.Time) (erased bool, err error) {
	const (
		ofContests = "SELECT s.id FROM contests c CROSS JOIN submissions s ON s.contest = c.id "
		theirJobs  = "(SELECT id FROM jobs WHERE submission_id IN @Submissions)"
	)
	run := func(args expiry, statements ...string) {
		err = errors.Join(err, s.Write(func(tx *gorm.DB) error {
			for _, statement := range statements {
				done := tx.Exec(statement, args)
				if erased = erased || done.RowsAffected > 0; done.Error != nil {
					return done.Error
				}
			}
			return nil
		}))
	}
	// Overwriting a whole course takes long, and other contests' uploads must get in between.
	inBatches := func(due string, statements ...string) {
		var submissions []int64
		err = errors.Join(err, s.reader.Raw(ofContests+due+" ORDER BY +s.id", expiryAt(now)).Scan(&submissions).Error)
		for batch := range slices.Chunk(submissions, 250) {
			if err == nil {
				run(expiryAt(now, batch...), statements...)
			}
		}
	}
	inBatches("WHERE s.secret IS NOT NULL AND s.uploaded_at <= iif(c.purges_at BETWEEN 1 AND @Now, 1 << 62, @Retention)",
		"DELETE FROM logs WHERE job_id IN "+theirJobs,
		// Messages can quote a program's output.
		"UPDATE jobs SET message = '{}', cause = '' WHERE id IN "+theirJobs,
		`UPDATE reports SET instances = (SELECT json_group_array(json_remove(value, '$.message')) FROM json_each(instances))
			WHERE job_id IN `+theirJobs+` AND instr(instances, '"message"')`,
		"UPDATE submissions SET secret = NULL WHERE id IN @Submissions",
		eraseUploads)
	inBatches("CROSS JOIN uploads ON uploads.submission_id = s.id WHERE c.keep_uploads_until <= @Now AND "+expiredUpload, eraseUploads)
	run(expiryAt(now),
		`UPDATE tickets SET code_hash = NULL WHERE code_hash IS NOT NULL
			AND contest IN (SELECT id FROM contests WHERE purges_at BETWEEN 1 AND @Now)`,
		"DELETE FROM ticket_uses WHERE used_at < @Retry",
		"DELETE FROM credentials WHERE expires_at BETWEEN 1 AND @Now")
	if erased {
		s.Erased()
	}
	return erased, err
}
