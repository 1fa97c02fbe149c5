package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"flavium/app/e2e/rig"
)

// finaleChecker takes the output for the score. It fails on 666 until the gate "mended" is open.
const finaleChecker = `#!/bin/sh
read -r score
[ "$score" = 666 ] && [ ! -e "$GATES/mended" ] && exit 1
[ -n "$score" ] || exit 43
echo "$score" >"$3/score.txt"
exit 42
`

// finaleFolder has a contest "sat" with a final, whose uploads come from [scoring].
func finaleFolder(t *testing.T, settings ...string) *rig.Folder {
	settings = append(settings, "checkScript: checker/check.sh", "finalInstances: final", "keepUploadsUntil: 2099-01-01T00:00:00Z")
	return rig.NewFolder(t, rig.Instances("sat", settings...)).
		Write("checker/check.sh", finaleChecker).Write("instances/1.in", "contest\n").Write("final/1.in", "final\n")
}

// scoring returns an upload with a score for the contest, and lines of shell for the final.
func scoring(score int, final string) string {
	return fmt.Sprintf("read -r set\nif [ $set = final ]; then\n%s\nelse echo %d; fi\n", final, score)
}

type finaleState struct {
	Final *struct {
		State      string
		Runs, Done int
		Finalists  []struct{ Runs int }
	}
}

func readFinale(a *rig.Arena) finaleState {
	return rig.Decode[finaleState](a.Staff(http.MethodGet, "/contests/sat/finale", "").Is(http.StatusOK))
}

func awaitFinal(t *testing.T, a *rig.Arena) {
	t.Helper()
	rig.Eventually(t, "the final has ended", func() bool { return readFinale(a).Final.State == "ended" })
}

func finaleCall(a *rig.Arena, path, body string) rig.Answer {
	return a.Staff(http.MethodPost, "/contests/sat"+path, body)
}

// places gives a leaderboard as "rank:score", with 0 for a finalist who failed.
func places(board rig.Leaderboard) string {
	var rows []string
	for _, entry := range board.Entries {
		rows = append(rows, fmt.Sprintf("%d:%v", entry.Rank, entry.Score))
	}
	return strings.Join(rows, " ")
}

func truePlaces(a *rig.Arena) string {
	return places(rig.Decode[rig.Leaderboard](a.Staff(http.MethodGet, "/contests/sat/leaderboard", "").Is(http.StatusOK)))
}

// everythingPublic joins all public pages and calls, and those of a submission's owner.
func everythingPublic(a *rig.Arena, s rig.Submission) string {
	var all strings.Builder
	for _, route := range publicRoutes(a, s) {
		if !strings.Contains(route, "/events") {
			all.WriteString(a.Get(route).Body)
		}
	}
	return all.String()
}

func TestAFinalIsInterleavedDurableAndSecret(t *testing.T) {
	t.Parallel()
	a := finaleFolder(t, "timing: {repeats: 3, budget: 1ms}").Start()
	held := a.Judge("sat", scoring(40, rig.Gate("final")+"echo 1.00701; echo 1.00701 >&2"))
	a.Judge("sat", scoring(30, "exit 1"))
	a.Judge("sat", scoring(20, "echo 2.00702"))
	late := a.Submit("sat", rig.Gate("late")+scoring(10, "echo 9"))
	finaleCall(a, "/final", "").Is(http.StatusConflict, "not_closed")
	a.Act("/contests/sat/close")
	finaleCall(a, "/final", "").Is(http.StatusConflict, "uploads_waiting")
	a.OpenGate("late")
	a.Await(late)
	finaleCall(a, "/final", `{"count":-1}`).Is(http.StatusBadRequest)
	finaleCall(a, "/final", `{"count":3}`).Is(http.StatusOK, `"count":3`)
	finaleCall(a, "/final", "").Is(http.StatusConflict, "final_exists")
	finaleCall(a, "/reveal", "").Is(http.StatusConflict, "final_running")
	finaleCall(a, "/open", "").Is(http.StatusConflict, "final_exists")

	a.Restart()
	rig.Equal(t, "runs", readFinale(a).Final.Runs, 9)
	a.OpenGate("final")
	rig.Eventually(t, "the final has ended", func() bool {
		final := readFinale(a).Final
		var runs []int
		for _, finalist := range final.Finalists {
			runs = append(runs, finalist.Runs)
		}
		if slices.Max(runs)-slices.Min(runs) > 1 {
			t.Fatalf("one finalist is rounds ahead of another: %v", runs)
		}
		return final.State == "ended"
	})
	const after = "1:2.00702 2:1.00701 3:0 4:10"
	rig.Equal(t, "the true places", truePlaces(a), after)
	a.Act("/contests/sat/unfreeze")
	rig.Equal(t, "the public places", places(a.Leaderboard("sat")), "1:40 2:30 3:20 4:10")
	rig.Lacks(t, everythingPublic(a, held), ".00701", ".00702")

	a.Act("/contests/sat/publish")
	a.Restart()
	rig.Equal(t, "the published places", places(a.Leaderboard("sat")), after)
	a.Get("/api/v1/contests/sat/leaderboard").Is(http.StatusOK, `"score":null`, `"final":"no-score"`)
	a.Get("/sat/").Is(http.StatusOK, "Finalists, by their results in the final", "No score", "All others")
	a.Get(held.Page()).Is(http.StatusOK, "In the final you scored 1.00701")
	a.Staff(http.MethodGet, "/contests/sat/export.csv", "").Is(http.StatusOK, "final_score", ",scored,2.00702,")
	rig.Lacks(t, a.Read(held).Stderr, ".00701")
	finaleCall(a, "/reveal", "").Is(http.StatusConflict, "nothing_to_reveal")

	a.Act("/contests/sat/final/discard")
	rig.Equal(t, "the places without the final", places(a.Leaderboard("sat")), "1:40 2:30 3:20 4:10")
}

