package e2e

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

func TestOlderResultsSetNoBarForBeingMeasuredAgain(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", keptUploads, "timing: {repeats: 3, top: 1, budget: 5m}"))
	s := a.Judge("sat", rig.Score(90))
	a.Write("scripts/run.sh", "#!/bin/sh\necho rejudged; echo score 9\n")
	a.Act("/reload")
	a.Act("/contests/sat/rejudge")
	a.SignIn()
	a.Stream("/admin" + a.StaffPath(s)).Until("rejudged")
	a.Staff(http.MethodGet, a.StaffPath(s), "").Is(http.StatusOK, `"purpose":"rejudge"`, "rejudged")
	a.Stream("/admin/contests/sat/results").Until("1 done, 0 to go")
	a.Act("/contests/sat/rejudge/apply")
	rig.Equal(t, "runs", a.Read(s).Runs, 3)
}

func TestAFinalWaitsUntilTheResultsAreSettled(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat", keptUploads, "finalInstances: final"))
	a := folder.Write("instances/1.in", "1").Write("instances/1.ans", "1").Write("final/1.in", "2").Write("final/1.ans", "2").Start()
	s := a.Judge("sat", "cat # source-canary")
	a.Staff(http.MethodGet, a.StaffPath(s)+"/upload", "").Is(http.StatusOK, "source-canary")
	a.Write("instances/2.in", "3").Write("instances/2.ans", "3")
	a.Act("/reload")
	a.Act("/contests/sat/close")
	a.Staff(http.MethodPost, "/contests/sat/final", "").Is(http.StatusConflict, "Keep, rejudge or archive")
	a.Act("/contests/sat/rejudge")
	a.SignIn()
	a.Stream("/admin/contests/sat/results").Until("1 done, 0 to go")
	a.Get("/admin").Is(http.StatusOK, "does not count yet")
	a.Staff(http.MethodPost, "/contests/sat/final", "").Is(http.StatusConflict, "Apply or discard")
	a.Act("/contests/sat/rejudge/apply")
	a.Act("/contests/sat/final")
}

func TestArchivingSparesSystemErrors(t *testing.T) {
	t.Parallel()
	a := rig.NewFolder(t, rig.Shell("sat")).Write("scripts/run.sh", "#!/etc/passwd\n").Start()
	s := a.Judge("sat", rig.Score(1))
	a.Write("scripts/run.sh", "#!/bin/sh\nsh solution.sh\n")
	a.Act("/reload")
	a.Act("/contests/sat/outdated/archive")
	a.Act("/contests/sat/retry-errors")
	rig.Equal(t, "the retry's rank", a.Await(s).Rank, 1)
}

func TestChangingDatesPublishesNothing(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "freezes: 2090-01-01T00:00:00Z"), rig.Shell("later", "opens: 2095-01-01T00:00:00Z", "introduction: The secret task."))
	a.Act("/contests/sat/freeze")
	a.Judge("sat", rig.Score(99))
	a.SetTime(time.Date(2090, 1, 2, 0, 0, 0, 0, time.UTC))
	a.Act("/contests/sat/follow-schedule")
	rig.Equal(t, "the public leaderboard", a.Leaderboard("sat").Scores(), []float64{})

	a.Staff(http.MethodPost, "/contests/later/extend", `{"minutes": 60}`).Is(http.StatusOK)
	a.Advance(2 * time.Hour)
	rig.Lacks(t, a.Get("/later/").Body, "The secret task.")
	a.Get("/api/v1/contests").Is(http.StatusOK, `"closes":"2095-01-01T01:00:00Z"`)
}

func TestAReloadKeepsThePromisesMadeToWaitingUploads(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("gone"), rig.Shell("sat"))
	a.Act("/queue/pause")
	a.Submit("gone", rig.Score(1))
	s := a.Submit("sat", "# source-canary\n"+rig.Score(1))
	a.Configure(rig.Shell("sat", keptUploads))
	a.Act("/reload")
	rig.Equal(t, "the position behind an upload whose contest is gone", a.Read(s).Position, 1)
	a.Staff(http.MethodGet, a.StaffPath(s)+"/upload", "").Is(http.StatusConflict, "not kept")
	a.Act("/queue/resume")
	a.Await(s)
	rig.Eventually(t, "the upload is erased", func() bool { return !rig.FilesHold(a.Data, "source-canary") })
}

func TestAJobThatRunsAtThePurgeLeavesNoOutput(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	s := a.AwaitRunning(a.Submit("sat", rig.Gate("purged")+`echo score printed-$((6*7))`))
	path := a.StaffPath(s)
	a.Configure(rig.Shell("sat", "purges: 2020-01-01T00:00:00Z"))
	a.Act("/reload")
	a.OpenGate("purged")
	a.SignIn()
	a.Stream("/admin" + path).Until("No score")
	rig.Lacks(t, a.Staff(http.MethodGet, path, "").Is(http.StatusOK).Body, "printed-42")
}

func TestAnotherTicketInTheSameBrowserGetsNothingOfTheFirst(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: self-service"))
	a.Post("/sat/ticket/new", nil)
	first := a.Await(a.SubmitForm("sat", rig.Score(1)))
	a.Post("/sat/ticket/new", nil)
	a.Await(a.SubmitForm("sat", rig.Score(2)))
	rig.Lacks(t, a.Get("/sat/").Body, first.ID)
	a.Post("/sat/withdraw", url.Values{})
	rig.Equal(t, "the first one's rank", a.Read(first).Rank, 2)
	rig.Contains(t, a.Stream(first.Events()+"&from=1.1-99999999999999999999").Until("#status"), "Rank 2")
}
