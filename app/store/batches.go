package store

import (
	"errors"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/scoreboard"
)

// batch selects the jobs of a contest's rejudge or final. It is spelt so that SQLite uses the index of background jobs.
func (s *Store) batch(contestID string, purpose contest.Purpose) *gorm.DB {
	return s.reader.Table("jobs j").Joins("CROSS JOIN submissions s ON s.id = j.submission_id").
		Where("j.purpose <> 'judge' AND j.purpose = ? AND s.contest = ?", purpose, contestID)
}

// Batches returns a contest's final and the state of its rejudge.
func (s *Store) Batches(contestID string) (b scoreboard.Batches, err error) {
	if b.Rejudge.Running, err = s.BatchRunning(contestID, contest.Rejudge); err != nil {
		return b, err
	}
	err = s.reader.Raw("SELECT EXISTS (?)", s.batch(contestID, contest.Rejudge).Select("1")).Row().Scan(&b.Rejudge.Exists)
	if err == nil && b.Rejudge.Exists && !b.Rejudge.Running {
		err = s.batch(contestID, contest.Rejudge).Where("j.state = 'finished' AND j.verdict <> 'system-error'").
			Distinct().Pluck("j.revision", &b.Rejudge.Revisions).Error
	}
	final, finalErr := s.FinalRuns(contestID)
	b.Final = final
	return b, errors.Join(err, finalErr)
}

// BatchRunning reports whether any job of a contest's rejudge or final waits or runs.
func (s *Store) BatchRunning(contestID string, purpose contest.Purpose) (running bool, err error) {
	err = s.reader.Raw(`SELECT EXISTS (SELECT 1 FROM jobs j INDEXED BY jobs_unfinished CROSS JOIN submissions s ON s.id = j.submission_id
		WHERE j.state IN ('waiting', 'running') AND j.purpose = ? AND s.contest = ?)`, purpose, contestID).Row().Scan(&running)
	return running, err
}

// FinalRuns returns the jobs of a contest's final, round by round.
func (s *Store) FinalRuns(contestID string) (runs []scoreboard.Run, err error) {
	var jobs []Job
	err = s.batch(contestID, contest.Final).Select("j.*").Order("j.round, j.id").Find(&jobs).Error
	for _, j := range jobs {
		run := scoreboard.Run{
			Submission: j.SubmissionID, Round: j.Round, State: j.State, Verdict: j.Verdict, Cause: j.Cause, Standing: j.Standing,
			Instances: contest.Breakdown(j.Breakdown), CPU: j.CPU, Memory: j.Memory, Metrics: j.Metrics, Revision: j.Revision, Disturbed: j.Disturbed,
		}
		if j.State == contest.Finished {
			run.Took = j.FinishedAt.Time().Sub(j.StartedAt.Time())
		}
		runs = append(runs, run)
	}
	return runs, err
}

// KeptUploads returns a contest's submissions whose uploads are still there, oldest first.
func (s *Store) KeptUploads(contestID string) (ids []int64, err error) {
	err = s.reader.Table("submissions s").Joins("JOIN uploads u ON u.submission_id = s.id").
		Where("s.contest = ?", contestID).Order("s.id").Pluck("s.id", &ids).Error
	return ids, err
}

// RejudgeCounts say how far a rejudge is.
type RejudgeCounts struct {
	Unfinished, Finished, Cancelled int
	Changed                         int // of the finished, in verdict or score
}

// Rejudged sets a submission's outcome beside that of its finished rejudge.
type Rejudged struct {
	SubmissionID int64
	Pseudonym    string
	Old          Outcome `gorm:"embedded;embeddedPrefix:old_"`
	New          Outcome `gorm:"embedded;embeddedPrefix:new_"`
}

// Rejudged counts the jobs of a contest's rejudge, and returns some of the finished, the changed ones first.
func (s *Store) Rejudged(contestID string, limit int) (counts RejudgeCounts, some []Rejudged, err error) {
	const differs = "(old.verdict <> j.verdict OR old.score <> j.score)"
	const oldJob = "old.submission_id = s.id AND old.purpose = 'judge'"
	err = errors.Join(
		s.batch(contestID, contest.Rejudge).Select(`count(*) FILTER (WHERE j.state IN ('waiting', 'running')) AS unfinished,
			count(*) FILTER (WHERE j.state = 'finished') AS finished, count(*) FILTER (WHERE j.state = 'cancelled') AS cancelled,
			count(*) FILTER (WHERE j.state = 'finished' AND EXISTS (SELECT 1 FROM jobs old WHERE `+oldJob+` AND `+differs+`)) AS changed`).Scan(&counts).Error,
		s.batch(contestID, contest.Rejudge).Joins("CROSS JOIN jobs old ON "+oldJob).Where("j.state = 'finished'").Select(`s.id AS submission_id, s.pseudonym,
			old.verdict AS old_verdict, old.score AS old_score, old.time AS old_time,
			j.verdict AS new_verdict, j.score AS new_score, j.time AS new_time, j.cause AS new_cause`).
			Order(differs+" DESC, s.id").Limit(limit).Scan(&some).Error)
	return counts, some, err
}
