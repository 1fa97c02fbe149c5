package scoreboard

import (
	"slices"
	"testing"

	"flavium/app/contest"
	"flavium/app/view"
)

func TestALanguagesPagesHoldItsRowsOfTheWholeBoard(t *testing.T) {
	for seed := range uint64(200) {
		d := newDice(seed)
		facts := d.facts()
		for _, r := range facts.Results {
			r.Language = []string{"c", "go"}[d.IntN(2)]
		}
		board := Build(facts).For(Public)
		want := slices.DeleteFunc(board.Page(0, board.Total()).Rows, func(row view.Row) bool { return row.Rank == 0 || row.Language != "go" })
		var got []view.Row
		for offset := 0; offset <= len(want); offset += 3 {
			page := board.PageIn("go", offset, 3)
			if page.Total != len(want) {
				t.Fatalf("seed %d: %d rows in all, want %d", seed, page.Total, len(want))
			}
			got = append(got, slices.DeleteFunc(page.Rows, func(row view.Row) bool { return row.Rank == 0 && row.Language == "go" })...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestEqualAnswersRankByUploadAndRunNoRace(t *testing.T) {
	first, second := judged(1, 0, accepted(5, 0)), judged(2, 0, accepted(5, 0))
	first.Uploaded = minute(3)
	facts := newFacts(contest.Highest, first, second, judged(4, 0, accepted(6, 0)))
	facts.Contest.Kit.Submission = contest.AnswerSubmission
	if board := Build(facts).For(Staff); ids(board) != "4 2 1" || board.lanes() != nil {
		t.Errorf("got %s, and the lanes %v", ids(board), board.lanes())
	}
}
