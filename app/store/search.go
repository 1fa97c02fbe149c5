package store

import (
	"strings"

	"flavium/app/contest"
)

// Search selects submissions. Empty fields select all.
type Search struct {
	Contest   string
	Pseudonym string // any part of it, in any case
	Verdict   contest.Verdict
	Offset    int
	Limit     int
}

// Search returns the selected submissions, newest first.
func (s *Store) Search(search Search) (found []Judged, err error) {
	query := s.judged().Order("s.id DESC").Offset(search.Offset).Limit(search.Limit)
	if search.Contest != "" {
		query = query.Where("s.contest = ?", search.Contest)
	}
	for word := range strings.FieldsSeq(search.Pseudonym) {
		query = query.Where("instr(lower(s.pseudonym), lower(?))", word)
	}
	switch search.Verdict {
	case "":
	case contest.SystemError: // the dashboard asks often, and there is an index on this spelling
		query = query.Where("s.id IN (SELECT submission_id FROM jobs WHERE verdict = 'system-error' AND purpose = 'judge')")
	default:
		query = query.Where("j.verdict = ?", search.Verdict)
	}
	err = query.Find(&found).Error
	return found, err
}
