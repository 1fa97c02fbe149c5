package e2e

import (
	"net/http"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

func TestAContestFromBeforeItsOpeningToItsPurge(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat", "introduction: The secret task.", "starter: scripts/run.sh", "timezone: UTC", "opens: 2090-01-11 08:00",
		"freezes: 2090-01-31 20:00", "closes: 2090-01-31 23:00", "keepUploadsUntil: 2090-02-15 12:00", "purges: 2090-04-01"))
	on := func(month time.Month, day, hour int) { a.SetTime(time.Date(2090, month, day, hour, 0, 1, 0, time.UTC)) }
	on(time.January, 11, 6)
	browser := rig.NewBrowser(t)
	staff, student := browser.Window(a.URL+"/admin"), browser.Window(a.URL+"/sat/")

	student.AwaitText("#phase [role=timer]", "01:59:")
	rig.Lacks(t, student.Text("body"), "The secret task.")
	a.Get("/sat/starter").Is(http.StatusForbidden)
	a.Upload("/sat/submit", rig.Score(1)).Is(http.StatusForbidden, "not opened yet")
	staff.SignIn(a.URL)
	staff.Go(a.URL + "/sat/")
	staff.AwaitText(".task", "The secret task.")
	staff.Upload(rig.Score(100))
	staff.AwaitText("#status", "trial by staff")

	on(time.January, 11, 8)
	student.AwaitText(".task", "The secret task.")
	staff.Go(a.URL + "/admin")
	staff.Press("Pause the queue")
	student.Upload("# source-canary\necho printed-canary\n" + rig.Gate("watched") + rig.Score(10))
	name := student.Text("h1")
	student.AwaitText("#status", "The queue is paused")
	staff.AwaitText("#work", name)
	staff.Press("Resume the queue")
	staff.AwaitText("#work .console", "printed-canary")
	staff.Fill("[name=text]", "Mind the edges.")
	a.OpenGate("watched")
	student.AwaitText("#rank", "1")
	staff.AwaitText("#work", "Nothing is running")
	staff.Press("Announce") // what was typed has outlived the updates since
	student.AwaitText("#announcements", "Mind the edges.")

	on(time.January, 31, 20)
	staff.AwaitText("h1", "Staff") // the sign-in has expired
	staff.SignIn(a.URL)
	student.Press("To the leaderboard")
	late := a.Judge("sat", rig.Score(20))
	student.AwaitText("#board .pending", late.Pseudonym)
	student.AwaitText("#yours", "Rank 1")
	staff.Go(a.URL + "/admin/contests/sat")
	staff.Fill("[name=minutes]", "60")
	staff.Press("Extend")
	student.AwaitText("#phase [role=timer]", "03:5")

	on(time.February, 1, 0)
	student.AwaitText(".entry", "The contest is closed")
	student.AwaitText("#yours", "Rank 1")
	staff.Press("Unfreeze")
	student.AwaitText("#yours", "Rank 2")
	staff.Press("Results")
	staff.Press("Rejudge all")
	staff.Press("Apply")
	staff.Press(name)
	staff.AwaitText(".console", "printed-canary")

	rig.Equal(t, "the upload is kept", rig.FilesHold(a.Data, "source-canary"), true)
	on(time.February, 15, 12)
	rig.Eventually(t, "the upload is erased", func() bool { return !rig.FilesHold(a.Data, "source-canary") })
	on(time.April, 1, 0)
	student.AwaitText("#yours", "Link expired")
	rig.Eventually(t, "logs and ids are erased", func() bool { return !rig.FilesHold(a.Data, "printed-canary") && !rig.FilesHold(a.Data, late.ID) })
	rig.Equal(t, "the leaderboard", a.Leaderboard("sat").Scores(), []float64{20, 10})
}
