package arena

import (
	"errors"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
)

// Search selects submissions. Empty fields select all.
type Search = store.Search

// Search returns the selected submissions, newest first.
func (s *Staff) Search(search Search) ([]view.Record, error) {
	found, err := s.arena.store.Search(search)
	records := make([]view.Record, len(found))
	for i, record := range found {
		records[i] = s.arena.recordOf(record)
	}
	return records, err
}

// recordOf gives a submission with its place on the true leaderboard, if its contest is configured.
func (a *Arena) recordOf(r store.Judged) view.Record {
	board, _ := a.scoreboard(r.Contest)
	return recordOn(board, r)
}

func recordOn(board *scoreboard.Scoreboard, r store.Judged) view.Record {
	record := view.Record{
		ID: r.ID, Job: r.JobID, Contest: r.Contest, Pseudonym: r.Pseudonym, Language: r.Language, Role: r.Role, Uploaded: r.UploadedAt.Time(), HasTicket: r.TicketID != nil,
		State: r.State, Result: resultOf(r.Outcome), Worker: r.Worker, Revision: r.Revision, HasUpload: r.HasUpload,
	}
	if board != nil {
		record.Outdated, record.Placing = board.IsOutdated(r.ID), board.For(scoreboard.Staff).Placing(r.ID)
		record.Result = onScale(record.Result, board.For(scoreboard.Staff), r.ID)
		record.Readable = r.HasUpload && !r.EraseUpload
	}
	if r.State != contest.Finished { // it may have scored since it was read
		record.Placing.Rank = 0
	}
	return record
}

// Record returns one submission.
func (s *Staff) Record(submission int64) (view.Record, error) {
	record, err := s.arena.byID(submission)
	return s.arena.recordOf(record), err
}

// Dossier returns a submission with all its logs.
func (s *Staff) Dossier(submission int64) (view.Dossier, error) {
	claim := s.arena.queue.Snapshot().Judging(submission)
	record, err := s.arena.byID(submission)
	if err != nil {
		return view.Dossier{}, err
	}
	dossier := view.Dossier{Record: s.arena.recordOf(record)}
	if dossier.Others, err = s.arena.otherRuns(submission); err != nil {
		return view.Dossier{}, err
	}
	if claim != nil {
		_, dossier.Instances = claim.Progress.Now()
		dossier.Log, dossier.StaffLog = claim.Progress.Log.Read(0).Chunks, claim.Progress.StaffLog.Read(0).Chunks
		return dossier, nil
	}
	logs, logsErr := s.arena.store.Logs(record.JobID)
	dossier.Log, dossier.StaffLog = logs.Student, logs.Staff
	dossier.Instances, err = s.arena.store.Instances(record.JobID)
	return dossier, errors.Join(logsErr, err)
}

func (a *Arena) otherRuns(submission int64) (runs []view.OtherRun, err error) {
	jobs, err := a.store.OtherJobs(submission)
	for _, job := range jobs {
		logs, logsErr := a.store.Logs(job.ID)
		runs = append(runs, view.OtherRun{Purpose: job.Purpose, Round: job.Round, Result: resultOf(job.Outcome), Log: logs.Student, StaffLog: logs.Staff})
		err = errors.Join(err, logsErr)
	}
	return runs, err
}

func (a *Arena) byID(submission int64) (store.Judged, error) {
	record, err := a.store.Submission(submission)
	if errors.Is(err, store.ErrNotFound) {
		err = contest.NotFound.RefuseInEnglish("unknown_submission", "There is no submission with that number. It may have been deleted.")
	}
	return record, err
}
