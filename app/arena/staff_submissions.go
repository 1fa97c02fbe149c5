package arena

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"flavium/app/contest"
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

func (a *Arena) recordOf(r store.Judged) view.Record {
	s := a.find(r.Contest)
	if s == nil {
		return unplaced(r)
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.record(r)
}

func unplaced(r store.Judged) view.Record {
	return view.Record{
		ID: r.ID, Contest: r.Contest, Pseudonym: r.Pseudonym, Role: r.Role, Uploaded: r.UploadedAt.Time(),
		State: r.State, Result: resultOf(r.Outcome), Worker: r.Worker, Revision: r.Revision, HasUpload: r.HasUpload,
	}
}

func (b *boards) record(r store.Judged) view.Record {
	record := unplaced(r)
	record.Outdated, record.Placing = b.isOutdated(r.StandsFor()), b.placing(b.truth, r.Submission)
	record.Readable = r.HasUpload && !r.EraseUpload
	if r.Verdict != contest.Scored { // it may have scored since it was read
		record.Placing.Rank = 0
	}
	return record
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

// onSubmission carries out and audits an action on one submission.
func (s *Staff) onSubmission(submission int64, action string, do func(store.Judged) error) error {
	record, err := s.arena.byID(submission)
	if err != nil {
		return err
	}
	if err := do(record); err != nil {
		return err
	}
	if standings := s.arena.find(record.Contest); standings != nil {
		s.arena.refresh(standings, submission)
	}
	return s.did(nil, action, "%s: %s (#%d)", record.Contest, record.Pseudonym, submission)
}

// Hide takes a submission off the leaderboard, for a reason that its owner sees.
func (s *Staff) Hide(submission int64, reason string) error {
	reason, err := staffText(reason, "reason")
	if err != nil {
		return err
	}
	return s.onSubmission(submission, "hide", func(store.Judged) error { return s.arena.store.Hide(submission, reason) })
}

// Restore undoes Hide.
func (s *Staff) Restore(submission int64) error {
	return s.onSubmission(submission, "restore", func(store.Judged) error { return s.arena.store.Hide(submission, "") })
}

// Delete erases a submission with its entry.
func (s *Staff) Delete(submission int64) error {
	return s.onSubmission(submission, "delete", func(store.Judged) error { return s.arena.queue.Delete(submission) })
}

// staffText checks a short text that students will read.
func staffText(text, what string) (string, error) {
	const longest = 500
	if text = strings.TrimSpace(text); text == "" || utf8.RuneCountInString(text) > longest {
		return "", contest.Invalid.RefuseInEnglish("bad_text", fmt.Sprintf("Write the %s in 1 to %d characters.", what, longest))
	}
	return text, nil
}
