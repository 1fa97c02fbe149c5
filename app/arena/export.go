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
	results, board := view.Results{Contest: a.describe(s)}, s.For(scoreboard.Staff)
	ranks := map[int64]int{}
	for _, id := range ids {
		placing := board.Placing(id)
		ranks[id], results.HasFinal = cmp.Or(placing.Rank, math.MaxInt), results.HasFinal || placing.Final != nil
	}
	slices.SortStableFunc(ids, func(x, y int64) int { return cmp.Compare(ranks[x], ranks[y]) })
	results.Each = func(yield func(view.Record, error) bool) {
		for batch := range slices.Chunk(ids, store.ReadBatch) {
			found, err := records(a.store, s, batch)
			if err != nil {
				yield(view.Record{}, err)
				return
			}
			slices.SortStableFunc(found, func(x, y view.Record) int { return cmp.Compare(ranks[x.ID], ranks[y.ID]) })
			for _, record := range found {
				if !yield(record, nil) {
					return
				}
			}
		}
	}
	results.Instances = func(r view.Record) ([]contest.InstanceResult, error) { return a.store.Instances(r.Job) }
	baselines, err := a.store.Baselines(contestID)
	for _, baseline := range baselines {
		results.Baselines = append(results.Baselines, baseline.Pseudonym)
	}
	return results, err
}

// records reads submissions and places them all on one scoreboard, so that their ranks agree.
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
	return view.Archive{Contest: s.arena.describe(board), Board: s.arena.publicPage(board, "", 0, math.MaxInt), Settled: board.Settled(s.arena.now())}, nil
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
	type standing struct {
		id     int64
		ranked bool
	}
	var kept []view.KeptUpload
	stands := map[string]standing{}
	for r, err := range results.Each {
		if err != nil {
			return view.Uploads{}, err
		}
		if !r.Readable || r.Role != contest.ByStudent {
			continue
		}
		kept = append(kept, view.KeptUpload{ID: r.ID, Pseudonym: r.Pseudonym, Uploaded: r.Uploaded, Source: contest.Source{Language: r.Language}})
		if r.Placing.Unranked != view.Withdrawn && !stands[r.Pseudonym].ranked {
			stands[r.Pseudonym] = standing{r.ID, r.Placing.Rank > 0}
		}
	}
	each := func(yield func(view.KeptUpload, error) bool) {
		for _, upload := range kept {
			var err error
			upload.Stands = stands[upload.Pseudonym].id == upload.ID
			if upload.Content, err = s.arena.store.Upload(upload.ID); !errors.Is(err, store.ErrNotFound) && !yield(upload, err) {
				return
			}
		}
	}
	return view.Uploads{Contest: results.Contest, Each: each}, s.audited(nil, "export uploads", fmt.Sprintf("%s: %d", contestID, len(kept)))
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
	return c.Kit.FileName(record.Language), content, s.audited(err, "read upload", nameOf(record))
}

// Backup returns a copy of the whole database and its size. The caller closes it.
func (s *Staff) Backup(ctx context.Context) (io.ReadCloser, int64, error) {
	file, size, err := store.Snapshot(ctx, s.arena.options.DataDir)
	if err != nil {
		return nil, 0, err
	}
	return file, size, s.audited(nil, "download a backup", contest.Bytes(size).String())
}
