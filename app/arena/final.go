package arena

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/rank"
	"flavium/app/store"
	"flavium/app/view"
)

// final is what the boards need of a contest's final.
type final struct {
	state view.FinalState
	// The rest is set once it has ended, so that no board goes by half a final.
	entries   map[int64]*contest.Entry // by submission
	unsettled []int64                  // finalists that have no result
}

func (b *boards) finalOf(jobs []store.Job) final {
	switch {
	case len(jobs) == 0:
		return final{}
	case slices.ContainsFunc(jobs, store.Job.Unfinished):
		return final{state: view.FinalRunning}
	}
	ended := final{state: view.FinalEnded, entries: map[int64]*contest.Entry{}}
	for _, finalist := range b.finalists(jobs) {
		if finalist.Final == nil {
			ended.unsettled = append(ended.unsettled, finalist.ID)
		} else {
			ended.entries[finalist.ID] = finalist.Entry
		}
	}
	return ended
}

// finalists sums up a final's jobs for each entry that is still listed. A run
// that was cancelled or ended in a system error is not held against anyone.
func (b *boards) finalists(jobs []store.Job) (finalists []view.Finalist) {
	byEntry := map[int64][]store.Job{}
	for _, job := range jobs {
		if entry := b.entries[job.SubmissionID]; entry != nil {
			if byEntry[entry.ID] == nil {
				finalists = append(finalists, view.Finalist{Entry: entry})
			}
			byEntry[entry.ID] = append(byEntry[entry.ID], job)
		}
	}
	for i := range finalists {
		f := &finalists[i]
		entry := *f.Entry
		var runs []rank.Run
		for _, job := range byEntry[f.ID] {
			switch {
			case job.Unfinished():
			case job.State == contest.Cancelled:
				f.Fault = "The run was cancelled, or its upload had been erased."
			case job.Verdict == contest.SystemError:
				f.Fault = "System error: " + job.Cause
			default:
				if runs = append(runs, rank.Run{Job: job.ID, Verdict: job.Verdict, Standing: job.Standing}); len(runs) == 1 {
					entry.CPU, entry.Memory, entry.Metrics, entry.Revision = job.CPU, job.Memory, job.Metrics, job.Revision
				}
			}
		}
		if f.Runs = len(runs); f.Runs > 0 {
			f.Entry = new(rank.Finalist(b.contest.Kit.Order, entry, runs))
		}
	}
	return finalists
}

// finalRounds is how often each finalist runs: an odd number, so that the median was really measured.
func finalRounds(c *contest.Contest) int { return max(c.Timing.Repeats-1+c.Timing.Repeats%2, 1) }

// onFinale carries out and audits an action on a contest's finale, one at a
// time. The action is given standings that have just been read afresh.
func (s *Staff) onFinale(contestID, action string, do func(*standings) (int, error)) (int, error) {
	a := s.arena
	a.managing.Lock()
	defer a.managing.Unlock()
	return s.onResults(contestID, action, func(standings *standings) (int, error) {
		if err := standings.reload(nil); err != nil {
			return 0, err
		}
		n, err := do(standings)
		if err != nil {
			return 0, err
		}
		return n, a.rebuild(standings)
	})
}

// read calls a function with the boards held still.
func (s *standings) read(with func(*boards) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return with(&s.boards)
}

// backlog is what could still change a contest's results.
type backlog struct {
	uploads int  // that wait or run
	rejudge bool // one has been neither applied nor discarded
	err     error
}

func (a *Arena) backlog(contestID string) (b backlog) {
	snapshot := a.queue.Snapshot()
	b.uploads = snapshot.Count(contestID)
	for _, claim := range snapshot.Running {
		if claim.Contest == contestID && claim.Purpose == contest.Judge {
			b.uploads++
		}
	}
	b.rejudge, b.err = a.store.HasRejudge(contestID)
	return b
}

