package store

import (
	"slices"
)

// ReadBatch is how many submissions are read at a time.
const ReadBatch = 500

// SubmissionIDs returns the row ids of all of a contest's submissions, oldest first.
func (s *Store) SubmissionIDs(contestID string) (ids []int64, err error) {
	err = s.reader.Table("submissions").Where("contest = ?", contestID).Order("id").Pluck("id", &ids).Error
	return ids, err
}

// Submissions returns those with the given row ids that are still there, in order if the ids are.
// It reads a few at a time, because nothing erased can leave the log while a read is open.
func (s *Store) Submissions(ids []int64) ([]Judged, error) {
	all := make([]Judged, 0, len(ids))
	for some := range slices.Chunk(ids, ReadBatch) {
		var found []Judged
		if err := s.judged().Where("s.id IN ?", some).Order("s.id").Find(&found).Error; err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
