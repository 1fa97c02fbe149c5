package arena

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

// Projection returns what a contest's projectors show.
func (a *Arena) Projection(contestID string) (view.Projection, error) {
	s, err := a.standings(contestID)
	if err != nil {
		return view.Projection{}, err
	}
	var projection view.Projection
	s.mu.RLock()
	if s.dates.Phase(a.now()) != contest.Upcoming {
		projection = s.projection()
	}
	s.mu.RUnlock()
	return projection, a.timeLanes(projection.Lanes)
}

// projection reads no result but through the public boards.
func (b *boards) projection() view.Projection {
	p := view.Projection{Reveal: b.reveal, WithFinal: b.reveal.Stage != contest.NoReveal && b.secretFinal()}
	switch b.reveal.Stage {
	case contest.NoReveal:
		p.Board, p.Records = b.publicStretch(0, view.ProjectedRows), b.records()
	case contest.Intro:
		// Even the number of rows would tell how many of the pending uploads have scored.
		p.Board, p.Reveal = b.publicStretch(0, 0), contest.Reveal{Stage: contest.Intro, Top: b.finale.Top}
	case contest.Places:
		last := min(max(b.reveal.Open+rowsBehind, view.ProjectedRows), b.reveal.Top)
		p.Board = b.publicStretch(max(last-view.ProjectedRows, 0), min(last, view.ProjectedRows))
		if b.reveal.Open < b.reveal.Top {
			p.Latest = b.row(b.public, b.reveal.Open+1)
			if before := b.rowBefore(p.Latest.Entry).Rank; before > 0 {
				p.Climbed = before - p.Latest.Rank
			} else {
				p.Newcomer = true
			}
		}
	case contest.Race:
		p.Lanes = b.lanes()
	case contest.Podium:
		p.Board = b.publicStretch(0, view.ProjectedRows)
	}
	if b.reveal.Stage != contest.NoReveal {
		p.Board.Rows = slices.DeleteFunc(p.Board.Rows, func(row view.Row) bool { return row.Rank == 0 })
	}
	return p
}

// lanes leaves out rows whose times do not compare with the winner's: those from outside a final, or that failed in it.
func (b *boards) lanes() (lanes []view.Lane) {
	rows, behind := b.public.Rows(), 0
	for i, entry := range rows[:min(len(rows), raceLanes)] {
		if entry.Failed() || (entry.Final == nil) != (rows[0].Final == nil) {
			break
		}
		if i > 0 && b.contest.Kit.Order.CompareScores(rows[i-1].Standing, entry.Standing) != 0 {
			behind++
		}
		lanes = append(lanes, view.Lane{Row: b.row(b.public, i+1), Behind: behind})
	}
	return lanes
}

// timeLanes fills in the splits from what was recorded for each instance.
func (a *Arena) timeLanes(lanes []view.Lane) (err error) {
	for i, lane := range lanes {
		var instances []contest.InstanceResult
		if lane.Final != nil {
			instances, err = a.store.Instances(lane.Final.Job)
		} else {
			instances, err = a.store.InstancesOf(lane.ID)
		}
		if err != nil {
			return err
		}
		lanes[i].Splits = splits(instances)
	}
	return nil
}

func splits(instances []contest.InstanceResult) (shares []float64) {
	var spent time.Duration
	for _, instance := range instances {
		if instance.Counts && instance.Verdict == contest.Accepted {
			spent += max(instance.Time, 1)
			shares = append(shares, float64(spent))
		}
	}
	if shares == nil {
		return []float64{1}
	}
	for i := range shares {
		shares[i] /= float64(spent)
	}
	return shares
}

// Floor returns who runs now in a contest and who is next, as far as the public may know.
func (a *Arena) Floor(c view.Contest) view.Floor {
	floor, snapshot := view.Floor{Queue: a.Queue(c)}, a.queue.Snapshot()
	if c.Frozen || c.Phase == contest.Upcoming {
		return floor
	}
	for _, claim := range snapshot.Running {
		if claim.Contest == c.ID && claim.Purpose == contest.Judge && claim.Pseudonym == floor.Running {
			floor.Step, _ = claim.Progress.Now()
		}
	}
	for _, place := range snapshot.Waiting {
		if place.Contest == c.ID && place.Role != contest.ByStaff {
			floor.Next = place.Pseudonym
			break
		}
	}
	return floor
}
