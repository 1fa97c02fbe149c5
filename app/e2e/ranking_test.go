package e2e

import (
	"net/http"
	"strings"
	"testing"

	"flavium/app/e2e/rig"
)

// valued has a checker that rejects the word "wrong" and gives any other output as the score.
func valued(t *testing.T, instances []string, settings ...string) *rig.Folder {
	folder := rig.NewFolder(t, rig.Instances("sat", append(settings, "checkScript: checker/check.sh")...)).
		Write("checker/check.sh", "#!/bin/sh\nread v; [ \"$v\" = wrong ] && exit 43\necho \"$v\" >\"$3/score.txt\"; exit 42\n")
	for i, name := range instances {
		folder.Write("instances/"+name+".in", string(rune('1'+i))+"\n")
	}
	return folder
}

// printing returns an upload that prints its nth word on the nth instance. For "crash" it does that.
func printing(words string) string {
	return "read n; v=$(echo " + words + " | cut -d' ' -f$n); [ $v != crash ] && echo $v\n"
}

func verdictsOf(s rig.Submission) string {
	var verdicts []string
	for _, instance := range s.Instances {
		verdicts = append(verdicts, instance.Verdict)
	}
	return strings.Join(verdicts, " ")
}

func TestRelativeScoresMoveEverywhereAndKeepTheFreeze(t *testing.T) {
	t.Parallel()
	folder := valued(t, []string{"sample/1", "secret/1", "secret/2"}, "scoreOrder: lowest", "ranking: {relative: true}")
	a := folder.Start()
	first := a.Judge("sat", printing("7 10 40"))
	rig.Equal(t, "alone", first.Score, 200)
	early := a.Get("/api/v1/submissions/"+first.ID+"/receipt").Is(http.StatusOK, "Score: 200").Body
	page := a.Stream(first.Events())
	a.Judge("sat", printing("7 20 10"))
	page.Until(">125<")
	rig.Equal(t, "scores", a.Leaderboard("sat").Scores(), []float64{150, 125})
	a.Get("/sat/").Is(http.StatusOK, "the best result earns 100 points", "The highest score wins.")
	a.Get("/api/v1/submissions/"+first.ID).Is(http.StatusOK, `"score":125`, `"verdict":"accepted","score":7`, `"verdict":"accepted","score":null`)

	a.Act("/contests/sat/freeze")
	rig.Equal(t, "a frozen best", a.Judge("sat", printing("7 5 5")).Score, 200)
	rig.Equal(t, "frozen scores", append(a.Leaderboard("sat").Scores(), a.Read(first).Score), []float64{150, 125, 125})
	a.Get("/api/v1/submissions/"+first.ID+"/receipt").Is(http.StatusOK, "Score: 125")
	a.Staff(http.MethodGet, "/contests/sat/export.csv", "").Is(http.StatusOK, "3,"+first.Pseudonym+",62.5,")
	a.Staff(http.MethodGet, "/contests/sat/instances.csv", "").Is(http.StatusOK, first.Pseudonym+",3,secret/2,false,accepted,40,")
	a.Staff(http.MethodPost, "/contests/sat/receipts", packFiles("receipt.txt", early)).Is(http.StatusOK, ",valid,", "it now has 62.5")

	folder.Configure(rig.Instances("sat", "scoreOrder: lowest", "checkScript: checker/check.sh", "ranking: {combine: mean}"))
	a.Act("/reload")
	rig.Equal(t, "under another rule", a.Leaderboard("sat").Scores(), []float64{15, 25})
	rig.Lacks(t, a.Get("/sat/").Body, "judged before the contest changed")
}

