package rank

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"flavium/app/contest"
)

func TestTheOrder(t *testing.T) {
	entry := func(id int64, score float64, accepted int, took time.Duration) *contest.Entry {
		return &contest.Entry{ID: id, Uploaded: time.Unix(id, 0), Standing: contest.Standing{Score: score, Accepted: accepted, Time: took}}
	}
	for _, test := range []struct {
		rule          string
		order         contest.Order
		ahead, behind *contest.Entry
	}{
		{"a higher score beats a faster run", contest.Highest, entry(2, 9, 1, time.Minute), entry(1, 8, 2, time.Second)},
		{"at equal scores the later but faster run leads", contest.Highest, entry(2, 9, 1, time.Second), entry(1, 9, 1, time.Minute)},
		{"at equal times the earlier upload leads", contest.Highest, entry(1, 9, 1, time.Second), entry(2, 9, 1, time.Second)},
		{"the lowest score can win", contest.Lowest, entry(2, 8, 1, time.Minute), entry(1, 9, 1, time.Second)},
		{"but not by failing an instance", contest.Lowest, entry(2, 90, 2, time.Minute), entry(1, 9, 1, time.Second)},
	} {
		board := New(test.order, []*contest.Entry{test.behind, test.ahead})
		if board.Rank(test.ahead) != 1 || board.Rank(test.behind) != 2 {
			t.Errorf("not so: %s", test.rule)
		}
	}
}

// The ranks are worked out here by counting, with no sorting, and from the rule as users read it.
func TestAnyChangesGiveTheRanksThatCountingGives(t *testing.T) {
	beats := func(a, b *contest.Entry) bool {
		return a.Score > b.Score || a.Score == b.Score && (a.Time < b.Time || a.Time == b.Time && a.ID < b.ID)
	}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		board := New(contest.Highest, nil)
		var entries []*contest.Entry
		for id := range int64(60) {
			earlier, rows := board, slices.Clone(board.Rows())
			board = board.Clone()
			if len(entries) > 0 && random.IntN(4) == 0 {
				i := random.IntN(len(entries))
				board.Remove(entries[i])
				entries = slices.Delete(entries, i, i+1)
			} else {
				standing := contest.Standing{Score: float64(random.IntN(4)), Time: time.Duration(random.IntN(3))}
				entries = append(entries, &contest.Entry{ID: id, Ticket: max(random.Int64N(10)-4, 0), Standing: standing})
				board.Add(entries[len(entries)-1])
			}
			if !slices.Equal(earlier.Rows(), rows) {
				t.Fatalf("seed %d: a change to a clone changed its original", seed)
			}
			hasRow := func(e *contest.Entry) bool {
				return !slices.ContainsFunc(entries, func(o *contest.Entry) bool { return e.Ticket != 0 && o.Ticket == e.Ticket && beats(o, e) })
			}
			for _, entry := range entries {
				want := 0
				for _, other := range entries {
					if hasRow(entry) && hasRow(other) && !beats(entry, other) {
						want++
					}
				}
				if got := board.Rank(entry); got != want {
					t.Fatalf("seed %d: entry %d has rank %d, want %d", seed, entry.ID, got, want)
				}
			}
			if !slices.Equal(board.Rows(), New(contest.Highest, entries).Rows()) {
				t.Fatalf("seed %d: a board built afresh has other rows", seed)
			}
		}
	}
}

func TestNeighboursWhoseMeasurementsOverlapAreTooClose(t *testing.T) {
	entry := func(score float64, fastest, slowest time.Duration) *contest.Entry {
		return &contest.Entry{Standing: contest.Standing{Score: score}, Spread: contest.Spread{Runs: 3, Fastest: fastest, Slowest: slowest}}
	}
	got := []bool{
		TooClose(contest.Highest, entry(1, 10, 12), entry(1, 11, 14)),
		TooClose(contest.Highest, entry(1, 10, 12), entry(1, 13, 14)),
		TooClose(contest.Highest, entry(2, 10, 12), entry(1, 11, 14)),
	}
	if want := []bool{true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
