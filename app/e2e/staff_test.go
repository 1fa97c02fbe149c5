package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

const keptUploads = "keepUploadsUntil: 2099-01-01T00:00:00Z"

func TestALinkSignsInOnceAndSignInsExpire(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	code, err := a.Server.Arena.FirstLink()
	rig.Must(t, err)
	a.Get("/admin/sign-in?code="+code).Is(http.StatusOK, code)
	a.Get("/admin").Is(http.StatusUnauthorized)
	a.Post("/admin/sign-in", url.Values{"token": {code}}).Is(http.StatusSeeOther)
	a.Get("/admin").Is(http.StatusOK, "Dashboard")
	a.Visitor().Post("/admin/sign-in", url.Values{"token": {code}}).Is(http.StatusUnauthorized, "has been used")

	dashboard := a.Stream("/admin")
	dashboard.Until("Nothing is running")
	a.Advance(13 * time.Hour)
	dashboard.Until("reload")
	a.Get("/admin").Is(http.StatusUnauthorized)
}

func TestNamedTokensAreManagedBesideTheServer(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat"))
	server := folder.Serve()
	rig.Contains(t, server.Greeting, "/admin/sign-in?code=")
	staff := func(args ...string) string {
		out, err := rig.Command(t, append([]string{"staff"}, append(args, "--data", folder.Data)...)...).Output()
		rig.Must(t, err)
		return strings.TrimSpace(string(out))
	}
	token := staff("add", "Tutor One")
	rig.Contains(t, staff("list"), "Tutor One")
	server.Do(http.MethodPost, "/api/v1/admin/queue/pause", "", "Authorization", "Bearer "+token).Is(http.StatusOK)
	server.Staff(http.MethodGet, "/audit", "").Is(http.StatusOK, `"staff":"Tutor One","action":"pause"`)
	server.Post("/admin/sign-in", url.Values{"token": {" " + token + "\n"}}).Is(http.StatusSeeOther)
	server.Get("/admin").Is(http.StatusOK)
	rig.Equal(t, "the token is stored readably", rig.FilesHold(folder.Data, token), false)

	staff("remove", "Tutor One")
	server.Get("/admin").Is(http.StatusUnauthorized)
	server.Get("/metrics", "Authorization", "Bearer "+token).Is(http.StatusUnauthorized)
	server.Get("/metrics", "Authorization", "Bearer "+rig.Token).Is(http.StatusOK, `flavium_queue_paused{contest="sat"} 1`)
}

func TestGuessingIsSlowedWithoutLockingStaffOut(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	token := rig.Decode[struct{ Token string }](a.Staff(http.MethodPost, "/staff", `{"name":"Lecturer"}`).Is(http.StatusCreated)).Token
	var guesses sync.WaitGroup
	var turnedAway atomic.Int32
	for i := range 200 {
		guesses.Go(func() {
			if a.Get("/metrics", "Authorization", fmt.Sprint("Bearer guess-", i)).Status == http.StatusTooManyRequests {
				turnedAway.Add(1)
				a.Get("/api/v1/admin/staff", "Authorization", "Bearer "+token).Is(http.StatusOK)
			}
		})
	}
	guesses.Wait()
	if turnedAway.Load() == 0 {
		t.Error("all 200 guesses were tried")
	}
}

func TestStaffReorderAndCancelTheQueue(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"), rig.Shell("other"))
	a.Act("/contests/sat/pause")
	var waiting []rig.Submission
	for range 4 {
		waiting = append(waiting, a.Submit("sat", rig.Score(1)))
	}
	rig.Equal(t, "a job of another contest", a.Judge("other", rig.Score(1)).Rank, 1)
	a.Act(a.StaffPath(waiting[3]) + "/front")
	a.Restart()
	rig.Equal(t, "positions", []int{a.Read(waiting[3]).Position, a.Read(waiting[0]).Position}, []int{1, 2})
	a.Get(waiting[0].Page()).Is(http.StatusOK, "The queue is paused")

	number := func(s rig.Submission) string { return strings.TrimPrefix(a.StaffPath(s), "/submissions/") }
	a.Post("/admin/queue/cancel", url.Values{"csrf": {a.SignIn()}, "submissions": {number(waiting[0]), number(waiting[3])}}).Is(http.StatusSeeOther)
	a.Get("/admin").Is(http.StatusOK, "Cancelled: 2.")
	rig.Equal(t, "after cancelling", fmt.Sprint(a.Read(waiting[0]).State, a.Read(waiting[1]).Position), "cancelled1")
	a.Staff(http.MethodPost, a.StaffPath(waiting[0])+"/retry", "").Is(http.StatusConflict, "keepUploadsUntil")
	a.Act("/contests/sat/cancel-waiting").Is(http.StatusOK, `"count":2`)
}

func TestHidingShowsItsReasonToTheOwnerAlone(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	cheat, honest := a.Judge("sat", rig.Score(99)), a.Judge("sat", rig.Score(1))
	path, page := a.StaffPath(cheat), a.Stream(cheat.Events())
	a.Staff(http.MethodPost, path+"/hide", `{"reason":" "}`).Is(http.StatusBadRequest)
	a.Staff(http.MethodPost, path+"/hide", `{"reason":"It prints a constant."}`).Is(http.StatusOK)
	page.Until("It prints a constant.")
	rig.Equal(t, "ranks", []int{a.Read(cheat).Rank, a.Read(honest).Rank}, []int{0, 1})
	rig.Lacks(t, a.Get("/sat/").Body, cheat.Pseudonym+" <", "constant")
	a.Act(path + "/restore")
	rig.Equal(t, "restored", a.Leaderboard("sat").Scores(), []float64{99, 1})
	a.Act(path + "/delete")
	rig.Equal(t, "deleted", a.Leaderboard("sat").Scores(), []float64{1})
}