// settled refuses unless the contest's results are all in.
func (b *boards) settled(now time.Time, left backlog) error {
	switch {
	case b.finale.Stage != contest.NoReveal:
		return refuseRevealing()
	case b.dates.Phase(now) != contest.Closed:
		return contest.Conflict.RefuseInEnglish("not_closed", "The contest has not closed, so its top can still change. Close it first.")
	case left.rejudge:
		return contest.Conflict.RefuseInEnglish("rejudge_pending", "A rejudge could still change the ranking. Apply or discard it first, on the contest's Results page.")
	case b.outdated > 0 && b.final.state == view.NoFinal:
		return contest.Conflict.RefuseInEnglish("results_outdated", fmt.Sprintf(
			"Results from before the contest changed: %d. Keep, rejudge or archive them first, on the contest's Results page.", b.outdated))
	case left.uploads > 0:
		return contest.Conflict.RefuseInEnglish("uploads_waiting", fmt.Sprintf("Uploads still to be judged: %d. Wait for them, or cancel them.", left.uploads))
	}
	return left.err
}

func (b *boards) mayStartFinal(now time.Time, left backlog) error {
	switch {
	case len(b.contest.Kit.FinalInstances) == 0:
		return contest.Conflict.RefuseInEnglish("no_final_instances", "This contest has no final. Set finalInstances and keepUploadsUntil in the configuration, and reload.")
	case b.final.state != view.NoFinal:
		return contest.Conflict.RefuseInEnglish("final_exists", "This contest has a final already. Discard it to run another.")
	}
	if err := b.settled(now, left); err != nil || len(b.truth.Rows()) > 0 {
		return err
	}
	return contest.Conflict.RefuseInEnglish("no_entries", "Nobody has scored, so there is nobody to run in a final.")
}

// StartFinal runs the true top, or with 0 every row, on the final instances. It returns how many finalists there are.
func (s *Staff) StartFinal(contestID string, top int) (int, error) {
	if top < 0 {
		return 0, contest.Invalid.RefuseInEnglish("bad_count", "Give the number of finalists, or 0 for all.")
	}
	a := s.arena
	return s.onFinale(contestID, "start final", func(standings *standings) (int, error) {
		left := a.backlog(contestID)
		var c *contest.Contest
		var rows []*contest.Entry
		err := standings.read(func(b *boards) error {
			c, rows = b.contest, slices.Clone(b.truth.Rows())
			return b.mayStartFinal(a.now(), left)
		})
		if err != nil {
			return 0, err
		}
		if top > 0 {
			rows = rows[:min(top, len(rows))]
		}
		if err := a.checkKept(contestID, rows); err != nil {
			return 0, err
		}
		if err := a.store.SetFinale(store.Finale{Contest: contestID, Kit: c.Kit.Digest}); err != nil {
			return 0, err
		}
		_, err = a.queue.Schedule(contest.Final, finalRounds(c), idsOf(rows))
		return len(rows), err
	})
}

