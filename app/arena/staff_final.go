package arena

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
)

// StartFinal runs the true top, or with 0 every row, on the final instances. It returns how many finalists there are.
func (s *Staff) StartFinal(contestID string, top int) (int, error) {
	if top < 0 {
		return 0, contest.Invalid.RefuseInEnglish("bad_count", "Give the number of finalists, or 0 for all.")
	}
	return s.changeMany(contestID, scoreboard.StartFinal, "start final", func(board *scoreboard.Scoreboard) (int, touched, error) {
		// An earlier publication must not cover this final.
		decisions := board.Facts().Decisions
		decisions.Finale.Published = false
		if err := s.arena.store.Decide(contestID, decisions); err != nil {
			return 0, touched{}, err
		}
		finalists := board.Qualified(top)
		return len(finalists), touched{decisions: true, batches: true}, s.arena.runFinalists(board, finalists)
	})
}

// RetryFinal runs the finalists again that have no result, and returns how many there are.
func (s *Staff) RetryFinal(contestID string) (int, error) {
	return s.changeMany(contestID, scoreboard.RetryFinal, "retry final", func(board *scoreboard.Scoreboard) (int, touched, error) {
		finalists := board.Unsettled()
		return len(finalists), touched{batches: true}, s.arena.runFinalists(board, finalists)
	})
}

// runFinalists refuses a final that would lack someone who has earned a part in it.
func (a *Arena) runFinalists(board *scoreboard.Scoreboard, finalists []*contest.Entry) error {
	kept, err := a.store.KeptUploads(board.Contest().ID)
	if err != nil {
		return err
	}
	var submissions []int64
	var erased []string
	for _, entry := range finalists {
		submissions = append(submissions, entry.ID)
		if _, found := slices.BinarySearch(kept, entry.ID); !found {
			erased = append(erased, entry.Pseudonym)
		}
	}
	if erased == nil {
		_, err = a.queue.Schedule(contest.Final, board.FinalRounds(), submissions)
		return err
	}
	const named = 5
	names := strings.Join(erased[:min(len(erased), named)], ", ")
	if len(erased) > named {
		names += fmt.Sprintf(" and %d more", len(erased)-named)
	}
	return contest.Conflict.RefuseInEnglish("upload_erased", "The uploads of these finalists have been erased, so they cannot run: "+names+
		". Hold the final with fewer finalists, hide these entries, or do without a final.")
}

// DiscardFinal stops a contest's final and forgets its results, published or not.
func (s *Staff) DiscardFinal(contestID string) error {
	return s.change(contestID, scoreboard.DiscardFinal, "discard final", func(*scoreboard.Scoreboard, time.Time) (touched, error) {
		return touched{batches: true}, s.arena.queue.Discard(contestID, contest.Final)
	})
}

// Finale returns where a contest's final and reveal stand.
func (s *Staff) Finale(contestID string) (view.Finale, error) {
	a := s.arena
	board, err := a.scoreboard(contestID)
	if err != nil {
		return view.Finale{}, err
	}
	runs, err := a.store.FinalRuns(contestID)
	if err != nil {
		return view.Finale{}, err
	}
	finale, snapshot := board.Finale(runs, a.now()), a.queue.Snapshot()
	stalls, err := a.dispatcher.Stalls(snapshot)
	finale.Stalls = slices.DeleteFunc(stalls, func(s view.Stall) bool { return s.Contest != contestID })

	each, left := meanTime(runs, snapshot.Usual[contestID]), time.Duration(finale.Runs-finale.Done)
	if left > 0 && each > 0 && len(finale.Stalls) == 0 && !snapshot.Paused(contestID) {
		finale.Ends = a.now().Add(snapshot.Drain + each*left) // on one worker
	}
	return finale, err
}

// meanTime returns how long the finished runs took each, or the usual time if there are none.
func meanTime(runs []scoreboard.Run, usual time.Duration) time.Duration {
	var spent, finished time.Duration
	for _, run := range runs {
		if run.State == contest.Finished {
			spent, finished = spent+run.Took, finished+1
		}
	}
	if finished == 0 {
		return usual
	}
	return spent / finished
}
