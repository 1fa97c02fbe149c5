package e2e

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

func TestExportsHoldEveryResult(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"), rig.Shell("other"))
	low, failed := a.Judge("sat", rig.Score(-1.5)), a.Judge("sat", "exit 1\n")
	a.Judge("other", rig.Score(9))
	a.Act("/contests/sat/freeze")
	high := a.Judge("sat", rig.Score(2))
	a.Act("/queue/pause")
	waiting := a.Submit("sat", rig.Score(3))

	file := a.Staff(http.MethodGet, "/contests/sat/export.csv", "").Is(http.StatusOK).Body
	rig.Equal(t, "CSV", csvColumns(t, file, "rank", "pseudonym", "score", "time_ms", "verdict", "state"), []string{
		fmt.Sprintf("1 %s 2 %v scored finished", high.Pseudonym, high.TimeMS), fmt.Sprintf("2 %s -1.5 %v scored finished", low.Pseudonym, low.TimeMS),
		failed.Pseudonym + " run-failed finished", waiting.Pseudonym + " waiting",
	})
	a.Staff(http.MethodGet, "/contests/sat/export.csv?separator=semicolon", "").Is(http.StatusOK, "2;"+low.Pseudonym+";-1,5;")
	a.Staff(http.MethodGet, "/contests/sat/export.csv?separator=tab", "").Is(http.StatusBadRequest, "bad_separator")
	a.Staff(http.MethodGet, "/contests/none/export.csv", "").Is(http.StatusNotFound)

	type result struct {
		Rank      int
		Pseudonym string
		Score     float64
	}
	json := a.Staff(http.MethodGet, "/contests/sat/export.json", "").Is(http.StatusOK)
	rig.Equal(t, "JSON", rig.Decode[struct{ Results []result }](json).Results,
		[]result{{1, high.Pseudonym, 2}, {2, low.Pseudonym, -1.5}, {0, failed.Pseudonym, 0}, {0, waiting.Pseudonym, 0}})
	rig.Lacks(t, file+json.Body, low.ID, failed.ID, high.ID, waiting.ID)

	a.SignIn()
	rig.Equal(t, "the page's CSV", a.Get("/admin/contests/sat/export.csv").Is(http.StatusOK).Body, file)
	// The waiting upload is still there, but its owner was told that nobody keeps it.
	a.Staff(http.MethodGet, "/contests/sat/uploads.zip", "").Is(http.StatusConflict, "keepUploadsUntil")
}

func TestUploadsStandOnceForEachPerson(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat", "tickets: issued", "starter: starter.sh", "keepUploadsUntil: 2099-01-01T00:00:00Z"))
	a := folder.Write("starter.sh", "# begin here\n").Start()
	codes := rig.Decode[struct{ Tickets []string }](a.Staff(http.MethodPost, "/contests/sat/tickets", `{"count": 2}`)).Tickets
	want := map[string]string{"sat-uploads/base/solution.sh": "# begin here\n"}
	for i, upload := range []struct{ ticket, source, root string }{
		{codes[0], rig.Score(1), "other"}, {codes[0], "# \xfc\r\n" + rig.Score(3), "submissions"}, {codes[0], rig.Score(2), "other"},
		{codes[1], "exit 1\n", "other"}, {codes[1], "exit 2\n", "submissions"},
	} {
		name := strings.ToLower(strings.ReplaceAll(a.Judge("sat", upload.source, "ticket", upload.ticket).Pseudonym, " ", "-"))
		want[fmt.Sprintf("sat-uploads/%s/%s-%d/solution.sh", upload.root, name, i+1)] = upload.source
	}
	packed := a.Staff(http.MethodGet, "/contests/sat/uploads.zip", "").Is(http.StatusOK).Body
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	rig.Must(t, err)
	got := map[string]string{}
	for _, member := range archive.File {
		file, err := member.Open()
		rig.Must(t, err)
		content, err := io.ReadAll(file)
		rig.Must(t, err)
		got[member.Name] = string(content)
	}
	rig.Equal(t, "the ZIP", got, want)

	a.SetTime(time.Date(2099, 1, 2, 0, 0, 0, 0, time.UTC))
	a.Staff(http.MethodGet, "/contests/sat/uploads.zip", "").Is(http.StatusConflict, "uploads_not_kept")
}

