package rank_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/rank"
)

func TestFinalistsRankByTheFinalAboveEveryoneElse(t *testing.T) {
	scored := func(score float64, ms time.Duration) rank.Run {
		return rank.Run{Job: int64(ms), Verdict: contest.Scored, Standing: contest.Standing{Score: score, Time: ms * time.Millisecond}}
	}
	failed := rank.Run{Verdict: contest.NoScore}
	entry := func(name string, score float64, runs ...rank.Run) *contest.Entry {
		e := contest.Entry{Pseudonym: name, Standing: contest.Standing{Score: score}}
		if len(runs) > 0 {
			e = rank.Finalist(contest.Highest, e, runs)
		}
		return &e
	}
	want := []*contest.Entry{
		entry("steady", 1, scored(5, 30), scored(5, 10), scored(5, 20)),
		entry("a failed repeat counts as the slowest", 2, scored(5, 5), failed, scored(5, 25)),
		entry("a better repeat does not raise the score", 3, scored(4, 1), scored(9, 1), scored(9, 1)),
		entry("any score beats a failure", 4, scored(-1, 1)),
		entry("failed, better in the contest", 9, failed, scored(9, 1), scored(9, 1)),
		entry("failed", 8, failed),
		entry("no finalist", 100),
	}
	backwards := slices.Clone(want)
	slices.Reverse(backwards)
	for i, got := range rank.New(contest.Highest, backwards).Rows() {
		if got != want[i] {
			t.Errorf("place %d: got %q, want %q", i+1, got.Pseudonym, want[i].Pseudonym)
		}
	}
	if got := want[0]; got.Time != 20*time.Millisecond || got.Final.Job != 20 {
		t.Errorf("got %v from job %d, want the median run", got.Time, got.Final.Job)
	}
}

func TestRecordsAreTheEntriesThatLedWhenTheyCame(t *testing.T) {
	var entries []*contest.Entry
	for i, score := range []float64{5, 3, 7, 7, 6, 8} {
		entries = slices.Insert(entries, 0, &contest.Entry{ID: int64(i), Uploaded: time.Unix(int64(i), 0), Standing: contest.Standing{Score: score}})
	}
	for seed := range uint64(50) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		var got []int64
		for _, record := range rank.Records(contest.Highest, entries) {
			got = append(got, record.ID)
		}
		if want := []int64{0, 2, 5}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
