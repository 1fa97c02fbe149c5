package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"flavium/app/e2e/rig"
)

// finalesFolder has a contest "sat" with a final, and a contest "show" for a reveal.
// It names no path of the host, so its revisions are the same everywhere.
func finalesFolder(t *testing.T) *rig.Folder {
	common := []string{keptUploads, "mounts: []", "env: {}", "checkScript: checker/check.sh", "limits: {memory: 256MiB}"}
	return rig.NewFolder(t, rig.Instances("sat", append(common, "tickets: issued", "finalInstances: final")...), rig.Instances("show", common...)).
		Write("checker/check.sh", finaleChecker).Write("instances/1.in", "contest\n").Write("instances/2.in", "second\n").Write("final/1.in", "final\n")
}

func TestRecordAReleaseWithFinales(t *testing.T) {
	if *release == "" {
		t.Skip("needs -release NAME")
	}
	a := finalesFolder(t).Start()
	tickets := rig.Decode[struct{ Tickets []string }](finaleCall(a, "/tickets", `{"count":3}`)).Tickets
	a.Judge("sat", scoring(30, "echo 1"), "ticket", tickets[0])
	a.Judge("sat", scoring(5, "echo 9"), "ticket", tickets[1])
	a.Judge("sat", "exit 1", "ticket", tickets[2])
	a.Act("/contests/sat/freeze")
	a.Judge("sat", scoring(20, "echo 7"), "ticket", tickets[1])
	a.Judge("sat", scoring(10, "echo 8"), "ticket", tickets[2])
	a.Act("/contests/sat/close")
	finaleCall(a, "/final", `{"count":2}`).Is(http.StatusOK)
	awaitFinal(t, a)

	a.Act("/contests/show/freeze")
	for score := range 4 {
		a.Judge("show", fmt.Sprint("echo ", -1-score))
	}
	for _, action := range []string{"close", "reveal", "reveal/next", "reveal/next", "reveal/next"} {
		a.Act("/contests/show/" + action)
	}

	r := released{Token: rig.Token, Time: a.Now()}
	r.record(t, a, "finales-"+*release, "/contests", "/admin/submissions", "/contests/show/leaderboard", "/admin/contests/show/finale",
		"/contests/sat/leaderboard", "/admin/contests/sat/leaderboard", "/admin/contests/sat/finale")
}

func TestTheFinalesOfEveryReleaseGoOn(t *testing.T) {
	t.Parallel()
	for _, name := range releases(t, "finales-*") {
		a, _ := openRelease(t, finalesFolder(t), name)
		a.Restart()
		rig.Lacks(t, a.Staff(http.MethodGet, "/submissions", "").Body, `"outdated":true`)

		rig.Equal(t, "the frozen places", places(a.Leaderboard("sat")), "1:60 2:10")
		a.Act("/contests/sat/reveal")
		for range 6 {
			a.Act("/contests/sat/reveal/next")
		}
		a.Act("/contests/sat/reveal/end")
		rig.Equal(t, "the places after the reveal", places(a.Leaderboard("sat")), "1:7 2:1 3:20")

		a.Act("/contests/show/reveal/back")
		rig.Equal(t, "a step back", places(a.Leaderboard("show")), "4:-8")
		for range 4 {
			a.Act("/contests/show/reveal/next")
		}
		rig.Contains(t, a.Get("/show/projector").Body, `data-splits="0.`) // the race knows each instance's time
	}
}