func TestTheArchiveIsWholeAndKeepsTheFreeze(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", `title: "<script>SAT"`))
	var early []string
	for i := range 27 { // more than a page
		early = append(early, a.Submit("sat", rig.Score(float64(i))).Pseudonym)
	}
	a.Act("/contests/sat/freeze")
	late := a.Judge("sat", rig.Score(424.242))
	a.Act("/contests/sat/close")
	archive := func() rig.Answer { return a.Staff(http.MethodGet, "/contests/sat/leaderboard.html", "") }

	frozen := archive().Is(http.StatusOK, "Not final", "Frozen", "&lt;script&gt;SAT").Body
	rig.Contains(t, frozen, early...)
	rig.Lacks(t, frozen, "424.242", late.Pseudonym+" ")
	a.Act("/contests/sat/unfreeze")
	final := archive().Is(http.StatusOK, "424.242", late.Pseudonym).Body
	rig.Equal(t, "rows", strings.Count(final, `<tr id="row-`), 28)
	rig.Lacks(t, strings.ReplaceAll(final, "url(data:", ""), "Not final", "<script", "<link", "src=", "href=", "url(", late.ID)
}

func TestExportsAndReceiptsGoByTheFinal(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat", "checkScript: checker/check.sh", "finalInstances: final", "keepUploadsUntil: 2099-01-01T00:00:00Z"))
	a := folder.Write("instances/1.in", "contest\n").Write("final/1.in", "final\n").
		Write("checker/check.sh", "#!/bin/sh\ncat >\"$3/score.txt\"\nexit 42\n").Start()
	judge := func(inContest, inFinal string) rig.Submission {
		return a.Judge("sat", fmt.Sprintf(`if [ "$(cat)" = final ]; then %s; else %s; fi`, inFinal, inContest))
	}
	crashes, wins, third := judge("echo 30", "exit 1"), judge("echo 20", "echo 424.242"), judge("echo 10", "echo 999")
	before := receiptOf(a, wins)
	a.Act("/contests/sat/close")
	a.Staff(http.MethodPost, "/contests/sat/final", `{"count": 2}`).Is(http.StatusOK)
	results := func() string { return a.Staff(http.MethodGet, "/contests/sat/export.csv", "").Body }
	rig.Eventually(t, "the final has ended", func() bool { return strings.Contains(results(), "424.242") })

	rig.Equal(t, "CSV", csvColumns(t, results(), "rank", "pseudonym", "score", "final_verdict", "final_score"), []string{
		"1 " + wins.Pseudonym + " 20 scored 424.242", "2 " + crashes.Pseudonym + " 30 no-score", "3 " + third.Pseudonym + " 10",
	})
	a.Staff(http.MethodGet, "/contests/sat/export.json", "").Is(http.StatusOK, `"final":{"verdict":"scored","score":424.242`)
	rig.Equal(t, "the receipt after the final", receiptOf(a, wins), before)
	rig.Equal(t, "the call", checkReceipts(t, a, "a", before), []string{"a valid 20 1 20"})
	a.Write("receipt.txt", before)
	printed, _ := beside(t, a, 0, "receipts", a.Dir+"/receipt.txt")
	rig.Equal(t, "the command", csvColumns(t, printed, "status", "current_rank"), []string{"valid 1"})

	archive := func() rig.Answer { return a.Staff(http.MethodGet, "/contests/sat/leaderboard.html", "") }
	rig.Lacks(t, archive().Is(http.StatusOK, "Not final").Body, "424.242")
	a.Staff(http.MethodPost, "/contests/sat/reveal", `{"count": 2}`).Is(http.StatusOK)
	a.Act("/contests/sat/reveal/next")
	rig.Lacks(t, archive().Is(http.StatusOK, "Not final").Body, "424.242")
	rig.Equal(t, "the receipt during the reveal", receiptOf(a, wins), before)
	a.Act("/contests/sat/reveal/end")
	a.Act("/contests/sat/publish")
	rig.Lacks(t, archive().Is(http.StatusOK, "424.242").Body, "Not final")
}
