package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"flavium/app/e2e/rig"
)

// gated is an upload that says when it has begun, and scores once the gate "go" is open.
func gated(score float64) string { return "echo begun\n" + rig.Gate("go") + rig.Score(score) }

// crowd starts one job, and queues three more behind it.
func crowd(c *rig.Client) []rig.Submission {
	all := []rig.Submission{awaitOutput(c, c.Submit("c", gated(4)), "begun")}
	for score := 3.0; score > 0; score-- {
		all = append(all, c.Submit("c", gated(score)))
	}
	return all
}

// oneResultEach checks a crowd.
func oneResultEach(t *testing.T, c *rig.Client, all []rig.Submission) {
	t.Helper()
	for i, s := range all {
		s = c.Await(s)
		rig.Equal(t, "the verdict and output", s.Verdict+" "+s.Stdout, fmt.Sprintf("scored begun\nscore %d\n", len(all)-i))
	}
	rig.Equal(t, "the leaderboard", c.Leaderboard("c").Scores(), []float64{4, 3, 2, 1})
}

func TestAKilledWorkerLosesItsJobToAnother(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(short, rig.Shell("c"))
	doomed := startWorker(t, b.URL, "ada")
	all := crowd(a.Client)
	doomed.signal(syscall.SIGKILL)
	_ = doomed.wait()
	a.OpenGate("go")
	startWorker(t, b.URL, "bob")

	oneResultEach(t, a.Client, all)
	rig.Equal(t, "the worker", workerOf(a.Client, all[0]), "bob")
	rig.Contains(t, awaitState(t, a.Client, "ada", "gone").Trouble, "fell silent during a job")
}

func TestAPausedWorkersLateResultIsIgnored(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(short, rig.Shell("c"))
	sleeper := startWorker(t, b.URL, "ada")
	s := a.Submit("c", `if [ -e "$GATES/again" ]; then echo second`+"\n"+rig.Gate("second")+rig.Score(2)+
		"else echo first\n"+rig.Gate("first")+rig.Score(1)+"fi\n")
	awaitOutput(a.Client, s, "first")
	sleeper.signal(syscall.SIGSTOP)
	a.OpenGate("again")
	a.OpenGate("first") // the job itself is not paused, and ends
	startWorker(t, b.URL, "bob")
	awaitOutput(a.Client, s, "second")

	sleeper.signal(syscall.SIGCONT)
	other := a.Judge("c", rig.Score(5))
	rig.Equal(t, "the worker that is free", workerOf(a.Client, other), "ada")
	rig.Equal(t, "the state after it has woken", a.Read(s).State, "running")
	a.OpenGate("second")
	rig.Equal(t, "the output", a.Await(s).Stdout, "second\nscore 2\n")
	rig.Equal(t, "the leaderboard", a.Leaderboard("c").Scores(), []float64{5, 2})
}

func TestAWorkerThatIsCutOffLosesItsJobAndStopsIt(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(short, rig.Shell("c"))
	url, cut := cable(t, b)
	alone := startWorker(t, url, "ada")
	all := crowd(a.Client)
	cut()
	startWorker(t, b.URL, "bob")
	rig.Eventually(t, "the worker gives up", func() bool { return strings.Contains(alone.printed(), "a job was stopped") })
	a.OpenGate("go")
	oneResultEach(t, a.Client, all)
	rig.Equal(t, "the worker", workerOf(a.Client, all[0]), "bob")
}

func TestAJobThatTakesThreeWorkersDownEnds(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(short, rig.Shell("c"))
	s := a.Submit("c", gated(1))
	for _, name := range []string{"ada", "bob", "cy"} {
		worker := startWorker(t, b.URL, name)
		awaitOutput(a.Client, s, "begun")
		worker.signal(syscall.SIGKILL)
		awaitState(t, a.Client, name, "gone")
	}
	rig.Equal(t, "the verdict", a.Await(s).Verdict, "system-error")
}

func TestStoppingAWorkerDoesNotCountAgainstItsJob(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	s := a.Submit("c", gated(1))
	for range 3 {
		worker := startWorker(t, b.URL, "ada")
		awaitOutput(a.Client, s, "begun")
		worker.signal(syscall.SIGTERM)
		rig.Must(t, worker.wait())
		awaitState(t, a.Client, "ada", "gone")
		rig.Equal(t, "a kit is left behind", rig.FilesHold(worker.cache, "solution.sh"), false)
	}
	a.OpenGate("go")
	a.Act("/workers/server/undrain")
	rig.Equal(t, "the verdict", a.Await(s).Verdict, "scored")
}

func TestTheBrokerRestartsWithNothingLost(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	startWorker(t, b.URL, "ada")
	all := crowd(a.Client)
	for range 3 { // as often as would end the job, if it counted
		b.stop()
		awaitCrew(t, a.Client, "staff are told", func(c crew) bool { return c.Broker.Fault != "" })
		rig.Equal(t, "the position meanwhile", a.Read(all[0]).Position, 1)
		b.start()
		awaitOutput(a.Client, all[0], "begun")
	}
	a.OpenGate("go")
	oneResultEach(t, a.Client, all)
}

func TestTheServerRestartsWithNothingLost(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			b := startBroker(t)
			folder := rig.NewFolder(t, rig.Shell("c"))
			p := folder.Serve("--nats", b.URL, "--worker-deadline", long.String())
			startWorker(t, b.URL, "ada")
			awaitFit(t, p.Client, "ada", "ready")
			p.Act("/workers/server/drain")
			all := crowd(p.Client)
			_ = p.End(signal)

			p = folder.Serve("--nats", b.URL, "--worker-deadline", long.String())
			awaitOutput(p.Client, all[0], "begun")
			folder.OpenGate("go")
			oneResultEach(t, p.Client, all)
			rig.Equal(t, "jobs on the drained server", readCrew(p.Client).member("server").Done, 0)
		})
	}
}

func TestAServerAndAWorkerWaitForTheirBroker(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	b.stop()
	a := b.serve(long, rig.Shell("c"))
	worker := startWorker(t, b.URL, "ada")
	rig.Eventually(t, "the worker has started", func() bool { return strings.Contains(worker.printed(), "takes jobs from") })
	s := a.Submit("c", rig.Score(1))
	a.SignIn()
	a.Get("/admin/workers").Is(http.StatusOK, "cannot be used", "No worker takes the waiting jobs of Contest c")
	b.start()
	rig.Equal(t, "the verdict", a.Await(s).Verdict, "scored")
}

func TestASecondServerLeavesTheBrokerAlone(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	startWorker(t, b.URL, "ada")
	all := crowd(a.Client)
	second := b.serve(long, rig.Shell("d"))
	awaitCrew(t, second.Client, "it says why", func(c crew) bool { return strings.Contains(c.Broker.Fault, "another Flavium server") })
	a.OpenGate("go")
	oneResultEach(t, a.Client, all)
}

func TestOfTwoWorkersWithOneNameTheFirstWorks(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(short, rig.Shell("c"))
	first := startWorker(t, b.URL, "ada")
	awaitFit(t, a.Client, "ada", "ready")
	startWorker(t, b.URL, "ada")
	awaitCrew(t, a.Client, "staff are told", func(c crew) bool {
		return strings.Contains(strings.Join(c.Broker.Ignored, ""), "A second worker is named ada")
	})
	first.signal(syscall.SIGKILL)
	rig.Equal(t, "the verdict once the first has gone", a.Judge("c", rig.Score(1)).Verdict, "scored")
}
