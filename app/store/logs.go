package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/gob"
	"errors"

	"gorm.io/gorm"

	"flavium/app/contest"
)

// Logs holds what a job printed.
type Logs struct {
	Student, Staff []contest.Chunk
	Shortened      bool // the student's was cut to fit the budget for logs
}

// AddLogs stores a job's logs, a part in each piece, and returns how much room they take.
func AddLogs(tx *gorm.DB, job int64, logs Logs) (size contest.Bytes, err error) {
	if len(logs.Student)+len(logs.Staff) == 0 && !logs.Shortened {
		return 0, nil
	}
	blobs := [2]int64{newBlob(), newBlob()}
	var piece bytes.Buffer
	for i, chunks := range [][]contest.Chunk{logs.Student, logs.Staff} {
		for part := contest.FirstPart(chunks, 0); len(part) > 0; {
			end := part[len(part)-1].End()
			piece.Reset()
			if err := errors.Join(gob.NewEncoder(&piece).Encode(part), addPiece(tx, blobs[i], end, piece.Bytes())); err != nil {
				return 0, err
			}
			size, part = size+contest.Bytes(piece.Len()), contest.FirstPart(chunks, end)
		}
	}
	return size, tx.Exec("INSERT INTO logs (job_id, student, staff, size, shortened) VALUES (?, ?, ?, ?, ?)",
		job, blobs[0], blobs[1], size, logs.Shortened).Error
}

// LogBudget returns how the budget for logs stands.
func (s *Store) LogBudget() (contest.LogBudget, error) {
	budget := contest.LogBudget{Limit: cmp.Or(s.LogLimit, contest.DefaultLogBudget), Free: s.Room()}
	err := s.reader.Raw("SELECT size FROM log_total").Row().Scan(&budget.Used)
	return budget, err
}

// StudentLog returns a part of what a finished job printed for its student. It is empty if that is no longer kept.
func (s *Store) StudentLog(job, offset int64) (contest.Part, error) {
	return s.logPart("l.student", job, offset)
}

func (s *Store) logPart(blob string, job, offset int64) (part contest.Part, err error) {
	var piece []byte
	err = s.reader.Raw(`SELECT l.shortened, (SELECT ifnull(max(ends_at), 0) FROM pieces WHERE blob = `+blob+`),
		(SELECT data FROM pieces WHERE blob = `+blob+` AND ends_at > ? ORDER BY ends_at LIMIT 1)
		FROM logs l WHERE l.job_id = ?`, offset, job).Row().Scan(&part.Shortened, &part.LogEnd, &piece)
	if errors.Is(err, sql.ErrNoRows) {
		return part, nil
	}
	if err != nil {
		return part, err
	}
	chunks, err := decodeChunks(piece)
	part.Chunks = contest.ChunksFrom(chunks, offset)
	return part, err
}

func decodeChunks(data []byte) (chunks []contest.Chunk, err error) {
	if len(data) > 0 {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&chunks)
	}
	return chunks, err
}

// Logs returns both logs of a finished job whole, if they are still kept.
func (s *Store) Logs(job int64) (logs Logs, err error) {
	for blob, chunks := range map[string]*[]contest.Chunk{"l.student": &logs.Student, "l.staff": &logs.Staff} {
		read := contest.PartReader(func(offset int64) (contest.Part, error) { return s.logPart(blob, job, offset) })
		for part, err := range read.From(0) {
			if err != nil {
				return Logs{}, err
			}
			*chunks, logs.Shortened = append(*chunks, part.Chunks...), part.Shortened
		}
	}
	return logs, nil
}
