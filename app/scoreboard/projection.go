package scoreboard

import (
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

const (
	// rowsBehind is how many revealed rows stay in sight while a reveal climbs a long top.
	rowsBehind = 3
	raceLanes  = 5
)

// Projection returns what the projectors show. It reads no result but through the public's boards.
func (s *Scoreboard) Projection() view.Projection {
	p := view.Projection{Reveal: s.reveal, WithFinal: s.reveal.Stage != contest.NoReveal && s.secretFinal()}
	switch s.reveal.Stage {
	case contest.NoReveal:
		p.Board, p.Records = s.public.Page(0, view.ProjectedRows), s.frozen.records()
		return p
	case contest.Intro:
		// Even the number of rows would tell how many of the pending uploads have scored.
		p.Board, p.Reveal.Top = s.public.Page(0, 0), s.facts.Decisions.Finale.Top
	case contest.Places:
		last := min(max(s.reveal.Open+rowsBehind, view.ProjectedRows), s.reveal.Top)
		p.Board = s.public.Page(max(last-view.ProjectedRows, 0), min(last, view.ProjectedRows))
		if given, _ := s.lineup(); len(given) > 0 {
			latest := given[len(given)-1]
			p.Latest, p.Before = s.public.rowHeldBy(latest), s.frozen.rowHeldBy(latest).Rank
		}
	case contest.Race:
		p.Lanes = s.public.lanes()
	case contest.Podium:
		p.Board = s.public.Page(0, view.ProjectedRows)
	}
	p.Board.Rows = slices.DeleteFunc(p.Board.Rows, func(row view.Row) bool { return row.Rank == 0 })
	return p
}

// Rehearse returns what the projectors would show at a step of a reveal, which was reached forwards (1) or backwards (-1).
func (s *Scoreboard) Rehearse(top, step, by int) (view.Projection, error) {
	d, err := s.StartReveal(top)
	if err != nil {
		return view.Projection{}, err
	}
	d.Finale.Step = s.WithDecisions(d).stepBeyond(step, by)
	return s.WithDecisions(d).Projection(), nil
}

// records returns the entries that were the best of the contest when they came, oldest first.
func (b *Board) records() (records []*contest.Entry) {
	for _, r := range b.scoreboard.facts.Results {
		if r.Role != contest.ByStudent || !b.knows(r) {
			continue
		}
		if records == nil || b.by.Compare(b.scale.Standing(r.Standing, r.Instances), records[len(records)-1].Standing) < 0 {
			records = append(records, b.scale.Entry(&r.Entry))
		}
	}
	return records
}

// lanes leaves out rows whose times do not compare with the winner's: those from outside a final, or that failed in it.
// Answers have no times, and so no race.
func (b *Board) lanes() (lanes []view.Lane) {
	behind := 0
	for i, entry := range b.rows[:min(len(b.rows), raceLanes)] {
		if !b.scoreboard.facts.Contest.Kit.Timed() || entry.Failed() || tier(entry) != tier(b.rows[0]) {
			break
		}
		if i > 0 && b.by.CompareScores(b.rows[i-1].Standing, entry.Standing) != 0 {
			behind++
		}
		lanes = append(lanes, view.Lane{Row: b.Row(i + 1), Behind: behind, Splits: splits(entry.Instances)})
	}
	return lanes
}

// splits says when each accepted instance was done, as a share of the time for all of them.
func splits(instances contest.Breakdown) (shares []float64) {
	var spent time.Duration
	for _, took := range instances.AcceptedTimes() {
		spent += max(took, 1)
		shares = append(shares, float64(spent))
	}
	if shares == nil {
		return []float64{1}
	}
	for i := range shares {
		shares[i] /= float64(spent)
	}
	return shares
}