func TestAFinalHoldsNoFaultOfOursAgainstAFinalist(t *testing.T) {
	t.Parallel()
	a := finaleFolder(t).Start()
	a.Judge("sat", scoring(2, "echo 5"))
	a.Judge("sat", scoring(1, "echo 666"))
	a.Act("/contests/sat/close")
	a.Act("/contests/sat/final")
	awaitFinal(t, a)
	finaleCall(a, "/publish", "").Is(http.StatusConflict, "final_unsettled")
	a.OpenGate("mended")
	finaleCall(a, "/final/retry", "").Is(http.StatusOK, `"count":1`)
	awaitFinal(t, a)
	rig.Equal(t, "the true places", truePlaces(a), "1:666 2:5")

	a.Write("final/1.in", "another\n")
	a.Act("/reload")
	finaleCall(a, "/reveal", "").Is(http.StatusConflict, "final_outdated")
	a.Act("/contests/sat/final/discard")
	a.SetTime(a.Now().AddDate(100, 0, 0))
	a.Act("/reload")
	finaleCall(a, "/final", "").Is(http.StatusConflict, "upload_erased")
}

func TestARevealUncoversNothingButByItsSteps(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: issued"))
	tickets := rig.Decode[struct{ Tickets []string }](finaleCall(a, "/tickets", `{"count":5}`).Is(http.StatusOK)).Tickets
	judge := func(ticket int, score float64) rig.Submission {
		return a.Judge("sat", rig.Score(score), "ticket", tickets[ticket])
	}
	early := judge(0, 1)
	judge(1, 2)
	a.Act("/contests/sat/freeze")
	judge(0, 7.00707)
	winner, second, third := judge(0, 9.00909), judge(2, 8.00808), judge(3, 6)
	judge(4, 5)
	a.Staff(http.MethodPost, a.StaffPath(second)+"/hide", `{"reason":"under review"}`).Is(http.StatusOK)
	finaleCall(a, "/reveal", "").Is(http.StatusConflict, "not_closed")
	a.Act("/contests/sat/close")
	finaleCall(a, "/reveal/next", "").Is(http.StatusConflict, "no_reveal")
	shows := func(what, want string) {
		t.Helper()
		rig.Equal(t, what, places(a.Leaderboard("sat")), want)
	}
	staff := a.Visitor()
	staff.SignIn()
	staff.Get("/admin/contests/sat/rehearsal?step=99").Is(http.StatusOK, "9.00909", "Rehearsal")

	finaleCall(a, "/reveal", `{"count":3}`).Is(http.StatusOK)
	shows("at the title", "1:2 2:1")
	finaleCall(a, "/unfreeze", "").Is(http.StatusConflict, "revealing")
	finaleCall(a, "/reveal/next", `{"step":0}`).Is(http.StatusOK, `"step":1`)
	finaleCall(a, "/reveal/next", `{"step":0}`).Is(http.StatusConflict, "step_taken")
	shows("once the top is named", "4:2")
	a.Act("/contests/sat/reveal/next")
	shows("after a step", "3:5 4:2")

	a.Act(a.StaffPath(second) + "/restore")
	shows("after an entry has come back into the top", "4:5 5:2")
	a.Act(a.StaffPath(third) + "/delete")
	shows("after the next one has been deleted", "3:5 4:2")
	rig.Equal(t, "the winner's earlier upload", a.Read(early).Unranked, "contending")
	rig.Lacks(t, everythingPublic(a, second), ".00909", ".00707")

	for range 5 {
		a.Act("/contests/sat/reveal/next")
	}
	const final = "1:9.00909 2:8.00808 3:5 4:2"
	shows("at the podium", final)
	a.Get("/api/v1/contests").Is(http.StatusOK, `"frozen":false`)
	for range 3 {
		a.Act("/contests/sat/reveal/back")
	}
	shows("three steps back", "2:8.00808 3:5 4:2")
	a.Act("/contests/sat/reveal/end")
	shows("when it is called off", "1:2 2:1")
	rig.Equal(t, "the winner", a.Read(winner).Unranked, "pending")

	finaleCall(a, "/reveal", `{"count":1}`).Is(http.StatusOK)
	for range 4 {
		a.Act("/contests/sat/reveal/next")
	}
	a.Act("/contests/sat/reveal/end")
	a.Restart()
	shows("after the show", final)
	rig.Equal(t, "pending", a.Leaderboard("sat").Pending, 0)
}