func TestAScriptThatCannotStartCostsTheStudentNothing(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat", "tickets: self-service", "uploadsPerDay: 1"))
	// It passes as a script, and fails when it is started.
	a := folder.Write("scripts/reset.sh", "#!/etc/passwd\n").Start()
	ticket := rig.Decode[struct{ Ticket string }](a.Post("/api/v1/contests/sat/tickets", nil).Is(http.StatusCreated)).Ticket
	var failed rig.Submission
	for range 3 {
		failed = a.Judge("sat", "# kept-canary\n"+rig.Score(4), "ticket", ticket)
		rig.Equal(t, "the verdict", failed.Verdict, "system-error")
	}
	a.SignIn()
	a.Stream("/admin").Until("Three system errors in a row")
	held := a.Submit("sat", rig.Score(2), "ticket", ticket)

	a.Write("scripts/reset.sh", "#!/bin/sh\n")
	a.Act("/reload")
	a.Act("/submissions/3/retry")
	a.Act("/contests/sat/resume")
	rig.Equal(t, "scores after mending", []float64{a.Await(held).Score, a.Await(failed).Score}, []float64{2, 4})

	rig.Equal(t, "the other two are kept", rig.FilesHold(a.Data, "kept-canary"), true)
	a.Advance(7*24*time.Hour + time.Minute)
	rig.Eventually(t, "they are erased after a week", func() bool { return !rig.FilesHold(a.Data, "kept-canary") })
}

func TestABadReloadLeavesTheOldConfigurationInForce(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.Write("scripts/run.sh", "#!/bin/sh\necho score 0\n")
	a.Configure(rig.Shell("sat", "titel: Oops"))
	a.Staff(http.MethodPost, "/reload", "").Is(http.StatusBadRequest, "config.yaml:3", "title")
	rig.Equal(t, "the score under the old script", a.Judge("sat", rig.Score(5)).Score, 5)
	a.SignIn()
	a.Get("/admin").Is(http.StatusOK, "The last reload was refused")

	page := a.Stream(strings.ReplaceAll(rig.Between(a.Get("/sat/").Body, `hx-sse:connect="`, `"`), "&amp;", "&"))
	a.Configure(rig.Shell("sat", "title: Renamed"), rig.Shell("new"))
	a.Act("/reload")
	page.Until("reload")
	rig.Equal(t, "the score under the new script", a.Judge("new", rig.Score(5)).Score, 0)
}

func TestStaffKeepOrArchiveResultsOfAnEarlierRevision(t *testing.T) {
	t.Parallel()
	const mark = "judged before the contest changed"
	a := rig.Start(t, rig.Shell("sat"))
	old := a.Judge("sat", rig.Score(5))
	a.Configure(rig.Shell("sat", "limits: {runTime: 4m}"))
	a.Act("/reload")
	a.Get("/sat/").Is(http.StatusOK, mark)
	a.Staff(http.MethodPost, "/contests/sat/rejudge", "").Is(http.StatusConflict, "erased after evaluation")
	a.Act("/contests/sat/outdated/keep")
	a.Restart()
	rig.Lacks(t, a.Get("/sat/").Is(http.StatusOK, old.Pseudonym).Body, mark)

	a.Configure(rig.Shell("sat", "limits: {runTime: 3m}"))
	a.Act("/reload")
	a.Judge("sat", rig.Score(3))
	a.Act("/contests/sat/outdated/archive").Is(http.StatusOK, `"count":1`)
	rig.Equal(t, "the leaderboard", a.Leaderboard("sat").Scores(), []float64{3})
	a.Get(old.Page()).Is(http.StatusOK, "archived")
}

func TestARejudgeChangesNothingUntilItIsApplied(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", keptUploads))
	first, second := a.Judge("sat", rig.Score(1)), a.Judge("sat", rig.Score(2))
	a.SignIn()
	rejudge := func(script string) {
		a.Write("scripts/run.sh", script)
		a.Act("/reload")
		a.Act("/contests/sat/rejudge").Is(http.StatusOK, `"count":2`)
		a.Stream("/admin/contests/sat/results").Until("2 done, 0 to go")
		rig.Equal(t, "before applying", a.Leaderboard("sat").Scores(), []float64{2, 1})
	}
	rejudge("#!/etc/passwd\n")
	a.Act("/contests/sat/rejudge/apply").Is(http.StatusOK, `"count":0`)
	rejudge("#!/bin/sh\nexit 1\n")
	a.Act("/contests/sat/rejudge/discard")
	rig.Equal(t, "after two broken rejudges", a.Leaderboard("sat").Scores(), []float64{2, 1})

	rejudge("#!/bin/sh\nsh solution.sh | sed 's/ / -/'\n")
	a.Staff(http.MethodGet, "/contests/sat/rejudge", "").Is(http.StatusOK, `"changed":2`, `"score":2`, `"score":-2`)
	page := a.Stream(first.Events())
	page.Until("Rank 2")
	a.Act("/contests/sat/rejudge/apply").Is(http.StatusOK, `"count":2`)
	page.Until("score -1")
	rig.Equal(t, "ranks after applying", []int{a.Read(first).Rank, a.Read(second).Rank}, []int{1, 2})
}
