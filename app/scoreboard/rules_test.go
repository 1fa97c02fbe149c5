package scoreboard

import (
	"fmt"
	"strings"
	"testing"

	"flavium/app/contest"
	"flavium/app/view"
)

func ruled(order contest.Order, rule contest.Ranking, results ...*Result) Facts {
	facts := newFacts(order, results...)
	facts.Contest.Kit.Ranking = rule
	return facts
}

// table gives a board as "rank:submission=score", best first. A baseline has rank 0.
func table(b *Board) string {
	var rows []string
	for _, row := range b.Page(0, 100).Rows {
		rows = append(rows, fmt.Sprintf("%d:%d=%s", row.Rank, row.ID, contest.FormatScore(row.Score)))
	}
	return strings.Join(rows, " ")
}

func expect(t *testing.T, what string, b *Board, want string) {
	t.Helper()
	if got := table(b); got != want {
		t.Errorf("%s: got %s, want %s", what, got, want)
	}
}

// The figures were worked out by hand, with a limit of 10 s.
func TestEachRuleOnOneExample(t *testing.T) {
	results := []*Result{
		judged(1, 0, accepted(10, 1000), accepted(20, 2000), accepted(40, 4000)),
		judged(2, 0, accepted(5, 2000), accepted(40, 1000), crashed),
		judged(3, 0, accepted(20, 4000), accepted(10, 4000), accepted(10, 1000)),
	}
	type rule = contest.Ranking
	const high, low = contest.Highest, contest.Lowest
	for _, test := range []struct {
		order contest.Order
		rule  rule
		want  string
	}{
		{high, rule{}, "1:1=70 2:2=45 3:3=40"},
		{high, rule{Combine: contest.Mean}, "1:1=23.333333 2:2=15 3:3=13.333333"},
		{low, rule{Combine: contest.Mean}, "1:3=13.333333 2:1=23.333333 3:2=22.5"},
		{high, rule{Combine: contest.Geomean}, "1:1=20 2:3=12.59921 3:2=14.142136"}, // the cube roots of 8000 and 2000, and the root of 200
		{high, rule{Relative: true}, "1:1=200 2:3=150 3:2=125"},                     // against 20, 40 and 40
		{low, rule{Relative: true}, "1:3=225 2:1=125 3:2=125"},                      // against 5, 10 and 10
		{low, rule{Relative: true, Ties: contest.TiesShared}, "1:3=225 2:1=125 2:2=125"},
		{high, rule{Relative: true, Combine: contest.Mean}, "1:1=66.666667 2:3=50 3:2=41.666667"},
		{high, rule{Relative: true, Combine: contest.Geomean}, "1:1=62.996052 2:3=39.685026 3:2=50"},
		{high, rule{Relative: true, Require: contest.AllAccepted}, "1:1=250 2:3=175"}, // against 20, 20 and 40
		{high, rule{By: contest.ByTime}, "1:1=7 2:3=9 3:2=13"},
		{high, rule{By: contest.ByTime, Penalty: 2}, "1:1=7 2:3=9 3:2=23"},
		{high, rule{By: contest.ByTime, Penalty: 2, Combine: contest.Mean}, "1:1=2.333333 2:3=3 3:2=7.666667"},
		{high, rule{By: contest.ByTime, Combine: contest.Geomean}, "1:1=2 2:3=2.519842 3:2=2.714418"}, // the cube roots of 8, 16 and 20
		{high, rule{By: contest.ByTime, Relative: true}, "1:1=175 2:3=150 3:2=150"},
		{high, rule{By: contest.ByTime, Relative: true, Ties: contest.TiesByUpload}, "1:1=175 2:2=150 3:3=150"},
		{high, rule{Require: contest.NoneRejected}, "1:1=70 2:2=45 3:3=40"}, // a crash is no wrong answer
	} {
		expect(t, fmt.Sprintf("%s %+v", test.order, test.rule), Build(ruled(test.order, test.rule, results...)).For(Public), test.want)
	}
}

func TestRelativeScoresAtZeroAndBelow(t *testing.T) {
	for _, test := range []struct {
		order           contest.Order
		best, own, want float64
	}{
		{contest.Highest, 8, 0, 0}, {contest.Highest, 8, -2, 0}, {contest.Highest, 0, 0, 100}, {contest.Highest, 0, -2, 0}, {contest.Highest, -2, -8, 25},
		{contest.Lowest, 0, 8, 0}, {contest.Lowest, 0, 0, 100}, {contest.Lowest, -8, 2, 0}, {contest.Lowest, -8, 0, 0}, {contest.Lowest, -8, -2, 25},
	} {
		facts := ruled(test.order, contest.Ranking{Relative: true}, judged(1, 0, accepted(test.best, 1)), judged(2, 0, accepted(test.own, 1)))
		expect(t, fmt.Sprint(test), Build(facts).For(Public), fmt.Sprint("1:1=100 2:2=", test.want))
	}
}

