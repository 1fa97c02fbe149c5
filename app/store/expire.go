package store

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
)

// expiredUpload is the one rule for when an upload goes. It stays while its
// submission has no result, while the contest keeps uploads as it said it would, and for a week
// after a system error. The purge ends all three.
const expiredUpload = `EXISTS (
	SELECT 1 FROM submissions s
	JOIN contests c ON c.id = s.contest
	JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge'
	WHERE s.id = uploads.submission_id AND (
		s.secret IS NULL OR
		j.state IN ('finished', 'cancelled') AND (c.keep_uploads_until <= @Now OR s.erase_upload)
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

const theirJobs = "(SELECT id FROM jobs WHERE submission_id IN @Submissions)"

// eraseOutput erases logs, and messages, which can quote them.
var eraseOutput = []string{
	"DELETE FROM logs WHERE job_id IN " + theirJobs,
	"UPDATE jobs SET message = '{}', cause = '' WHERE id IN " + theirJobs,
	`UPDATE reports SET instances = (SELECT json_group_array(json_remove(value, '$.message')) FROM json_each(instances))
		WHERE job_id IN ` + theirJobs + ` AND instr(instances, '"message"')`,
}

// Tidy erases what a submission's job, now that it has ended, may not leave:
// the upload unless there is a reason to keep it, and all output if the
// submission was purged meanwhile. Call [Store.Erased] after the commit.
func Tidy(tx *gorm.DB, submission int64, now time.Time) error {
	var purged bool
	err := tx.Raw("SELECT secret IS NULL FROM submissions WHERE id = ?", submission).Scan(&purged).Error
	statements := []string{eraseUploads}
	if purged {
		statements = append(statements, eraseOutput...)
	}
	for _, statement := range statements {
		err = errors.Join(err, tx.Exec(statement, expiryAt(now, submission)).Error)
	}
	return err
}

// rewrite builds the file afresh, which leaves no stray copy of a short row that was erased.
func (s *Store) rewrite() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.writer.Exec("VACUUM").Error
}

// Expire erases the uploads, logs, secret ids and ticket codes whose time is up,
// and reports whether there were any. Results stay.
func (s *Store) Expire(now time.Time) (erased bool, err error) {
	const ofContests = "SELECT s.id FROM contests c CROSS JOIN submissions s ON s.contest = c.id "
	var purging bool
	err = s.reader.Raw("SELECT EXISTS ("+ofContests+"WHERE s.secret IS NOT NULL AND c.purges_at BETWEEN 1 AND @Now)", expiryAt(now)).Scan(&purging).Error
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
		append([]string{"UPDATE submissions SET secret = NULL WHERE id IN @Submissions", eraseUploads}, eraseOutput...)...)
	inBatches("CROSS JOIN uploads ON uploads.submission_id = s.id WHERE (c.keep_uploads_until <= @Now OR s.erase_upload) AND "+expiredUpload, eraseUploads)
	run(expiryAt(now),
		`UPDATE tickets SET code_hash = NULL WHERE code_hash IS NOT NULL
			AND contest IN (SELECT id FROM contests WHERE purges_at BETWEEN 1 AND @Now)`,
		"DELETE FROM ticket_uses WHERE used_at < @Retry",
		"DELETE FROM credentials WHERE expires_at BETWEEN 1 AND @Now")
	if purging && err == nil {
		err = s.rewrite()
	}
	if erased {
		s.Erased()
	}
	return erased, err
}
