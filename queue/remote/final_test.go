package remote_test

import (
	"net/http"
	"syscall"
	"testing"

	"flavium/app/e2e/rig"
	"flavium/queue/remote"
)

type finalState struct {
	State string
	Done  int
}

func TestAFinalRunsOnOneWorker(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Instances("c", "finalInstances: final", "keepUploadsUntil: 2999-01-01", "timezone: UTC", "limits: {runTime: 5m}"))
	for path, input := range map[string]string{"instances/1": "first", "instances/2": "second", "final/1": "final"} {
		folder.Write(path+".in", input+"\n").Write(path+".ans", "ok\n")
	}
	a := serve(t, folder, remote.Broker{URL: b.URL}, short)
	ada := startWorker(t, b.URL, "ada")
	a.Judge("c", "echo ok")
	for range 3 { // these score less, so they run later in the final, where they wait at a gate
		a.Judge("c", "read name; case $name in second) exit ;; final)\n"+rig.Gate("go")+"esac; echo ok")
	}
	a.Act("/contests/c/close")
	a.Act("/contests/c/final")
	final := func() finalState {
		return rig.Decode[struct{ Final finalState }](a.Staff(http.MethodGet, "/contests/c/finale", "").Is(http.StatusOK)).Final
	}
	rig.Eventually(t, "a job of the final is done", func() bool { return final().Done > 0 })
	startWorker(t, b.URL, "bob")
	awaitFit(t, a.Client, "bob", "ready")
	ada.signal(syscall.SIGTERM)
	rig.Must(t, ada.wait())
	a.Restart()

	a.OpenGate("go")
	awaitFit(t, a.Client, "bob", "ready")
	a.Act("/workers/server/undrain")
	stalled := awaitCrew(t, a.Client, "staff are told", func(c crew) bool { return len(c.Stalls) == 1 })
	rig.Equal(t, "whom the final waits for", stalled.Stalls[0].FinalOn, "ada")
	a.SignIn()
	for _, page := range []string{"/admin", "/admin/workers", "/admin/contests/c/finale"} {
		a.Get(page).Is(http.StatusOK, "The final of Contest c waits for ada")
	}
	jobsOfOthers := func() [2]int {
		crew := readCrew(a.Client)
		server, bob := crew.member("server").Done, crew.member("bob").Done
		return [2]int{min(server, bob), max(server, bob)}
	}
	startWorker(t, b.URL, "ada")
	rig.Eventually(t, "the final has ended", func() bool { return final().State == "ended" })
	rig.Equal(t, "the jobs of the others", jobsOfOthers(), [2]int{0, 0})

	a.Act("/workers/ada/drain")
	a.Act("/contests/c/final/discard")
	a.Act("/contests/c/final")
	rig.Eventually(t, "the second final has ended", func() bool { return final().State == "ended" })
	rig.Equal(t, "the jobs of the others", jobsOfOthers(), [2]int{0, 4})
}

func TestAFinalOnAWorkerRanksByTheFinalsInstances(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Instances("c", "checkScript: checker/check.sh", "finalInstances: final", "keepUploadsUntil: 2999-01-01", "timezone: UTC"))
	folder.Write("checker/check.sh", "#!/bin/sh\ncat >\"$3/score.txt\"\nexit 42\n").Write("instances/1.in", "1\n").Write("final/1.in", "-1\n")
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)
	startWorker(t, b.URL, "ada")
	favourite := a.Judge("c", "read sign; echo $((50 + 20 * sign))")
	outsider := a.Judge("c", "read sign; echo $((50 - 10 * sign))")
	rig.Equal(t, "the contest's scores", a.Leaderboard("c").Scores(), []float64{70, 40})

	a.Act("/contests/c/close")
	a.Act("/contests/c/final")
	rig.Eventually(t, "the final has ended", func() bool {
		return rig.Decode[struct{ Final finalState }](a.Staff(http.MethodGet, "/contests/c/finale", "").Is(http.StatusOK)).Final.State == "ended"
	})
	rig.Equal(t, "the public scores before the end", a.Leaderboard("c").Scores(), []float64{70, 40})
	a.Act("/contests/c/publish")
	board := a.Leaderboard("c")
	rig.Equal(t, "the final's scores", board.Scores(), []float64{60, 30})
	rig.Equal(t, "its order", []string{board.Entries[0].Pseudonym, board.Entries[1].Pseudonym}, []string{outsider.Pseudonym, favourite.Pseudonym})
	rig.Equal(t, "jobs on the server", readCrew(a.Client).member("server").Done, 0)
}
