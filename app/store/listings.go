package store

import (
	"encoding/json"
	"fmt"
	"time"
	"unique"

	"gorm.io/gorm"

	"flavium/app/contest"
)

// Listing is a submission that may appear on a leaderboard.
type Listing struct {
	contest.Entry
	Baseline bool
	Scored   bool
}

// Listings calls each for every submission of a contest that is not hidden,
// withdrawn, archived or the staff's own, whatever its state.
func (s *Store) Listings(contestID string, each func(Listing)) error {
	return scanListings(s.listed().Where("s.contest = ?", contestID), each)
}

// Listing is Listings for one submission.
func (s *Store) Listing(submission int64, each func(Listing)) error {
	return scanListings(s.listed().Where("s.id = ?", submission), each)
}

func (s *Store) listed() *gorm.DB {
	return s.reader.Table("submissions s").
		Joins("JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge'").
		Where("s.role <> 'staff' AND s.hidden_reason = '' AND NOT s.withdrawn AND NOT s.archived").
		Select(`s.id, ifnull(s.ticket_id, 0), s.pseudonym, s.uploaded_at, s.role = 'baseline', j.verdict = 'scored',
			j.score, j.accepted, j.time, j.runs, j.fastest, j.slowest, j.cpu, j.memory, j.metrics,
			iif(j.kept_for = '', j.revision, j.kept_for)`)
}

// whole is an integer column that is read without the reflection that database/sql would use.
type whole int64

func (w *whole) Scan(value any) error {
	n, ok := value.(int64)
	if *w = whole(n); !ok {
		return fmt.Errorf("%v is not a whole number", value)
	}
	return nil
}

// scanListings reads rows by hand: a start reads every one, and GORM's mapping would double the wait.
func scanListings(query *gorm.DB, each func(Listing)) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	var (
		l                                                                                           Listing
		id, ticket, uploaded, baseline, scored, accepted, runs, wall, fastest, slowest, cpu, memory whole
		metrics                                                                                     []byte
	)
	into := []any{&id, &ticket, &l.Pseudonym, &uploaded, &baseline, &scored,
		&l.Score, &accepted, &wall, &runs, &fastest, &slowest, &cpu, &memory, &metrics, &l.Revision}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		l.ID, l.Ticket = int64(id), int64(ticket)
		l.Baseline, l.Scored, l.Accepted, l.Spread.Runs = baseline != 0, scored != 0, int(accepted), int(runs)
		l.Uploaded, l.Revision = Instant(uploaded).Time(), unique.Make(l.Revision).Value()
		l.Time, l.CPU, l.Memory = time.Duration(wall), time.Duration(cpu), contest.Bytes(memory)
		l.Spread.Fastest, l.Spread.Slowest = time.Duration(fastest), time.Duration(slowest)
		if l.Metrics = nil; len(metrics) > 0 {
			if err := json.Unmarshal(metrics, &l.Metrics); err != nil {
				return err
			}
		}
		each(l)
	}
	return rows.Err()
}
