package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"flavium/app"
	"flavium/app/e2e/rig"
)

func TestTheUploadTimeDecidesOnTheNightTheClocksChange(t *testing.T) {
	t.Parallel()
	// At 01:00 UTC Berlin's clocks go from 02:00 to 03:00.
	deadline := time.Date(2027, 3, 28, 1, 30, 0, 0, time.UTC)
	var now atomic.Int64
	now.Store(deadline.Add(-time.Second).UnixNano())
	a := rig.NewFolder(t, rig.Shell("sat", "timezone: Europe/Berlin", "closes: 2027-03-28 03:30")).Start(func(o *app.Options) {
		o.Now = func() time.Time { return time.Unix(0, now.Load()) }
	})
	inTime := a.Submit("sat", rig.Gate("late")+rig.Score(1))
	now.Store(deadline.Add(time.Second).UnixNano())
	a.Upload("/sat/submit", rig.Score(2)).Is(http.StatusForbidden, "closed on 2027-03-28 03:30:00 CEST")
	a.OpenGate("late")
	rig.Equal(t, "the rank of the one judged after the close", a.Await(inTime).Rank, 1)
}

func TestWhatStaffSetByHandOverridesTheSchedule(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "freezes: 2020-01-01T00:00:00Z", "closes: 2020-01-02T00:00:00Z"))
	state := func(parts ...string) { a.Get("/api/v1/contests").Is(http.StatusOK, parts...) }
	state(`"phase":"closed","frozen":true`)
	a.Staff(http.MethodPost, "/contests/sat/extend", `{"minutes": 60}`).Is(http.StatusOK)
	a.Act("/contests/sat/unfreeze")
	a.Act("/reload")
	a.Restart()
	state(`"phase":"open","frozen":false`)
	s := a.Judge("sat", rig.Score(1))
	rig.Equal(t, "a rank in the extension", s.Rank, 1)
	a.Act("/contests/sat/freeze")
	a.Advance(61 * time.Minute)
	state(`"phase":"closed","frozen":true`)
	a.Act("/contests/sat/open")
	state(`"phase":"open","frozen":true`)
	a.Act("/contests/sat/follow-schedule")
	rig.Equal(t, "that upload under the configured dates", a.Read(s).Unranked, "late")
}

func TestErasureHappensAlsoIfTheServerWasDownOnTheDate(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", keptUploads, "purges: 2099-02-01T00:00:00Z"), rig.Shell("plain"))
	a.SetTime(time.Date(2098, 12, 1, 0, 0, 0, 0, time.UTC))
	kept, plain := a.Judge("sat", "# source-canary\necho printed-canary\n"+rig.Score(1)), a.Judge("plain", "echo old-canary\n"+rig.Score(1))
	wakeOn := func(month time.Month, day int) {
		a.Stop()
		a.SetTime(time.Date(2099, month, day, 0, 0, 1, 0, time.UTC))
		a.Restart()
	}
	gone := func(text string) {
		rig.Eventually(t, text+" is erased", func() bool { return !rig.FilesHold(a.Data, text) })
	}
	a.Restart()
	rig.Equal(t, "the upload is kept", rig.FilesHold(a.Data, "source-canary"), true)

	a.Configure(rig.Shell("plain")) // a promise outlasts its contest's entry
	wakeOn(time.January, 1)
	gone("source-canary")
	rig.Equal(t, "the log is kept", rig.FilesHold(a.Data, "printed-canary"), true)
	wakeOn(time.February, 1)
	gone("printed-canary")
	gone(kept.ID)
	a.Get(plain.Page()).Is(http.StatusOK, "old-canary")
	wakeOn(time.June, 3)
	a.Get(plain.Page()).Is(http.StatusNotFound, "expired")
	gone("old-canary")
	rig.Equal(t, "the leaderboard", a.Leaderboard("plain").Scores(), []float64{1})
}
