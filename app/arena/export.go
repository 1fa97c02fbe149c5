package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
)

// Results returns every submission of a contest, with its place on the true leaderboard.
func (s *Staff) Results(contestID string) (view.Results, error) {
	results, err := s.arena.results(contestID)
	return results, s.audited(err, "export results", contestID)
}

func (a *Arena) results(contestID string) (view.Results, error) {
	s, err := a.scoreboard(contestID)
	if err != nil {
		return view.Results{}, err
	}
	ids, err := a.store.SubmissionIDs(contestID)
	if err != nil {
		return view.Results{}, err
	}
	all, err := records(a.store, s, ids)
	slices.SortFunc(all, func(x, y view.Record) int {
		return cmp.Or(cmp.Compare(cmp.Or(x.Placing.Rank, math.MaxInt), cmp.Or(y.Placing.Rank, math.MaxInt)), cmp.Compare(x.ID, y.ID))
	})
	return view.Results{Contest: a.describe(s), Records: all}, err
}

// records reads submissions and places them all on one scoreboard, so that no two share a rank.
func records(db *store.Store, s *scoreboard.Scoreboard, ids []int64) ([]view.Record, error) {
	found, err := db.Submissions(ids)
	placed := make([]view.Record, len(found))
	for i, r := range found {
		placed[i] = recordOn(s, r)
	}
	return placed, err
}

// Archive is made to be published, so it holds only what the public sees.
func (s *Staff) Archive(contestID string) (view.Archive, error) {
	board, err := s.arena.scoreboard(contestID)
	if err != nil {
		return view.Archive{}, err
	}
	return view.Archive{Contest: s.arena.describe(board), Board: s.arena.publicPage(board, 0, math.MaxInt), Settled: board.Settled(s.arena.now())}, nil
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
	return view.Uploads{Contest: results.Contest, Each: each}, s.audited(nil, "export uploads", fmt.Sprintf("%s: %d", contestID, len(records)))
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
	return c.Kit.UploadFilename, content, s.audited(err, "read upload", nameOf(record))
}

// Backup returns a copy of the whole database and its size. The caller closes it.
func (s *Staff) Backup(ctx context.Context) (io.ReadCloser, int64, error) {
	file, size, err := store.Snapshot(ctx, s.arena.options.DataDir)
	if err != nil {
		return nil, 0, err
	}
	return file, size, s.audited(nil, "download a backup", contest.Bytes(size).String())
}
