package store

import (
	"database/sql"
	"errors"
	"math/rand/v2"
	"slices"

	"gorm.io/gorm"

	"flavium/app/contest"
)

const (
	uploadPiece = 32 << 10
	// uploadStep is how much of an upload one transaction takes.
	uploadStep = 1 << 20
)

// newBlob returns an id that needs no counter: among 63 random bits, no two meet.
func newBlob() int64 { return rand.Int64() }

func addPiece(tx *gorm.DB, blob, endsAt int64, data []byte) error {
	return tx.Exec("INSERT INTO pieces (blob, ends_at, data) VALUES (?, ?, ?)", blob, endsAt, data).Error
}

// WriteUpload stores an upload together with the submission that create adds, or neither.
// A large one takes many transactions, so that other uploads get in between.
func (s *Store) WriteUpload(content []byte, create func(tx *gorm.DB) (submission int64, err error)) (err error) {
	blob, written := newBlob(), 0
	defer func() {
		if err != nil && written > 0 {
			err = errors.Join(err, s.Write(func(tx *gorm.DB) error { return tx.Exec("UPDATE trash SET arriving = 0 WHERE blob = ?", blob).Error }))
		}
	}()
	for ; len(content)-written > uploadStep; written += uploadStep {
		err := s.writeForVisitor(uploadStep, func(tx *gorm.DB) error {
			return errors.Join(tx.Exec("INSERT OR IGNORE INTO trash (blob, arriving) VALUES (?, 1)", blob).Error,
				addUploadPieces(tx, blob, content[:written+uploadStep], written))
		})
		if err != nil {
			return err
		}
	}
	return s.writeForVisitor(contest.Bytes(len(content)-written), func(tx *gorm.DB) error {
		submission, err := create(tx)
		if err == nil && written > 0 {
			err = tx.Exec("DELETE FROM trash WHERE blob = ?", blob).Error
		}
		if err != nil {
			return err
		}
		return finishUpload(tx, submission, blob, content, written)
	})
}

// AddUpload stores a submission's upload in one transaction.
func AddUpload(tx *gorm.DB, submission int64, content []byte) error {
	return finishUpload(tx, submission, newBlob(), content, 0)
}

func finishUpload(tx *gorm.DB, submission, blob int64, content []byte, written int) error {
	return errors.Join(addUploadPieces(tx, blob, content, written),
		tx.Exec("INSERT INTO uploads (submission_id, blob, size) VALUES (?, ?, ?)", submission, blob, len(content)).Error)
}

func addUploadPieces(tx *gorm.DB, blob int64, content []byte, from int) error {
	for piece := range slices.Chunk(content[from:], uploadPiece) {
		from += len(piece)
		if err := addPiece(tx, blob, int64(from), piece); err != nil {
			return err
		}
	}
	return nil
}

// Upload returns a submission's bytes, or ErrNotFound once they are erased.
func (s *Store) Upload(submission int64) (content []byte, err error) {
	rows, err := s.reader.Raw(`SELECT u.size, p.data FROM uploads u LEFT JOIN pieces p ON p.blob = u.blob
		WHERE u.submission_id = ? ORDER BY p.ends_at`, submission).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var size int
		var piece sql.RawBytes
		if err := rows.Scan(&size, &piece); err != nil {
			return nil, err
		}
		if content == nil {
			content = make([]byte, 0, size)
		}
		content = append(content, piece...)
	}
	if err = rows.Err(); err == nil && content == nil {
		err = ErrNotFound
	}
	return content, err
}