func TestASolverContestChargesFailuresAndBarsWrongAnswers(t *testing.T) {
	t.Parallel()
	a := valued(t, []string{"sample/1", "secret/1", "secret/2"}, "limits: {runTime: 50s, grace: 1s}", "exitCodes: [0, 10]", "ranking: {by: time, penalty: 2, require: no-rejected}").Start()
	gaveUp, solved, wrong := a.Judge("sat", printing("1 1 crash")), a.Judge("sat", printing("0 0 0")+"exit 10"), a.Judge("sat", printing("wrong 1 1"))
	rig.Equal(t, "ranks", []int{a.Read(solved).Rank, a.Read(gaveUp).Rank, wrong.Rank}, []int{1, 2, 0})
	rig.Equal(t, "charged twice the limit", gaveUp.Score >= 100 && gaveUp.Score < 150 && gaveUp.TimeMS >= 100_000, true)
	rig.Equal(t, "the wrong one", wrong.Verdict+" "+wrong.Unranked, "scored wrong-answer")
	a.Get(wrong.Page()).Is(http.StatusOK, "because it gave a wrong answer")
	a.Get("/api/v1/submissions/" + wrong.ID + "/receipt").Is(http.StatusConflict)
	a.Get("/sat/").Is(http.StatusOK, "or with 100 if it fails", "The shortest time wins.", "1 of 2 solved")
}

func TestAJobStopsAsSoonAsItsOutcomeIsCertain(t *testing.T) {
	t.Parallel()
	instances := []string{"sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"}
	a := valued(t, instances, "ranking: {require: all}").Start()
	s := a.Judge("sat", printing("1 1 crash 1 1"))
	rig.Equal(t, "requiring all", verdictsOf(s)+": "+s.Unranked, "accepted accepted run-failed skipped skipped: not-all-accepted")
	rig.Contains(t, s.Message, "Instance 3 was not accepted")
	rig.Equal(t, "after a sample", verdictsOf(a.Judge("sat", printing("wrong 1 1 1 1"))), "rejected skipped skipped skipped skipped")

	a = valued(t, instances, "groups: [{folder: secret/a, points: 30}, {folder: secret/b/, points: 70}]").Start()
	s = a.Judge("sat", printing("wrong wrong 1 1 1"))
	rig.Equal(t, "in groups", verdictsOf(s), "rejected rejected skipped accepted accepted")
	a.Judge("sat", printing("1 1 1 1 crash"))
	a.Judge("sat", printing("1 0 0 0 0"))
	rig.Equal(t, "points", a.Leaderboard("sat").Scores(), []float64{100, 70, 30})
	a.Get(s.Page()).Is(http.StatusOK, "Groups without points: 1 of 2", "Not run")
	a.Get("/sat/").Is(http.StatusOK, "a (30), b (70)")
}

func TestAStudentChoosesTheResultThatCounts(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat", "tickets: self-service", "ranking: {entry: chosen, ties: shared}"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	w.Press("Get a new ticket")
	ticket := w.Text("#ticket-code")
	best, weaker, failed := a.Judge("sat", rig.Score(9), "ticket", ticket), a.Judge("sat", rig.Score(4), "ticket", ticket), a.Judge("sat", "exit 1", "ticket", ticket)
	choose := func(s rig.Submission) rig.Answer { return a.Post("/api/v1/submissions/"+s.ID+"/choose", nil) }
	for range 2 {
		w.Go(a.URL + weaker.Page())
		w.Press("Let this one count")
		w.AwaitText("#chosen", "You have chosen this result")
		rig.Equal(t, "the row", a.Leaderboard("sat").Scores(), []float64{4})
		choose(best).Is(http.StatusOK, `"chosen":true`, `"rank":1`)
		w.Await(rig.Button("Let this one count"))
	}
	keep(w, "choice")
	choose(failed).Is(http.StatusConflict, "no_choice")
	choose(weaker).Is(http.StatusOK)
	choose(weaker).Is(http.StatusOK)
	a.Restart()
	a.Act("/contests/sat/close")
	choose(best).Is(http.StatusForbidden, "your choice stands")
	rig.Equal(t, "the row at the close", a.Leaderboard("sat").Scores(), []float64{4})
}
