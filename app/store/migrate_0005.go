package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/pressly/goose/v3"

	"flavium/app/contest"
)

// fillBreakdowns is migration 5. It gives each stored result the breakdown of its report.
var fillBreakdowns = goose.NewGoMigration(5, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
	reports, err := tx.QueryContext(ctx, "SELECT job_id, instances FROM reports WHERE instances IS NOT NULL")
	if err != nil {
		return err
	}
	defer reports.Close()
	for reports.Next() {
		var job int64
		var report []byte
		var instances []contest.InstanceResult
		if err := reports.Scan(&job, &report); err != nil {
			return err
		}
		if err := json.Unmarshal(report, &instances); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "UPDATE jobs SET breakdown = ? WHERE id = ?", []byte(contest.NewBreakdown(instances)), job); err != nil {
			return err
		}
	}
	return reports.Err()
}}, nil)
