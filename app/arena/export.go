package arena

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

// Results returns every submission of a contest, with its place on the true leaderboard.
func (s *Staff) Results(contestID string) (view.Results, error) {
	results, err := s.arena.results(contestID)
	return results, s.did(err, "export results", "%s", contestID)
}

func (a *Arena) results(contestID string) (view.Results, error) {
	s, err := a.standings(contestID)
	if err != nil {
		return view.Results{}, err
	}
	ids, err := a.store.SubmissionIDs(contestID)
	if err != nil {
		return view.Results{}, err
	}
	records, err := s.records(ids)
	slices.SortFunc(records, func(x, y view.Record) int {
		return cmp.Or(cmp.Compare(cmp.Or(x.Placing.Rank, math.MaxInt), cmp.Or(y.Placing.Rank, math.MaxInt)), cmp.Compare(x.ID, y.ID))
	})
	return view.Results{Contest: a.describe(s), Records: records}, err
}

// records reads submissions, and places them all at one moment, so that no two share a rank.
func (s *standings) records(ids []int64) ([]view.Record, error) {
	found, err := s.store.Submissions(ids)
	records := make([]view.Record, len(found))
	s.mu.RLock()
	defer s.mu.RUnlock()
	for i, r := range found {
		records[i] = s.record(r)
	}
	return records, err
}

// Archive is made to be published, so it holds only what the public sees.
func (s *Staff) Archive(contestID string) (view.Archive, error) {
	a := s.arena
	standings, err := a.standings(contestID)
	if err != nil {
		return view.Archive{}, err
	}
	// Asked first, so that a board from just before the last step is not called settled.
	archive := view.Archive{Contest: a.describe(standings)}
	left := a.backlog(contestID)
	standings.mu.RLock()
	finalShown := !standings.secretFinal() || standings.reveal.Stage == contest.Podium
	standings.mu.RUnlock()
	archive.Board, err = a.Leaderboard(contestID, 0, math.MaxInt)
	archive.Settled = archive.Contest.Phase == contest.Closed && !archive.Contest.Frozen && left == (backlog{}) && finalShown && len(archive.Board.Contenders) == 0
	return archive, err
}

// Uploads returns the students' uploads, where the contest has told them that it keeps those.
func (s *Staff) Uploads(contestID string) (view.Uploads, error) {
	results, err := s.arena.results(contestID)
	if err != nil {
		return view.Uploads{}, err
	}
	if !results.Contest.KeepsUploads(s.arena.now()) {
		return view.Uploads{}, contest.Conflict.RefuseInEnglish("uploads_not_kept",
			"This contest's uploads are erased. To keep the coming ones, set keepUploadsUntil to a later date and reload.")
	}
	records := slices.DeleteFunc(results.Records, func(r view.Record) bool { return !r.Readable || r.Role != contest.ByStudent })
	stands := map[string]*view.Record{}
	for i, r := range records {
		if earlier := stands[r.Pseudonym]; r.Placing.Unranked != view.Withdrawn && (earlier == nil || earlier.Placing.Rank == 0) {
			stands[r.Pseudonym] = &records[i]
		}
	}
	each := func(yield func(view.KeptUpload, error) bool) {
		for i, r := range records {
			content, err := s.arena.store.Upload(r.ID)
			if !errors.Is(err, store.ErrNotFound) && !yield(view.KeptUpload{Record: r, Content: content, Stands: stands[r.Pseudonym] == &records[i]}, err) {
				return
			}
		}
	}
	return view.Uploads{Contest: results.Contest, Each: each}, s.did(nil, "export uploads", "%s: %d", contestID, len(records))
}

// Upload returns one submission's file and the name that it ran under, where the contest keeps uploads.
func (s *Staff) Upload(submission int64) (name string, content []byte, err error) {
	record, err := s.arena.byID(submission)
	if err != nil {
		return "", nil, err
	}
	c, err := s.arena.Contest(record.Contest)
	if err == nil && !s.arena.recordOf(record).Readable {
		err = contest.Conflict.RefuseInEnglish("uploads_not_kept", "This upload is not kept for staff to read. Set keepUploadsUntil to keep those that come from now on.")
	}
	if err != nil {
		return "", nil, err
	}
	content, err = s.arena.store.Upload(submission)
	return c.Kit.UploadFilename, content, s.did(err, "read upload", "%s: %s (#%d)", record.Contest, record.Pseudonym, submission)
}

// Backup returns a copy of the whole database and its size. The caller closes it.
func (s *Staff) Backup(ctx context.Context) (io.ReadCloser, int64, error) {
	file, size, err := store.Snapshot(ctx, s.arena.options.DataDir)
	if err != nil {
		return nil, 0, err
	}
	return file, size, s.did(nil, "download a backup", "%s", contest.Bytes(size))
}
