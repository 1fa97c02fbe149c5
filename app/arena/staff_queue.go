package arena

import (
	"cmp"
	"fmt"
	"slices"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/queue"
)

// Pause holds back a contest's waiting jobs, or all if the id is empty. Uploads are still taken.
func (s *Staff) Pause(contestID string) error {
	if err := s.arena.checkScope(contestID); err != nil {
		return err
	}
	return s.audited(s.arena.queue.Pause(contestID, "Paused by "+s.Name+"."), "pause", scopeName(contestID))
}

// Resume undoes Pause, also one that errors brought about.
func (s *Staff) Resume(contestID string) error {
	if err := s.arena.checkScope(contestID); err != nil {
		return err
	}
	return s.audited(s.arena.queue.Resume(contestID), "resume", scopeName(contestID))
}

// Pauses reports whether the whole queue is paused, and names the paused contests: any, or just the one with an id.
func (s *Staff) Pauses(contestID string) (all bool, contests []string) {
	pauses := s.arena.queue.Snapshot().Pauses
	for _, h := range s.arena.setup.Load().contests {
		if pauses[h.id] != "" && cmp.Or(contestID, h.id) == h.id {
			contests = append(contests, h.id)
		}
	}
	return pauses[""] != "", contests
}

// checkScope refuses an id that is neither a contest's nor empty, which means all.
func (a *Arena) checkScope(contestID string) (err error) {
	if contestID != "" {
		_, err = a.find(contestID)
	}
	return err
}

func scopeName(contestID string) string { return cmp.Or(contestID, "all contests") }

// Cancel ends the waiting or running jobs of some submissions, and returns how many there were.
func (s *Staff) Cancel(submissions ...int64) (int, error) {
	var names []string
	n, err := s.arena.queue.Cancel(func(job *queue.Job) bool {
		chosen := slices.Contains(submissions, job.SubmissionID)
		if chosen {
			names = append(names, job.Pseudonym)
		}
		return chosen
	})
	if err == nil && n == 0 {
		return 0, contest.Conflict.RefuseInEnglish("not_in_queue", "Nothing of that is waiting or running. Choose submissions that are in the queue.")
	}
	return n, s.audited(err, "cancel", fmt.Sprintf("%q", names))
}

// CancelWaiting ends all of a contest's waiting uploads, and returns how many there were.
func (s *Staff) CancelWaiting(contestID string) (int, error) {
	if _, err := s.arena.find(contestID); err != nil {
		return 0, err
	}
	snapshot := s.arena.queue.Snapshot()
	n, err := s.arena.queue.Cancel(func(job *queue.Job) bool {
		_, waits := snapshot.Place(job.SubmissionID)
		return waits && job.Contest == contestID
	})
	return n, s.audited(err, "cancel waiting", fmt.Sprintf("%s: %d", contestID, n))
}

// MoveToFront lets a waiting submission run next.
func (s *Staff) MoveToFront(submission int64) error {
	return s.onSubmission(submission, "move to front", func(store.Judged) error {
		moved, err := s.arena.queue.MoveToFront(submission)
		if err == nil && !moved {
			return contest.Conflict.RefuseInEnglish("not_waiting", "This submission is not waiting, so it cannot be moved.")
		}
		return err
	})
}

// Retry queues a submission again that ended in a system error or was cancelled.
func (s *Staff) Retry(submission int64) error {
	return s.changeSubmission(submission, scoreboard.Retry, "retry", func(_ *scoreboard.Scoreboard, record store.Judged) (touched, error) {
		retried, err := s.arena.queue.Retry(submission)
		switch {
		case err != nil || len(retried) > 0:
			return touched{submissions: retried}, err
		case record.State != contest.Cancelled && record.Verdict != contest.SystemError:
			return touched{}, contest.Conflict.RefuseInEnglish("not_failed", "Only a system error or a cancelled submission can be retried. Rejudge this one instead.")
		default:
			return touched{}, refuseErased()
		}
	})
}

// RetryErrors retries all of a contest's system errors whose uploads are still there, and returns how many.
func (s *Staff) RetryErrors(contestID string) (int, error) {
	return s.changeMany(contestID, scoreboard.Retry, "retry errors", func(board *scoreboard.Scoreboard) (int, touched, error) {
		retried, err := s.arena.queue.Retry(board.SystemErrors()...)
		return len(retried), touched{submissions: retried}, err
	})
}

func refuseErased() error {
	return contest.Conflict.RefuseInEnglish("upload_erased",
		"There is nothing to run again: uploads are erased after evaluation. Set keepUploadsUntil to keep those that come from now on.")
}
