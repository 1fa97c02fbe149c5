//go:build linux

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"flavium/app/e2e/need"
)

const spin = "while :; do :; done"

// reserving opens a whole sandbox with one reserved CPU.
func reserving(t *testing.T) *Sandbox {
	s := openWith(t, Options{CPUs: 1}, modes())
	if !s.Confinement().Whole() || s.ReservedCPUs() == 0 {
		need.Missing(t, "two CPUs, and root or a delegated cgroup")
	}
	return s
}

// TestTiming also runs on cgroup v2: see TestContainmentOnCgroupV2. It asserts
// only what holds at any speed, and whatever else the machine is doing.
func TestTiming(t *testing.T) {
	s := reserving(t)
	// As for an ordinary user, so that a neighbour gets its share.
	s.dropHelper()
	s.setup.Priority = priority{}
	for name, test := range map[string]func(*testing.T, *Workspace){
		"a neighbour is noticed":      testNeighbourIsNoticed,
		"own threads are no excuse":   testOwnThreadsLoseNothing,
		"sleep is no excuse":          testSleepLosesNothing,
		"a stall is noticed":          testStallIsNoticed,
		"output waits for no reader":  testOutputWaitsForNoReader,
		"a killed reaper is an error": testKilledReaperIsAnError,
	} {
		t.Run(name, func(t *testing.T) { test(t, newWorkspace(t, s, WorkspaceSpec{})) })
	}
}

// startNeighbour keeps the reserved CPU busy until the test ends.
func startNeighbour(t *testing.T, s *Sandbox) {
	neighbour := exec.CommandContext(t.Context(), "/bin/sh", "-c", spin)
	neighbour.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := neighbour.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = neighbour.Wait() }) // it is killed
	if err := unix.SchedSetaffinity(neighbour.Process.Pid, &s.setup.CPUs.Timed); err != nil {
		t.Fatal(err)
	}
}

// untilLimit runs a script that never ends.
func untilLimit(t *testing.T, w *Workspace, text string, limit time.Duration) Exit {
	exit := run(t, w, Step{Script: script(t, text), Timed: true, Limits: Limits{Time: limit}}).Exit
	if t.Logf("%+v", exit); exit.Exceeded != TimeLimit {
		t.Fatal("it did not reach its time limit")
	}
	return exit
}

func testNeighbourIsNoticed(t *testing.T, w *Workspace) {
	const limit = 500 * time.Millisecond
	startNeighbour(t, w.sandbox)
	for _, text := range []string{spin, spin + " & " + spin} {
		atSomeTry(t, "the loss is noticed, and does not count towards the limit", func() bool {
			exit := untilLimit(t, w, text, limit)
			return exit.Lost > exit.Wall/5 && (exit.Starved || exit.Wall-exit.Lost > limit*9/10)
		})
	}
}

// atSomeTry allows for a machine so loaded that it keeps the helper itself waiting.
func atSomeTry(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for range 5 {
		if holds() {
			return
		}
	}
	t.Error("it never held that", what)
}

func testOwnThreadsLoseNothing(t *testing.T, w *Workspace) {
	atSomeTry(t, "it lost only time in which it did not run", func() bool {
		exit := untilLimit(t, w, strings.Repeat(spin+" & ", 4)+"wait", 300*time.Millisecond)
		return exit.Lost == 0 || exit.Lost <= exit.Wall-exit.CPU+exit.Wall/10
	})
}

func testSleepLosesNothing(t *testing.T, w *Workspace) {
	startNeighbour(t, w.sandbox)
	for _, text := range []string{"exec sleep 600", "kill -STOP $$"} {
		atSomeTry(t, "its sleep counts towards the limit", func() bool {
			exit := untilLimit(t, w, text, time.Second)
			return !exit.Starved && exit.Lost < exit.Wall/2
		})
	}
}

// onOutput is a writer that calls a function for each write.
type onOutput func()

func (f onOutput) Write(data []byte) (int, error) {
	f()
	return len(data), nil
}

