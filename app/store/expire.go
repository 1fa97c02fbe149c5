package store

import (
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
	Row                   int64 // a submission's, unless the statement is about another table
}

func expiryAt(now time.Time, row int64) expiry {
	return expiry{At(now), At(now.Add(-contest.RetryWindow)), At(now.Add(-contest.Retention)), row}
}

const eraseUpload = "DELETE FROM uploads WHERE submission_id = @Row AND " + expiredUpload

const theirJobs = "(SELECT id FROM jobs WHERE submission_id = @Row)"

// eraseOutput erases logs, and messages, which can quote them.
var eraseOutput = []string{
	"DELETE FROM logs WHERE job_id IN " + theirJobs,
	"UPDATE jobs SET message = '{}', cause = '' WHERE id IN " + theirJobs,
	`UPDATE reports SET instances = (SELECT json_group_array(json_remove(value, '$.message')) FROM json_each(instances))
		WHERE job_id IN ` + theirJobs + ` AND instr(instances, '"message"')`,
}

// Tidy erases what a submission's job, now that it has ended, may not leave:
// the upload unless there is a reason to keep it, and all output if the
// submission was purged meanwhile.
func Tidy(tx *gorm.DB, submission int64, now time.Time) error {
	var purged bool
	if err := tx.Raw("SELECT secret IS NULL FROM submissions WHERE id = ?", submission).Scan(&purged).Error; err != nil {
		return err
	}
	statements := []string{eraseUpload}
	if purged {
		statements = append(statements, eraseOutput...)
	}
	return execAll(tx, statements, expiryAt(now, submission))
}

// Expire erases the uploads, logs, secret ids and ticket codes whose time is up,
// and reports whether there were any. Results stay. After an error, the next call goes on from there.
func (s *Store) Expire(now time.Time) (erased bool, err error) {
	const ofContests = "SELECT s.id FROM contests c CROSS JOIN submissions s ON s.contest = c.id "
	for _, chore := range []struct {
		due        string   // selects rows
		statements []string // are run for each of them as @Row
	}{
		{
			ofContests + "WHERE s.secret IS NOT NULL AND s.uploaded_at <= iif(c.purges_at BETWEEN 1 AND @Now, 1 << 62, @Retention)",
			append([]string{"UPDATE submissions SET secret = NULL WHERE id = @Row", eraseUpload}, eraseOutput...),
		},
		{
			ofContests + "CROSS JOIN uploads ON uploads.submission_id = s.id WHERE (c.keep_uploads_until <= @Now OR s.erase_upload) AND " + expiredUpload,
			[]string{eraseUpload},
		},
		{
			"SELECT id FROM tickets WHERE code_hash IS NOT NULL AND contest IN (SELECT id FROM contests WHERE purges_at BETWEEN 1 AND @Now)",
			[]string{"UPDATE tickets SET code_hash = NULL WHERE id = @Row"},
		},
		{"SELECT rowid FROM ticket_uses WHERE used_at < @Retry", []string{"DELETE FROM ticket_uses WHERE rowid = @Row AND used_at < @Retry"}},
		{"SELECT rowid FROM credentials WHERE expires_at BETWEEN 1 AND @Now", []string{"DELETE FROM credentials WHERE rowid = @Row AND expires_at BETWEEN 1 AND @Now"}},
	} {
		var rows []int64
		if err := s.reader.Raw(chore.due, expiryAt(now, 0)).Scan(&rows).Error; err != nil {
			return erased, err
		}
		slices.Sort(rows) // neighbours share their pages
		done, err := s.WriteInSteps(len(rows), func(tx *gorm.DB, i int) error { return execAll(tx, chore.statements, expiryAt(now, rows[i])) })
		if erased = erased || done > 0; err != nil {
			return erased, err
		}
	}
	return erased, nil
}

func execAll(tx *gorm.DB, statements []string, args expiry) error {
	for _, statement := range statements {
		if err := tx.Exec(statement, args).Error; err != nil {
			return err
		}
	}
	return nil
}
