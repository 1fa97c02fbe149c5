package arena

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
)

const (
	mostBuckets    = 48
	scoreBins      = 12
	resultsSampled = 500
	failuresShown  = 8
)

// recentStatistics keep a contest's statistics, which take reading all its submissions.
type recentStatistics struct {
	mu      sync.Mutex
	value   view.Statistics
	version uint64
	until   time.Time
}

// Statistics describe how a contest is going. In a large contest they lag, so
// that gathering them takes at most a hundredth of the server's time.
func (s *Staff) Statistics(contestID string) (view.Statistics, error) {
	h, err := s.arena.find(contestID)
	if err != nil {
		return view.Statistics{}, err
	}
	recent := &h.statistics
	recent.mu.Lock()
	defer recent.mu.Unlock()
	if start, version := time.Now(), s.Version(); version != recent.version && start.After(recent.until) {
		value, err := s.arena.gather(h.current.Load())
		if err != nil {
			return value, err
		}
		recent.value, recent.version, recent.until = value, version, start.Add(100*time.Since(start))
	}
	return recent.value, nil
}

func (a *Arena) gather(s *scoreboard.Scoreboard) (statistics view.Statistics, err error) {
	statistics.Scores, statistics.Errors = scoreSpread(s), len(s.SystemErrors())
	if statistics.Bucket, statistics.Activity, err = a.activity(s.Contest().ID); err != nil {
		return statistics, err
	}
	results, err := a.store.RecentInstances(s.Contest().ID, resultsSampled)
	statistics.Sampled, statistics.Failures = len(results), mostFailed(results)
	return statistics, err
}

func (a *Arena) activity(contestID string) (time.Duration, []view.Activity, error) {
	first, last, err := a.store.Span(contestID)
	if err != nil || first == 0 {
		return 0, nil, err
	}
	span := last.Time().Sub(first.Time()).Abs()
	width := span/mostBuckets + 1
	for _, round := range []time.Duration{10 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 4 * time.Hour, 12 * time.Hour, 24 * time.Hour} {
		if round >= width {
			width = round
			break
		}
	}
	start := first.Time().Truncate(width)
	buckets, err := a.store.Buckets(contestID, start, width)
	activity := make([]view.Activity, (span+first.Time().Sub(start))/width+1)
	for i := range activity {
		activity[i].Start = start.Add(time.Duration(i) * width)
	}
	for _, bucket := range buckets {
		into := &activity[min(max(bucket.Number, 0), len(activity)-1)] // the clock may have been set since
		into.Uploads, into.Wait = into.Uploads+bucket.Uploads, time.Duration(bucket.Wait)*time.Microsecond
	}
	return width, activity, err
}

func scoreSpread(s *scoreboard.Scoreboard) []view.ScoreBin {
	var rows []contest.Standing
	for _, row := range s.For(scoreboard.Staff).Rows() {
		if row.Final == nil {
			rows = append(rows, row.Standing)
		} else { // a final's scores are on another scale
			rows = append(rows, row.Final.Qualifying)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	byScore := func(x, y contest.Standing) int { return cmp.Compare(x.Score, y.Score) }
	low, high := slices.MinFunc(rows, byScore).Score, slices.MaxFunc(rows, byScore).Score
	width := high/scoreBins - low/scoreBins // high - low could overflow
	if width == 0 {
		return []view.ScoreBin{{From: low, To: high, Rows: len(rows)}}
	}
	bins := make([]view.ScoreBin, scoreBins)
	for i := range bins {
		bins[i].From, bins[i].To = low+float64(i)*width, low+float64(i+1)*width
	}
	for _, row := range rows {
		bins[min(max(int(row.Score/width-low/width), 0), scoreBins-1)].Rows++
	}
	return bins
}

func mostFailed(results [][]contest.InstanceResult) (failures []view.InstanceFailures) {
	failed, numbers := map[string]int{}, map[string]int{}
	for _, instances := range results {
		for i, instance := range instances {
			if instance.Verdict != contest.Accepted && instance.Verdict != contest.Skipped {
				failed[instance.Name]++
				numbers[instance.Name] = cmp.Or(numbers[instance.Name], i+1) // the newest result's
			}
		}
	}
	for name, n := range failed {
		failures = append(failures, view.InstanceFailures{Number: numbers[name], Name: name, Failed: n})
	}
	slices.SortFunc(failures, func(x, y view.InstanceFailures) int {
		return cmp.Or(cmp.Compare(y.Failed, x.Failed), cmp.Compare(x.Name, y.Name))
	})
	return failures[:min(len(failures), failuresShown)]
}
