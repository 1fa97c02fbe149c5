package arena

import (
	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

// changesShown is how many of a rejudge's results are listed.
const changesShown = 200

// Rejudge runs one submission again, behind new uploads. Nothing changes until ApplyRejudge.
func (s *Staff) Rejudge(submission int64) error {
	return s.onSubmission(submission, "rejudge", func(record store.Judged) error {
		if record.State != contest.Finished {
			return contest.Conflict.RefuseInEnglish("not_finished", "This submission has no result to compare with. Wait for it, or retry it.")
		}
		if !record.HasUpload {
			return refuseErased()
		}
		_, err := s.arena.queue.Schedule(contest.Rejudge, 1, []int64{submission})
		return err
	})
}

// RejudgeAll is Rejudge for all of a contest's kept uploads. It returns how many it queued.
func (s *Staff) RejudgeAll(contestID string) (int, error) {
	return s.onResults(contestID, "rejudge all", func(*standings) (int, error) {
		kept, err := s.arena.store.KeptUploads(contestID)
		if err != nil {
			return 0, err
		}
		if len(kept) == 0 {
			return 0, refuseErased()
		}
		return s.arena.queue.Schedule(contest.Rejudge, 1, kept)
	})
}

// RejudgeState sets the results of a contest's rejudge beside the old ones.
func (s *Staff) RejudgeState(contestID string) (view.Rejudge, error) {
	if _, err := s.arena.standings(contestID); err != nil {
		return view.Rejudge{}, err
	}
	unfinished := s.arena.queue.Unfinished(contestID, contest.Rejudge)
	finished, changed, some, err := s.arena.store.Rejudged(contestID, changesShown)
	state := view.Rejudge{Unfinished: unfinished, Finished: finished, Changed: changed}
	for _, r := range some {
		state.Changes = append(state.Changes, view.Change{Submission: r.SubmissionID, Pseudonym: r.Pseudonym, Old: resultOf(r.Old), New: resultOf(r.New)})
	}
	return state, err
}

// ApplyRejudge lets a finished rejudge's results count, and returns how many do.
// Where it ended in a system error, the old result stays.
func (s *Staff) ApplyRejudge(contestID string) (int, error) {
	return s.onResults(contestID, "apply rejudge", func(standings *standings) (int, error) {
		if s.arena.queue.Unfinished(contestID, contest.Rejudge) > 0 {
			return 0, contest.Conflict.RefuseInEnglish("rejudge_running", "The rejudge is still running. Wait for its end, or discard it.")
		}
		err := standings.read(func(b *boards) error {
			if b.secretFinal() {
				return contest.Conflict.RefuseInEnglish("final_exists", "The finalists were chosen by the old results. Discard the final first, or discard the rejudge.")
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		applied, err := s.arena.queue.ApplyRejudge(contestID)
		if err != nil {
			return 0, err
		}
		if err := s.arena.rebuild(standings); err != nil {
			return 0, err
		}
		return applied, s.arena.queue.Discard(contestID, contest.Rejudge)
	})
}

// DiscardRejudge stops a contest's rejudge and forgets its results.
func (s *Staff) DiscardRejudge(contestID string) error {
	if _, err := s.arena.standings(contestID); err != nil {
		return err
	}
	return s.did(s.arena.queue.Discard(contestID, contest.Rejudge), "discard rejudge", "%s", contestID)
}

// KeepOutdated lets the results of earlier revisions stand unmarked, and returns how many there were.
func (s *Staff) KeepOutdated(contestID string) (int, error) {
	return s.settleOutdated(contestID, "keep older results", s.arena.store.KeepOutdated)
}

// ArchiveOutdated takes the results of earlier revisions off the leaderboard, and returns how many there were.
func (s *Staff) ArchiveOutdated(contestID string) (int, error) {
	return s.settleOutdated(contestID, "archive older results", s.arena.store.ArchiveOutdated)
}

func (s *Staff) settleOutdated(contestID, action string, settle func(contestID, revision string) (int, error)) (int, error) {
	return s.onResults(contestID, action, func(standings *standings) (int, error) {
		c, _ := standings.terms()
		n, err := settle(contestID, c.Kit.Revision)
		if err != nil {
			return 0, err
		}
		return n, s.arena.rebuild(standings)
	})
}

// onResults carries out and audits an action on a number of a contest's results.
func (s *Staff) onResults(contestID, action string, do func(*standings) (int, error)) (int, error) {
	standings, err := s.arena.standings(contestID)
	if err != nil {
		return 0, err
	}
	n, err := do(standings)
	return n, s.did(err, action, "%s: %d", contestID, n)
}
