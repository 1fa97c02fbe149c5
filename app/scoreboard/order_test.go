package scoreboard

import (
	"slices"
	"testing"
	"time"

	"flavium/app/contest"
)

func TestTheOrder(t *testing.T) {
	type instances = []contest.InstanceResult
	for _, test := range []struct {
		rule           string
		order          contest.Order
		earlier, later instances
		want           string
	}{
		{"a higher score beats a faster run", contest.Highest, instances{accepted(8, 1)}, instances{accepted(9, 50)}, "2 1"},
		{"and more accepted instances", contest.Highest, instances{accepted(4, 1), accepted(4, 1)}, instances{accepted(9, 1), crashed}, "2 1"},
		{"at equal scores the faster run leads", contest.Highest, instances{accepted(9, 50)}, instances{accepted(9, 1)}, "2 1"},
		{"at equal times the earlier upload leads", contest.Highest, instances{accepted(9, 1)}, instances{accepted(9, 1)}, "1 2"},
		{"the lowest score can win", contest.Lowest, instances{accepted(9, 1)}, instances{accepted(8, 50)}, "2 1"},
		{"but not by failing an instance", contest.Lowest, instances{accepted(9, 1), crashed}, instances{accepted(9, 1), accepted(90, 1)}, "2 1"},
		{"negative scores rank", contest.Highest, instances{accepted(-5, 1)}, instances{accepted(-4, 50)}, "2 1"},
		{"but not by failing an instance", contest.Highest, instances{accepted(-5, 1), crashed}, instances{accepted(-5, 1), accepted(-5, 1)}, "2 1"},
		{"nor if only the failed one would cost", contest.Highest, instances{accepted(10, 1), crashed}, instances{accepted(10, 1), accepted(-5, 1)}, "2 1"},
	} {
		if got := ids(Build(newFacts(test.order, judged(1, 0, test.earlier...), judged(2, 0, test.later...))).For(Public)); got != test.want {
			t.Errorf("%s: got %s", test.rule, got)
		}
	}
}

// The ranks are worked out here by counting, with no sorting, and from the rule as users read it.
func TestRanksAreThoseThatCountingGives(t *testing.T) {
	beats := func(a, b *Result) bool {
		return a.Score > b.Score || a.Score == b.Score && (a.Time < b.Time || a.Time == b.Time && a.ID < b.ID)
	}
	for seed := range uint64(30) {
		d := newDice(seed)
		var results []*Result
		for id := range int64(50) {
			results = append(results, judged(id+1, max(d.Int64N(10)-4, 0), accepted(float64(d.IntN(4)), d.IntN(3))))
		}
		hasRow := func(r *Result) bool {
			return !slices.ContainsFunc(results, func(o *Result) bool { return r.Ticket != 0 && o.Ticket == r.Ticket && beats(o, r) })
		}
		board := Build(newFacts(contest.Highest, results...)).For(Public)
		for _, r := range results {
			want := 0
			for _, other := range results {
				if hasRow(r) && hasRow(other) && !beats(r, other) {
					want++
				}
			}
			if got := board.Placing(r.ID).Rank; got != want {
				t.Fatalf("seed %d: submission %d has rank %d, want %d", seed, r.ID, got, want)
			}
		}
	}
}

func TestNeighboursWhoseMeasurementsOverlapAreTooClose(t *testing.T) {
	measured := func(id int64, score float64, fastest, slowest time.Duration) *Result {
		r := judged(id, 0, accepted(score, int(id)))
		r.Spread = contest.Spread{Runs: 3, Fastest: fastest, Slowest: slowest}
		return r
	}
	var got []bool
	facts := newFacts(contest.Highest, measured(1, 2, 10, 12), measured(2, 1, 10, 12), measured(3, 1, 11, 14), measured(4, 1, 15, 16))
	for _, row := range Build(facts).For(Public).Page(0, 10).Rows {
		got = append(got, row.TooClose)
	}
	if want := []bool{false, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFinalistsRankByTheFinalAboveEveryoneElse(t *testing.T) {
	rows := []struct {
		rule  string
		score float64
		final []contest.InstanceResult // one for each round
	}{
		{"steady", 1, []contest.InstanceResult{accepted(5, 30), accepted(5, 10), accepted(5, 20)}},
		{"a failed repeat counts as the slowest", 2, []contest.InstanceResult{accepted(5, 5), crashed, accepted(5, 25)}},
		{"a better repeat does not raise the score", 3, []contest.InstanceResult{accepted(4, 1), accepted(9, 1), accepted(9, 1)}},
		{"any score beats a failure", 4, []contest.InstanceResult{accepted(-1, 1)}},
		{"failed, better in the contest", 9, []contest.InstanceResult{crashed, accepted(9, 1), accepted(9, 1)}},
		{"failed", 8, []contest.InstanceResult{crashed}},
		{"no finalist", 100, nil},
	}
	facts := newFacts(contest.Highest)
	for i, row := range slices.Backward(rows) {
		id := int64(len(rows) - i)
		facts.Results = append(facts.Results, judged(id, 0, accepted(row.score, 1)))
		for _, instance := range row.final {
			facts.Batches.Final = append(facts.Batches.Final, finalRun(id, instance))
		}
	}
	board := Build(facts).For(Staff)
	for i, got := range board.Rows() {
		if got.ID != int64(len(rows)-i) {
			t.Errorf("place %d is not: %s", i+1, rows[i].rule)
		}
	}
	if got := board.Rows()[0]; got.Time != 20*time.Millisecond || got.Instances.AcceptedTimes()[0] != got.Time {
		t.Errorf("got %v and %v, want the median run", got.Time, got.Instances.AcceptedTimes())
	}
}

func TestRecordsAreTheEntriesThatLedWhenTheyCame(t *testing.T) {
	facts := newFacts(contest.Highest)
	for i, score := range []float64{5, 3, 7, 7, 6, 8} {
		facts.Results = append(facts.Results, judged(int64(i+1), 0, accepted(score, 1)))
	}
	var got []int64
	for _, record := range Build(facts).Projection().Records {
		got = append(got, record.ID)
	}
	if want := []int64{1, 3, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