func TestARelativeScoreGoesByTheBestThatItsAudienceKnows(t *testing.T) {
	baseline, frozen := judged(2, 0, accepted(20, 1)), judged(70, 0, accepted(40, 1))
	baseline.Role = contest.ByBaseline
	s := Build(ruled(contest.Highest, contest.Ranking{Relative: true}, judged(1, 0, accepted(10, 1)), baseline, frozen))
	expect(t, "public", s.For(Public), "0:2=100 1:1=50")
	expect(t, "staff", s.For(Staff), "1:70=100 0:2=50 2:1=25")
	if own := s.For(Public).Figures(70).Score; own != 100 {
		t.Errorf("the owner of a frozen best sees %v", own)
	}
	expect(t, "once it is deleted", s.WithResults([]int64{70}, nil).For(Staff), "0:2=100 1:1=50")

	facts := s.Facts()
	facts.Batches.Final = []Run{finalRun(1, accepted(500, 1)), finalRun(70, accepted(100, 1))}
	expect(t, "a final has its own", Build(facts).For(Staff), "1:1=100 2:70=20 0:2=50")
}

func TestWhatARequirementLeavesUnranked(t *testing.T) {
	wrong, sample := crashed, crashed
	wrong.Verdict, sample.Counts = contest.Rejected, false
	wrongSample := wrong
	wrongSample.Counts = false
	for i, test := range []struct {
		require contest.Requirement
		other   contest.InstanceResult
		want    view.Unranked
	}{
		{contest.AnyAccepted, wrong, ""},
		{contest.AllAccepted, accepted(0, 1), ""}, {contest.AllAccepted, crashed, view.NotAllAccepted}, {contest.AllAccepted, sample, view.NotAllAccepted},
		{contest.NoneRejected, crashed, ""}, {contest.NoneRejected, wrong, view.WrongAnswer}, {contest.NoneRejected, wrongSample, view.WrongAnswer},
	} {
		facts := ruled(contest.Highest, contest.Ranking{Require: test.require}, judged(1, 0, test.other, accepted(1, 1)), judged(2, 0, accepted(0, 1)))
		if got := Build(facts).For(Public).Placing(1); got.Unranked != test.want || got.Rank == 0 != (test.want != "") {
			t.Errorf("case %d: got %+v", i, got)
		}
		facts.Results[0], facts.Batches.Final = judged(1, 0, accepted(1, 1)), []Run{finalRun(1, test.other, accepted(1, 1))}
		if failed := Build(facts).For(Staff).Rows()[0].Failed(); failed != (test.want != "") {
			t.Errorf("case %d: in a final, failed is %v", i, failed)
		}
	}
}

func TestWhichResultHoldsATicketsRow(t *testing.T) {
	results := []*Result{judged(1, 7, accepted(5, 1)), judged(2, 7, accepted(9, 1)), judged(3, 7, accepted(3, 1)), judged(4, 7, crashed), judged(70, 7, accepted(1, 1))}
	under := func(holder contest.RowHolder) *Scoreboard {
		return Build(ruled(contest.Highest, contest.Ranking{Entry: holder}, results...))
	}
	expect(t, "best", under(contest.BestEntry).For(Staff), "1:2=9")
	expect(t, "last", under(contest.LastEntry).For(Staff), "1:70=1")
	expect(t, "last before the freeze that scored", under(contest.LastEntry).For(Public), "1:3=3")
	expect(t, "none chosen", under(contest.ChosenEntry).For(Staff), "1:2=9")
	results[0].Chosen, results[4].Chosen = 1, 2
	expect(t, "chosen last", under(contest.ChosenEntry).For(Staff), "1:70=1")
	expect(t, "chosen of what the public knows", under(contest.ChosenEntry).For(Public), "1:1=5")
	if got := under(contest.ChosenEntry).Qualified(1)[0].ID; got != 70 {
		t.Errorf("%d enters the final", got)
	}
}

func TestAllWhoShareTheLastRankEnterTheFinal(t *testing.T) {
	s := Build(ruled(contest.Highest, contest.Ranking{Ties: contest.TiesShared},
		judged(1, 0, accepted(5, 9)), judged(2, 0, accepted(5, 1)), judged(3, 0, accepted(9, 1)), judged(4, 0, accepted(1, 1))))
	expect(t, "shared", s.For(Public), "1:3=9 2:1=5 2:2=5 4:4=1")
	if got := s.For(Public).Placing(1); len(s.Qualified(2)) != 3 || got.Percentile != 33 {
		t.Errorf("got %d finalists, and %+v", len(s.Qualified(2)), got)
	}
}
