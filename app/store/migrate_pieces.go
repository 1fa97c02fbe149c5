package store

import (
	"context"
	"errors"
	"log/slog"

	"gorm.io/gorm"
)

// splitWholeRows ends the migration to pieces. It takes many transactions, and each
// reuses the room of the rows that it moves, so it needs no second copy of them.
// If it is cut short, the next start goes on from there.
func (s *Store) splitWholeRows(ctx context.Context) error {
	for _, old := range []struct {
		table string
		split func(tx *gorm.DB, id int64) error
	}{{"whole_uploads", splitUpload}, {"whole_logs", splitLogs}} {
		var there bool
		if err := s.reader.Raw("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)", old.table).Row().Scan(&there); err != nil {
			return err
		}
		if !there {
			continue
		}
		var ids []int64
		if err := s.reader.Raw("SELECT rowid FROM " + old.table).Scan(&ids).Error; err != nil {
			return err
		}
		if len(ids) > 0 {
			slog.Info("upgrading the database, which may take a minute for each gigabyte", "table", old.table, "rows", len(ids))
		}
		if _, err := s.WriteInSteps(len(ids), func(tx *gorm.DB, i int) error { return errors.Join(ctx.Err(), old.split(tx, ids[i])) }); err != nil {
			return err
		}
		if err := s.Write(func(tx *gorm.DB) error { return tx.Exec("DROP TABLE " + old.table).Error }); err != nil {
			return err
		}
	}
	return nil
}

func splitUpload(tx *gorm.DB, submission int64) error {
	var content []byte
	if err := tx.Raw("SELECT content FROM whole_uploads WHERE submission_id = ?", submission).Row().Scan(&content); err != nil {
		return err
	}
	return errors.Join(tx.Exec("DELETE FROM whole_uploads WHERE submission_id = ?", submission).Error, AddUpload(tx, submission, content))
}

func splitLogs(tx *gorm.DB, job int64) error {
	var student, staff []byte
	if err := tx.Raw("SELECT student, staff FROM whole_logs WHERE job_id = ?", job).Row().Scan(&student, &staff); err != nil {
		return err
	}
	var logs Logs
	var studentErr, staffErr error
	logs.Student, studentErr = decodeChunks(student)
	logs.Staff, staffErr = decodeChunks(staff)
	if err := errors.Join(studentErr, staffErr, tx.Exec("DELETE FROM whole_logs WHERE job_id = ?", job).Error); err != nil {
		return err
	}
	_, err := AddLogs(tx, job, logs)
	return err
}
