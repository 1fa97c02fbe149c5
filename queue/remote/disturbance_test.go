package remote_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
	"flavium/queue/remote"
)

func TestStaffAndStudentLearnOfDisturbedRunsAndAFinalRepeatsThem(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Instances("c", "finalInstances: final", "keepUploadsUntil: 2999-01-01", "timezone: UTC"))
	folder.Write("instances/1.in", "").Write("instances/1.ans", "ok").Write("instances/2.in", "2").Write("instances/2.ans", "2").
		Write("final/1.in", "f").Write("final/1.ans", "f")
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)

	// The worker's host disturbs an upload always, in its first attempt, or never, as its comment says.
	var mu sync.Mutex
	var rounds []string
	embed(t, b.URL, "ada", func(o *remote.WorkerOptions) {
		evaluate := o.Evaluate
		o.Evaluate = func(ctx context.Context, job contest.Job, progress *contest.Progress) (contest.Result, error) {
			result, err := evaluate(ctx, job, progress)
			_, when, _ := strings.Cut(string(job.Upload), "#")
			if when == "always" || when == "first" && job.Attempt == 1 {
				result.DisturbedRuns, result.Disturbed = result.TimedRuns, true
			}
			if mu.Lock(); job.Final {
				rounds = append(rounds, when)
			}
			mu.Unlock()
			return result, err
		}
	})
	disturbed, clean := a.Judge("c", "grep . || echo ok #always"), a.Judge("c", "cat #never")
	a.Get(disturbed.Page()).Is(http.StatusOK, "this time may be too long")
	a.Get("/api/v1/submissions/"+disturbed.ID).Is(http.StatusOK, `"disturbed":true`)
	rig.Lacks(t, a.Get(clean.Page()).Body, "this time may be too long")
	a.SignIn()
	a.Get("/admin").Is(http.StatusOK, "No clean run could be had for 1 of the latest 2 jobs", "50%")
	a.Get("/metrics", "Authorization", "Bearer "+rig.Token).Is(http.StatusOK, "flavium_runs_disturbed_ratio 0.5\n", "flavium_jobs_disturbed 1\n")

	a.Judge("c", "cat #first")
	a.Act("/contests/c/close")
	a.Act("/contests/c/final")
	rig.Eventually(t, "the final has ended", func() bool {
		return rig.Decode[struct{ Final finalState }](a.Staff(http.MethodGet, "/contests/c/finale", "").Is(http.StatusOK)).Final.State == "ended"
	})
	mu.Lock()
	defer mu.Unlock()
	rig.Equal(t, "the runs after everybody's first", rounds[3:], []string{"always", "first", "always"})
	rig.Equal(t, "finalists marked", strings.Count(a.Get("/admin/contests/c/finale").Body, "(1 disturbed)"), 1)
}
