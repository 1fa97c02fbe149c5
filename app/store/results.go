package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unique"

	"flavium/app/contest"
	"flavium/app/scoreboard"
)

// Facts reads all that a contest's scoreboard is built from.
func (s *Store) Facts(c *contest.Contest) (scoreboard.Facts, error) {
	results, resultsErr := s.scanResults("s.contest = ?", c.ID)
	decisions, decisionsErr := s.Decisions(c.ID)
	batches, err := s.Batches(c.ID)
	return scoreboard.Facts{Contest: c, Results: results, Decisions: decisions, Batches: batches}, errors.Join(resultsErr, decisionsErr, err)
}

// Results returns those of the given submissions that still exist, in order of id.
func (s *Store) Results(submissions []int64) ([]*scoreboard.Result, error) {
	return s.scanResults("s.id IN "+Listed, List(submissions))
}

// Listed stands in a statement for a [List] of ids, which may be longer than SQLite's limit on parameters.
const Listed = "(SELECT value FROM json_each(?))"

// List is the argument for [Listed].
func List[ID int64 | string](ids []ID) string {
	list, _ := json.Marshal(ids) // these always can be
	return string(list)
}

// The few values that a result's role, outcome, flags and choice can take are read as one number, since each column costs time.
var (
	roles        = []contest.Role{contest.ByStudent, contest.ByStaff, contest.ByBaseline}
	resultStatus = fmt.Sprintf(`s.withdrawn + 2 * s.archived + 4 * CASE s.role WHEN 'student' THEN 0 WHEN 'staff' THEN 1 ELSE 2 END
		+ 16 * CASE j.verdict WHEN 'scored' THEN %d WHEN 'system-error' THEN %d WHEN '' THEN iif(j.state = 'cancelled', %d, %d) ELSE %d END + 128 * s.chosen`,
		scoreboard.Scored, scoreboard.SystemError, scoreboard.Cancelled, scoreboard.Unfinished, scoreboard.Failed)
)

// scanResults reads rows by hand: a start reads every one, and GORM's mapping would double the wait.
func (s *Store) scanResults(where, argument string) (results []*scoreboard.Result, err error) {
	rows, err := s.reader.Raw(`SELECT s.id, ifnull(s.ticket_id, 0), s.pseudonym, s.language, s.uploaded_at, s.hidden_reason, `+resultStatus+`,
			j.score, j.accepted, j.time, j.runs, j.fastest, j.slowest, j.cpu, j.memory, j.metrics, j.breakdown,
			iif(j.kept_for = '', j.revision, j.kept_for)
		FROM submissions s CROSS JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge'
		WHERE `+where+` ORDER BY s.id`, argument).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var (
		r                                                                                 scoreboard.Result
		id, ticket, uploaded, status, accepted, runs, wall, fastest, slowest, cpu, memory whole
		metrics, breakdown                                                                sql.RawBytes
	)
	into := []any{&id, &ticket, &r.Pseudonym, &r.Language, &uploaded, &r.Hidden, &status,
		&r.Score, &accepted, &wall, &runs, &fastest, &slowest, &cpu, &memory, &metrics, &breakdown, &r.Revision}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		r.ID, r.Ticket, r.Uploaded = int64(id), int64(ticket), Instant(uploaded).Time()
		r.Withdrawn, r.Archived, r.Role, r.Outcome = status&1 != 0, status&2 != 0, roles[status/4%4], scoreboard.Outcome(status/16%8)
		r.Chosen = int64(status / 128)
		r.Accepted, r.Time, r.CPU, r.Memory = int(accepted), time.Duration(wall), time.Duration(cpu), contest.Bytes(memory)
		r.Spread = contest.Spread{Runs: int(runs), Fastest: time.Duration(fastest), Slowest: time.Duration(slowest)}
		r.Language = unique.Make(r.Language).Value()
		r.Instances, r.Revision = contest.Breakdown(breakdown), unique.Make(r.Revision).Value()
		if r.Metrics = nil; len(metrics) > 0 {
			if err := json.Unmarshal(metrics, &r.Metrics); err != nil {
				return nil, err
			}
		}
		results = append(results, new(r))
	}
	return results, rows.Err()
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
