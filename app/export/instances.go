package export

import (
	"errors"
	"io"
	"strconv"

	"flavium/app/contest"
	"flavium/app/view"
)

// Instances writes a row of CSV for each submission and instance, with the score as the checker gave it.
func Instances(w io.Writer, results view.Results, dialect Dialect) error {
	t := newTable(dialect, "number", "pseudonym", "rank", "instance", "sample", "verdict", "score", "time_ms")
	toCome := append([]string{}, results.Baselines...)
	for _, instance := range results.Contest.Kit.Instances {
		toCome = append(toCome, instance.Name)
	}
	for record, err := range results.Each {
		if err := errors.Join(err, t.write(w, toCome...)); err != nil {
			return err
		}
		instances, err := results.Instances(record)
		if err != nil {
			return err
		}
		for _, instance := range instances {
			t.add(whole(record.ID), text(record.Pseudonym), whole(record.Placing.Rank).only(record.Placing.Rank > 0),
				text(instance.Name), text(strconv.FormatBool(instance.Sample)), text(instance.Verdict),
				decimal(instance.Score).only(instance.Verdict == contest.Accepted), milliseconds(instance.Time).only(instance.Verdict != contest.Skipped))
		}
	}
	return t.write(w)
}
