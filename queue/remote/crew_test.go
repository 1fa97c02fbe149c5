package remote_test

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
	"flavium/app/store"
	"flavium/queue/remote"
)

func withBaseline(t *testing.T, contests ...string) *rig.Folder {
	return rig.NewFolder(t, contests...).Write("solutions/naive.sh", "sh -c 'echo score 1'")
}

const baseline = "baselines: [{name: Naive, file: solutions/naive.sh, score: 1}]"

func TestAWorkerGetsNoJobOfAContestWhoseBaselineItCannotRun(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := serveAndWork(withBaseline(t, rig.Shell("c", baseline), rig.Shell("d")), remote.Broker{URL: b.URL}, long)
	rig.Eventually(t, "the baseline stands", func() bool { return len(a.Leaderboard("c").Baselines) == 1 })
	a.Act("/workers/server/drain")
	var mended atomic.Bool
	embed(t, b.URL, "ada", func(o *remote.WorkerOptions) {
		evaluate := o.Evaluate
		o.Evaluate = func(ctx context.Context, job contest.Job, progress *contest.Progress) (contest.Result, error) {
			if !mended.Load() && job.ID == 0 {
				job.Upload = slices.Concat([]byte("PATH=/no/toolchain\n"), job.Upload)
			}
			return evaluate(ctx, job, progress)
		}
	})
	held := a.Submit("c", rig.Score(2))
	rig.Equal(t, "a later job of another contest", a.Judge("d", rig.Score(3)).Score, 3)
	rig.Equal(t, "the state", a.Read(held).State, "waiting")
	a.SignIn()
	a.Get("/admin/workers").Is(http.StatusOK, "The baseline Naive ends in run-failed", "not found")
	a.Get("/admin").Is(http.StatusOK, "No worker takes the waiting jobs of Contest c")

	mended.Store(true)
	a.Act("/workers/ada/retry")
	rig.Equal(t, "the score", a.Await(held).Score, 2)
}

func TestAWorkerThatLacksAMountGetsNoJob(t *testing.T) {
	t.Parallel()
	b, mount := startBroker(t), t.TempDir()
	a := b.serve(long, rig.Shell("c", "mounts: ["+mount+"]"))
	rig.Must(t, os.Remove(mount))
	startWorker(t, b.URL, "ada")
	rig.Contains(t, awaitFit(t, a.Client, "ada", "unfit").Contests[0].Fault, "mounts is missing", mount)
	rig.Equal(t, "workers in the estimate", counted(a.Client), 0)
}

func TestAnUnlikeMachineGetsNoJobUntilItIsAdmitted(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := serveAndWork(withBaseline(t, rig.Shell("c", baseline)), remote.Broker{URL: b.URL}, long)
	a.Judge("c", rig.Score(1))
	a.Act("/workers/server/drain")
	held := a.Submit("c", rig.Score(2))
	embed(t, b.URL, "ada", func(o *remote.WorkerOptions) { o.Machine = "Abacus, 1 CPU" })
	if f := awaitFit(t, a.Client, "ada", "unlike").Contests[0]; f.TimeMS <= 0 || f.ReferenceMS <= 0 {
		t.Errorf("staff have no times to decide by: %+v", f)
	}
	a.Restart()
	awaitFit(t, a.Client, "ada", "unlike")
	rig.Equal(t, "the state", a.Read(held).State, "waiting")

	csrf := a.SignIn()
	a.Get("/admin/workers").Is(http.StatusOK, "Abacus, 1 CPU", "/admin/contests/c/admit/ada")
	a.Post("/admin/contests/c/admit/ada", url.Values{"csrf": {csrf}}).Is(http.StatusSeeOther)
	rig.Equal(t, "the worker", workerOf(a.Client, a.Await(held)), "ada")
	a.Restart()
	awaitFit(t, a.Client, "ada", "ready")
}

func TestTheFirstMachineToTakeAJobTimesTheContest(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	a.Act("/queue/pause")
	for _, name := range []string{"ada", "bob"} {
		embed(t, b.URL, name, func(o *remote.WorkerOptions) { o.Machine = name + "'s processor" })
		awaitFit(t, a.Client, name, "ready")
	}
	first, second := a.Submit("c", rig.Score(1)), a.Submit("c", rig.Score(2))
	a.Act("/queue/resume")
	rig.Equal(t, "the second job's worker", workerOf(a.Client, a.Await(second)), workerOf(a.Client, a.Await(first)))
	rig.Eventually(t, "only it counts in the estimate", func() bool { return counted(a.Client) == 1 })
}

func TestAServerOnOtherHardwareSaysWhyItWaits(t *testing.T) {
	t.Parallel()
	a := withBaseline(t, rig.Shell("used", baseline), rig.Shell("unused", baseline)).Start()
	a.Judge("used", rig.Score(1))
	a.Stop()
	db, err := store.Open(t.Context(), a.Data)
	rig.Must(t, err)
	var bound int64
	rig.Must(t, db.Read().Table("machines").Count(&bound).Error)
	rig.Equal(t, "contests that have a machine", bound, 2)
	rig.Must(t, db.Write(func(tx *gorm.DB) error { return tx.Exec("UPDATE machines SET kind = 'Abacus, 1 CPU'").Error }))
	rig.Must(t, db.Close())
	a.Restart()

	held := a.Submit("used", rig.Score(2))
	rig.Equal(t, "the contest in which no student has a time", a.Judge("unused", rig.Score(1)).Verdict, "scored")
	rig.Equal(t, "the state", a.Read(held).State, "waiting")
	a.Get(held.Page()).Is(http.StatusOK, "paused")
	a.SignIn()
	a.Get("/admin").Is(http.StatusOK, "is not the one that timed the contest so far")
	if f := awaitFit(t, a.Client, "server", "unlike", "ready").Contests[0]; f.TimeMS <= 0 {
		t.Errorf("staff have no time to decide by: %+v", f)
	}
	a.Staff(http.MethodPost, "/workers/server/drain", "").Is(http.StatusConflict, "no_workers")
	a.Act("/contests/used/admit/server")
	rig.Equal(t, "the score", a.Await(held).Score, 2)
}

func TestADrainedWorkerFinishesItsJobAndGetsNoMore(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	startWorker(t, b.URL, "ada")
	startWorker(t, b.URL, "bob")
	rig.Eventually(t, "both count in the estimate", func() bool { return counted(a.Client) == 2 })
	a.Act("/workers/bob/drain")
	all := crowd(a.Client)
	a.Act("/workers/ada/drain")
	awaitState(t, a.Client, "ada", "draining")
	a.OpenGate("go")
	rig.Equal(t, "its job", a.Await(all[0]).Verdict, "scored")
	rig.Eventually(t, "none counts", func() bool { return counted(a.Client) == 0 })
	rig.Equal(t, "the next job's position", a.Read(all[1]).Position, 1)

	a.Staff(http.MethodPost, "/workers/nobody/drain", "").Is(http.StatusNotFound, "unknown_worker")
	a.Act("/workers/bob/undrain")
	oneResultEach(t, a.Client, all)
	crew := readCrew(a.Client)
	rig.Equal(t, "the jobs of each", []int{crew.member("server").Done, crew.member("ada").Done, crew.member("bob").Done}, []int{0, 1, 3})
}