func idsOf(entries []*contest.Entry) (ids []int64) {
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

// checkKept refuses a final that would lack someone who has earned a part in it.
func (a *Arena) checkKept(contestID string, finalists []*contest.Entry) error {
	kept, err := a.store.KeptUploads(contestID)
	var erased []string
	for _, entry := range finalists {
		if _, found := slices.BinarySearch(kept, entry.ID); !found {
			erased = append(erased, entry.Pseudonym)
		}
	}
	if err != nil || erased == nil {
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

// RetryFinal runs the finalists again that have no result, and returns how many there are.
func (s *Staff) RetryFinal(contestID string) (int, error) {
	a := s.arena
	return s.onFinale(contestID, "retry final", func(standings *standings) (int, error) {
		var c *contest.Contest
		var unsettled []*contest.Entry
		err := standings.read(func(b *boards) error {
			c = b.contest
			for _, id := range b.final.unsettled {
				unsettled = append(unsettled, b.entries[id])
			}
			switch {
			case b.finale.Stage != contest.NoReveal:
				return refuseRevealing()
			case unsettled == nil || b.finale.Published:
				return contest.Conflict.RefuseInEnglish("nothing_to_retry", "Only finalists without a result can run again, once the final has ended and before it is published.")
			}
			return b.sameKit()
		})
		if err == nil {
			err = a.checkKept(contestID, unsettled)
		}
		if err == nil {
			_, err = a.queue.Schedule(contest.Final, finalRounds(c), idsOf(unsettled))
		}
		return len(unsettled), err
	})
}

// sameKit refuses a final whose runs may not all have had the same terms.
func (b *boards) sameKit() error {
	if b.finale.Kit == b.contest.Kit.Digest {
		return nil
	}
	return contest.Conflict.RefuseInEnglish("final_outdated", "The contest's scripts, instances or limits have changed since the final began. Discard it and run it again, or undo the change.")
}

// DiscardFinal stops a contest's final and forgets its results, published or not.
func (s *Staff) DiscardFinal(contestID string) error {
	_, err := s.onFinale(contestID, "discard final", func(standings *standings) (n int, err error) {
		err = standings.read(func(b *boards) error {
			if n = len(b.final.entries); b.finale.Stage != contest.NoReveal {
				return refuseRevealing()
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		return n, s.arena.queue.Discard(contestID, contest.Final)
	})
	return err
}

// Finale returns where a contest's final and reveal stand.
func (s *Staff) Finale(contestID string) (view.Finale, error) {
	a := s.arena
	standings, err := a.standings(contestID)
	if err != nil {
		return view.Finale{}, err
	}
	jobs, err := a.store.FinalRuns(contestID)
	if err != nil {
		return view.Finale{}, err
	}
	state, left := a.finalProgress(contestID, jobs), a.backlog(contestID)
	if state.Stalls, err = a.stalls(a.queue.Snapshot()); err != nil {
		return view.Finale{}, err
	}
	if state.Stalls = slices.DeleteFunc(state.Stalls, func(s view.Stall) bool { return s.Contest != contestID }); len(state.Stalls) > 0 {
		state.Ends = time.Time{}
	}
	standings.mu.RLock()
	missed := standings.final.state == view.FinalRunning && state.Done == state.Runs
	standings.mu.RUnlock()
	if missed { // its last job was cancelled or given up, which no worker reports
		if err := a.rebuild(standings); err != nil {
			return view.Finale{}, err
		}
	}
	return state, standings.read(func(b *boards) error {
		state.Final, state.Unsettled, state.Reveal = b.final.state, len(b.final.unsettled), b.reveal
		state.Published = b.final.state != view.NoFinal && (b.finale.Published || b.reveal.Stage == contest.Podium)
		state.Finalists = b.finalists(jobs)
		entries := make([]*contest.Entry, len(state.Finalists))
		for i, finalist := range state.Finalists {
			entries[i] = finalist.Entry
		}
		board := rank.New(b.contest.Kit.Order, entries)
		slices.SortFunc(state.Finalists, func(x, y view.Finalist) int { return board.Rank(x.Entry) - board.Rank(y.Entry) })
		if b.reveal.Open > 0 {
			state.Next = b.row(b.truth, b.reveal.Open)
		}
		if err := b.mayStartFinal(a.now(), left); err != nil {
			state.FinalObstacle = err.Error()
		}
		if err := b.mayReveal(a.now(), left); err != nil {
			state.RevealObstacle = err.Error()
		}
		return nil
	})
}

// finalProgress counts a final's jobs, and expects those to come to take as long as those that are done.
func (a *Arena) finalProgress(contestID string, jobs []store.Job) view.Finale {
	state := view.Finale{Runs: len(jobs)}
	var spent, measured time.Duration
	for _, job := range jobs {
		if state.Rounds = job.Round + 1; !job.Unfinished() {
			state.Done++
		}
		if job.State == contest.Finished {
			spent, measured = spent+job.FinishedAt.Time().Sub(job.StartedAt.Time()), measured+1
		}
	}
	snapshot := a.queue.Snapshot()
	each := snapshot.Usual[contestID]
	if measured > 0 {
		each = spent / measured
	}
	if left := state.Runs - state.Done; left > 0 && each > 0 && !snapshot.Paused(contestID) {
		state.Ends = a.now().Add(snapshot.Drain + each*time.Duration(left)) // on one worker
	}
	return state
}