func testStallIsNoticed(t *testing.T, w *Workspace) {
	const limit = 2 * time.Second
	gates := t.TempDir()
	if err := os.Chmod(gates, 0o755); err != nil {
		t.Fatal(err)
	}
	helper := w.sandbox.helper.cmd.Process
	exit := mustRun(t, w, Step{
		Script: script(t, "echo started; until [ -e "+gates+"/open ]; do :; done"), Mounts: []string{gates}, Timed: true, Limits: Limits{Time: limit},
		Stdout: onOutput(func() {
			var info unix.Siginfo
			if err := cmp.Or(helper.Signal(unix.SIGSTOP), unix.Waitid(unix.P_PID, helper.Pid, &info, unix.WSTOPPED, nil), os.WriteFile(gates+"/open", nil, 0o644)); err != nil {
				t.Error(err)
			}
			time.AfterFunc(limit, func() { _ = helper.Signal(unix.SIGCONT) })
		}),
	})
	if exit.Exceeded != NoLimit || exit.Code != 0 || exit.Lost < limit {
		t.Errorf("got %+v", exit)
	}
}

func testOutputWaitsForNoReader(t *testing.T, w *Workspace) {
	const size = 5 << 20 // more than a pipe holds
	spool, err := NewSpool()
	if err != nil {
		t.Fatal(err)
	}
	defer spool.Close()
	mustRun(t, w, Step{
		Script: script(t, fmt.Sprintf("head -c %d /dev/zero", size)), Timed: true, StdoutSpool: spool,
		Stdout: onOutput(func() {
			eventually(t, "all is printed while the reader is stuck", func() bool {
				info, err := spool.Stat()
				return err == nil && info.Size() == size
			})
		}),
	})
}

func testKilledReaperIsAnError(t *testing.T, w *Workspace) {
	if got := sh(t, w, Discard, "kill -KILL $$"); got.Signal != unix.SIGKILL {
		t.Errorf("a step that kills itself: %+v", got)
	}
	killReapers := onOutput(func() {
		for _, child := range helpersChildren(w.sandbox) {
			if strings.HasSuffix(statusLine(child, "NSpid"), "\t1") {
				_ = unix.Kill(int(number(child)), unix.SIGKILL)
			}
		}
	})
	exit, err := w.Run(t.Context(), Step{Script: script(t, "echo started; sleep 600"), Stdout: killReapers})
	if !errors.Is(err, ErrUnderWay) {
		t.Errorf("got %+v, %v", exit, err)
	}
	sh(t, w, Discard, "echo next").prints(t, "next\n")
}

func statusLine(pid, name string) string {
	status, _ := os.ReadFile("/proc/" + pid + "/status") // it may have ended
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func TestThePumpSamplesTheSpeedOfASilentStep(t *testing.T) {
	p, err := newPump(priority{})
	silent, pipesErr := newPipes()
	if err = cmp.Or(err, pipesErr); err != nil {
		t.Fatal(err)
	}
	defer p.thread.end()
	defer silent.close()
	eventually(t, "there is a sample", func() bool {
		output := p.start(silent.from, nil, 0, true)
		time.Sleep(2 * sampleInterval) // the step
		return output.finish() == nil && output.speed.mean() > 0
	})
}

func TestOnlyATimedStepGetsPriority(t *testing.T) {
	s := reserving(t)
	if s.setup.Mode.UserNamespace {
		need.Missing(t, "root")
	}
	w := newWorkspace(t, s, WorkspaceSpec{})
	own, err := exec.Command("nice").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		timed  bool
		nice   string
		shares int64
	}{{true, "-20\n", mostShares}, {false, string(own), usualShares}} {
		run(t, w, Step{Script: script(t, "nice"), Timed: test.timed}).prints(t, test.nice)
		if dir := s.setup.Priority.Cgroup; s.setup.Cgroups.Version == 1 && number(readControl(dir, "cpu.shares")) != test.shares {
			t.Errorf("timed %v: %q has the shares %s", test.timed, dir, readControl(dir, "cpu.shares"))
		}
	}
}
