package export

import (
	"errors"
	"io"
	"strconv"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// Results writes every submission of a contest as a row of CSV.
func Results(w io.Writer, results view.Results, dialect Dialect) error {
	headings := []string{
		"rank", "pseudonym", "score", "time_ms", "verdict", "unranked", "uploaded_utc",
		"accepted", "cpu_ms", "memory_bytes", "runs", "outdated", "state", "role", "number",
	}
	hasLanguages, timed := results.Contest.Kit.NamedLanguages() != nil, results.Contest.Kit.Timed()
	if hasLanguages {
		headings = append(headings, "language")
	}
	for _, column := range results.Contest.Columns {
		headings = append(headings, "metric_"+column.Key)
	}
	if results.HasFinal {
		headings = append(headings, "final_verdict", "final_score", "final_time_ms")
	}
	t := newTable(dialect, headings...)
	for record, err := range results.Each {
		if err := errors.Join(err, t.write(w, results.Baselines...)); err != nil {
			return err
		}
		r, scored := record.Result, record.Result.Verdict == contest.Scored
		row := []cell{
			whole(record.Placing.Rank).only(record.Placing.Rank > 0), text(record.Pseudonym),
			decimal(r.Score).only(scored), milliseconds(r.Time).only(scored && timed), text(r.Verdict), text(record.Placing.Unranked),
			{value: record.Uploaded.UTC().Format(time.DateTime)},
			whole(r.Accepted).only(scored), milliseconds(r.CPU).only(scored && timed), whole(r.Memory).only(r.Memory > 0), whole(r.Spread.Runs).only(scored),
			text(strconv.FormatBool(record.Outdated)), text(record.State), text(record.Role), whole(record.ID),
		}
		if hasLanguages {
			row = append(row, text(record.Language))
		}
		for _, column := range results.Contest.Columns {
			value, has := r.Metrics[column.Key]
			row = append(row, decimal(contest.RoundScore(value)).only(has))
		}
		if final := record.Placing.Final; final != nil {
			row = append(row, text(final.Final.Verdict), decimal(final.Score).only(!final.Failed()), milliseconds(final.Time).only(!final.Failed() && timed))
		} else if results.HasFinal {
			row = append(row, cell{}, cell{}, cell{})
		}
		t.add(row...)
	}
	return t.write(w)
}

func milliseconds(d time.Duration) cell { return decimal(contest.Milliseconds(d)) }
