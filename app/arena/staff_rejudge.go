package arena

import (
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
)

// changesShown is how many of a rejudge's results are listed.
const changesShown = 200

// Rejudge runs one submission again, behind new uploads. Nothing changes until ApplyRejudge.
func (s *Staff) Rejudge(submission int64) error {
	return s.changeSubmission(submission, scoreboard.QueueRejudge, "rejudge", func(_ *scoreboard.Scoreboard, record store.Judged) (touched, error) {
		if record.State != contest.Finished {
			return touched{}, contest.Conflict.RefuseInEnglish("not_finished", "This submission has no result to compare with. Wait for it, or retry it.")
		}
		if !record.HasUpload {
			return touched{}, refuseErased()
		}
		_, err := s.arena.queue.Schedule(contest.Rejudge, 1, []int64{submission})
		return touched{batches: true}, err
	})
}

// RejudgeAll is Rejudge for all of a contest's results. It returns how many it
// queued, and how many cannot run again because their uploads are erased.
func (s *Staff) RejudgeAll(contestID string) (queued, erased int, err error) {
	queued, err = s.changeMany(contestID, scoreboard.QueueRejudge, "rejudge all", func(board *scoreboard.Scoreboard) (int, touched, error) {
		kept, gone, err := s.arena.rejudgeable(board)
		if erased = gone; err == nil && len(kept) == 0 {
			err = refuseErased()
		}
		if err == nil {
			_, err = s.arena.queue.Schedule(contest.Rejudge, 1, kept)
		}
		return len(kept), touched{batches: true}, err
	})
	return queued, erased, err
}

// rejudgeable returns the results whose uploads are still there, and counts the others.
func (a *Arena) rejudgeable(board *scoreboard.Scoreboard) (kept []int64, erased int, err error) {
	uploads, err := a.store.KeptUploads(board.Contest().ID)
	judged := board.Judged()
	all := len(judged)
	kept = slices.DeleteFunc(judged, func(id int64) bool {
		_, found := slices.BinarySearch(uploads, id)
		return !found
	})
	return kept, all - len(kept), err
}

// RejudgeState sets the results of a contest's rejudge beside the old ones.
func (s *Staff) RejudgeState(contestID string) (view.Rejudge, error) {
	board, err := s.arena.scoreboard(contestID)
	if err != nil || !board.Facts().Batches.Rejudge.Exists {
		return view.Rejudge{}, err
	}
	counts, some, err := s.arena.store.Rejudged(contestID, changesShown)
	state := view.Rejudge{Unfinished: counts.Unfinished, Finished: counts.Finished, Stopped: counts.Cancelled, Changed: counts.Changed}
	state.LeftOut = max(len(board.Judged())-state.Unfinished-state.Finished-state.Stopped, 0)
	if obstacle := board.Allows(scoreboard.ApplyRejudge, s.arena.now()); obstacle != nil {
		state.Obstacle = obstacle.Error()
	}
	for _, r := range some {
		state.Changes = append(state.Changes, view.Change{Submission: r.SubmissionID, Pseudonym: r.Pseudonym, Old: resultOf(r.Old), New: resultOf(r.New)})
	}
	return state, err
}

// ApplyRejudge lets a finished rejudge's results count, and returns how many do.
// Where it ended in a system error, the old result stays.
func (s *Staff) ApplyRejudge(contestID string) (int, error) {
	return s.changeMany(contestID, scoreboard.ApplyRejudge, "apply rejudge", func(*scoreboard.Scoreboard) (int, touched, error) {
		applied, err := s.arena.queue.ApplyRejudge(contestID)
		return len(applied), touched{submissions: applied, batches: true}, err
	})
}

// DiscardRejudge stops a contest's rejudge and forgets its results.
func (s *Staff) DiscardRejudge(contestID string) error {
	return s.change(contestID, scoreboard.QueueRejudge, "discard rejudge", func(*scoreboard.Scoreboard, time.Time) (touched, error) {
		return touched{batches: true}, s.arena.queue.Discard(contestID, contest.Rejudge)
	})
}

// KeepOutdated lets the results of earlier revisions stand unmarked, and returns how many there were.
func (s *Staff) KeepOutdated(contestID string) (int, error) {
	return s.changeMany(contestID, scoreboard.KeepOutdated, "keep older results", func(board *scoreboard.Scoreboard) (int, touched, error) {
		outdated := board.Outdated()
		return len(outdated), touched{submissions: outdated}, s.arena.store.Keep(outdated, board.Contest().Kit.Revision)
	})
}

// ArchiveOutdated takes the results of earlier revisions off the leaderboard, and returns how many there were.
func (s *Staff) ArchiveOutdated(contestID string) (int, error) {
	return s.changeMany(contestID, scoreboard.ArchiveOutdated, "archive older results", func(board *scoreboard.Scoreboard) (int, touched, error) {
		outdated := board.Outdated()
		return len(outdated), touched{submissions: outdated}, s.arena.store.Archive(outdated)
	})
}
