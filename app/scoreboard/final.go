package scoreboard

import (
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// Run is one job of a final.
type Run struct {
	Submission int64
	Round      int // from 0
	State      contest.State
	Took       time.Duration // on the clock, once it has finished

	Verdict contest.Verdict
	Cause   string // of a system error
	contest.Standing
	Instances contest.Breakdown
	CPU       time.Duration
	Memory    contest.Bytes
	Metrics   contest.Metrics
	Revision  string
	Disturbed bool
}

// Unfinished reports whether the run waits or runs.
func (r Run) Unfinished() bool { return r.State == contest.Waiting || r.State == contest.Running }

// counts reports whether the run has a result of the finalist's own making.
func (r Run) counts() bool { return r.State == contest.Finished && r.Verdict != contest.SystemError }

// final is what the boards need of a contest's final.
type final struct {
	state view.FinalState

	// The rest is set once it has ended, so that no board goes by half a final.
	entries   map[int64]*contest.Entry // by submission
	unsettled []int64                  // finalists that have no result
	outdated  bool                     // the contest has changed since one of its runs
	signed    bool                     // one of its instances has scored below zero
}

// joinTo lets a board know the final.
func (f final) joinTo(b *Board) {
	b.finalists, b.scale.Signed = f.entries, b.scale.Signed || f.signed
}

func (s *Scoreboard) sumUpFinal() final {
	runs := s.facts.Batches.Final
	switch {
	case len(runs) == 0:
		return final{}
	case slices.ContainsFunc(runs, Run.Unfinished):
		return final{state: view.FinalRunning}
	}
	ended := final{state: view.FinalEnded, entries: map[int64]*contest.Entry{}}
	ended.outdated = slices.ContainsFunc(runs, func(r Run) bool { return r.counts() && r.Revision != s.facts.Contest.Kit.FinalRevision })
	finalists, scale := s.finalists(runs)
	ended.signed = scale.Signed
	for _, finalist := range finalists {
		if finalist.Final == nil {
			ended.unsettled = append(ended.unsettled, finalist.ID)
		} else {
			ended.entries[finalist.ID] = finalist.Entry
		}
	}
	return ended
}

// finalists sums up a final's runs so far for each submission that still competes, best first, on a scale of the final's own.
// A run that was cancelled or ended in a system error is not held against anyone.
func (s *Scoreboard) finalists(runs []Run) (finalists []view.Finalist, scale contest.Scale) {
	scale = s.facts.Contest.Kit.Scale()
	bySubmission := map[int64][]Run{}
	for _, run := range runs {
		bySubmission[run.Submission] = append(bySubmission[run.Submission], run)
	}
	for submission, own := range bySubmission {
		if r := s.result(submission); r != nil && s.competes(r) {
			finalists = append(finalists, finalistOf(scale, s.staff.scale.Entry(&r.Entry), own))
		}
	}
	for _, f := range finalists {
		if tier(f.Entry) == 0 {
			scale.Learn(f.Standing, f.Instances)
		}
	}
	for i, f := range finalists {
		if tier(f.Entry) == 0 {
			finalists[i].Entry = scale.Entry(f.Entry)
		}
	}
	slices.SortFunc(finalists, func(x, y view.Finalist) int { return ranking{by: scale.Ordering()}.compare(x.Entry, y.Entry) })
	return finalists, scale
}

func finalistOf(scale contest.Scale, entry *contest.Entry, runs []Run) view.Finalist {
	f := view.Finalist{Entry: entry}
	var counted []Run
	for _, run := range runs {
		switch {
		case run.counts():
			if counted = append(counted, run); run.Disturbed {
				f.Disturbed++
			}
		case run.State == contest.Cancelled:
			f.Fault = "The run was cancelled, or its upload had been erased."
		case !run.Unfinished():
			f.Fault = "System error: " + run.Cause
		}
	}
	if f.Runs = len(counted); f.Runs > 0 {
		f.Entry = new(byFinal(scale, *entry, counted))
	}
	return f
}

// byFinal returns an entry with the plain total of its runs in a final. As in the contest,
// the first run decides verdict and score, and the time is the median of all.
func byFinal(scale contest.Scale, entry contest.Entry, runs []Run) contest.Entry {
	first := runs[0]
	entry.Final = &contest.FinalResult{Verdict: first.Verdict, Qualifying: entry.Standing}
	entry.Standing, entry.Spread, entry.Instances = contest.Standing{}, contest.Spread{}, first.Instances
	entry.CPU, entry.Memory, entry.Metrics = first.CPU, first.Memory, first.Metrics
	if first.Verdict == contest.Scored && !scale.Require.MetBy(first.Instances) {
		entry.Final.Verdict = contest.NoScore
	}
	if entry.Failed() {
		return entry
	}
	var repeats []contest.Measurement
	for _, run := range runs[1:] {
		repeats = append(repeats, contest.Measurement{Standing: run.Standing, Scored: run.Verdict == contest.Scored})
	}
	entry.Standing = first.Standing
	entry.Time, entry.Spread = scale.Order.Median(first.Standing, repeats)
	if median := slices.IndexFunc(runs, func(run Run) bool { return run.Standing == entry.Standing }); median >= 0 {
		entry.Instances = runs[median].Instances
	}
	return entry
}

// FinalRounds is how often each finalist runs: an odd number, so that the median was really measured.
func (s *Scoreboard) FinalRounds() int {
	repeats := s.facts.Contest.Timing.Repeats
	return max(repeats-1+repeats%2, 1)
}

// Qualified returns the true top with those who share its last rank, or with 0 every row.
func (s *Scoreboard) Qualified(top int) []*contest.Entry {
	if top == 0 || top >= len(s.staff.rows) {
		return s.staff.rows
	}
	return s.staff.rows[:s.staff.lastPlaceLike(s.staff.rows[top-1])]
}

// Unsettled returns the finalists whose runs have all ended without a result.
func (s *Scoreboard) Unsettled() (finalists []*contest.Entry) {
	for _, submission := range s.final.unsettled {
		finalists = append(finalists, &s.result(submission).Entry)
	}
	return finalists
}

// secretFinal reports whether there is a final that has not been published.
func (s *Scoreboard) secretFinal() bool {
	return s.final.state != view.NoFinal && !s.facts.Decisions.Finale.Published
}

// Finale returns where the final and the reveal stand, given the final's runs as they are now.
func (s *Scoreboard) Finale(runs []Run, now time.Time) view.Finale {
	finalists, _ := s.finalists(runs)
	f := view.Finale{
		Final: s.final.state, Runs: len(runs), Finalists: finalists, Unsettled: len(s.final.unsettled), Reveal: s.reveal,
		Published: s.final.state != view.NoFinal && (!s.secretFinal() || s.reveal.Stage == contest.Podium),
	}
	for _, run := range runs {
		if f.Rounds = run.Round + 1; !run.Unfinished() {
			f.Done++
		}
	}
	if _, withheld := s.lineup(); s.reveal.Open > 0 {
		f.Next = withheld[0]
	}
	if err := s.Allows(StartFinal, now); err != nil {
		f.FinalObstacle = err.Error()
	}
	if err := s.Allows(StartReveal, now); err != nil {
		f.RevealObstacle = err.Error()
	}
	return f
}
