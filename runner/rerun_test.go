//go:build linux

package runner

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"flavium/app/contest"
	"flavium/app/e2e/need"
	"flavium/runner/sandbox"
)

// ran is the outcome of a run under a limit of one second. Its times are in milliseconds.
func ran(verdict contest.Verdict, wall, lost time.Duration) outcome {
	wall, lost = wall*time.Millisecond, lost*time.Millisecond
	return outcome{
		InstanceResult: contest.InstanceResult{Verdict: verdict, Time: wall}, took: wall, lost: lost,
		pastLimit: wall >= time.Second, starved: verdict == contest.TimeLimit && wall-lost < time.Second,
	}
}

func TestWhichRunStands(t *testing.T) {
	const ok, late, crash = contest.Accepted, contest.TimeLimit, contest.RunFailed
	busy, starved := ran(ok, 200, 100), ran(late, 4000, 3500)
	for _, test := range []struct {
		rule   string
		budget time.Duration
		runs   []outcome // all that may be asked for
		stands int       // -1 is an error
	}{
		{"a clean run", time.Minute, []outcome{ran(ok, 100, 0)}, 0},
		{"the first clean one", time.Minute, []outcome{busy, busy, ran(ok, 100, 0)}, 2},
		{"even if it is slower", time.Minute, []outcome{busy, ran(ok, 300, 0)}, 1},
		{"or else the least disturbed of six", time.Minute, []outcome{busy, ran(ok, 120, 60), ran(ok, 500, 50), busy, busy, busy}, 2},
		{"or of those that the budget allows", 150 * time.Millisecond, []outcome{busy, ran(ok, 160, 60)}, 1},
		{"a crash is not run again", time.Minute, []outcome{ran(crash, 200, 100)}, 0},
		{"and does not replace an accepted run", time.Minute, []outcome{busy, ran(crash, 100, 0)}, 0},
		{"a time limit stands if the run had its full time", time.Minute, []outcome{ran(late, 2000, 1000)}, 0},
		{"if not, it is run again even without a budget", 0, []outcome{starved, ran(ok, 500, 0)}, 1},
		{"and never stands", 0, []outcome{starved, starved}, -1},
		{"a stall lets no slow program pass", 0, []outcome{ran(ok, 8000, 7900), ran(late, 1000, 0)}, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, calls := reruns{budget: test.budget}, 0
			got, err := r.untilClean(t.Context(), func(bool) (outcome, error) {
				calls++
				return test.runs[calls-1], nil
			})
			if calls != len(test.runs) || (err != nil) != (test.stands < 0) || err == nil && got.Time != test.runs[test.stands].Time {
				t.Errorf("%s: got %v and %v after %d runs", test.rule, got.Time, err, calls)
			}
		})
	}
}

func TestALastinglyBusyHostCostsAJobOneRoundOfReruns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, calls := reruns{budget: time.Hour}, 0
		for range 100 {
			o, _ := r.untilClean(t.Context(), func(bool) (outcome, error) {
				calls++
				return ran(contest.Accepted, 200, 100), nil
			})
			equal(t, "disturbed", o.disturbed(), true)
		}
		equal(t, "runs", calls, 100+len(rerunPauses))
	})
}

func TestAMeasurementOnASlowProcessorIsTakenAgain(t *testing.T) {
	at := func(slowdown float64) measurement {
		return measurement{Measurement: contest.Measurement{Scored: true}, slowdown: slowdown, took: time.Second}
	}
	for _, test := range []struct {
		rule         string
		budget       time.Duration
		measurements []measurement
		stands       float64
	}{
		{"not for a little", time.Minute, []measurement{at(0.02)}, 0.02},
		{"until the speed is back", time.Minute, []measurement{at(0.2), at(0.1), at(0.01)}, 0.01},
		{"or the budget is spent", 2 * time.Second, []measurement{at(0.2), at(0.1), at(0.3)}, 0.1},
		{"one that fails replaces nothing", time.Minute, []measurement{at(0.2), {}}, 0.2},
	} {
		r, taken := reruns{budget: test.budget}, 1
		got := r.untilSteady(test.measurements[0], func() measurement {
			taken++
			return test.measurements[taken-1]
		})
		equal(t, test.rule, got.slowdown, test.stands)
		equal(t, test.rule+", measurements", taken, len(test.measurements))
	}
}

func TestRunThatAStallTookPastItsLimitIsRunAgain(t *testing.T) {
	before := children()
	timed, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer timed.Close()
	if !timed.Confinement().Whole() {
		need.Missing(t, "whole confinement")
	}
	signalHelper := func(signal syscall.Signal) {
		for pid := range children() {
			if !before[pid] {
				_ = syscall.Kill(pid, signal)
			}
		}
	}
	s, gates := classic(t), t.TempDir()
	s.kit.Limits.RunTime, s.kit.Mounts = 2*time.Second, []string{gates}
	var progress *contest.Progress
	progress = contest.NewProgress(contest.MiB, func() {
		if strings.Contains(text(progress.Log), "started") && os.Mkdir(gates+"/once", 0o755) == nil {
			signalHelper(syscall.SIGSTOP)
			time.AfterFunc(s.kit.Limits.RunTime, func() {
				_ = os.Mkdir(gates+"/open", 0o755) // or the run fails
				signalHelper(syscall.SIGCONT)
			})
		}
	})
	if err := os.Chmod(gates, 0o755); err != nil {
		t.Fatal(err)
	}
	upload := "echo started; until [ -e " + gates + "/open ]; do sleep 0.02; done; echo score: 1"
	result, err := New(timed).Evaluate(t.Context(), contest.Job{Kit: s.kit, Upload: []byte(upload)}, progress)
	if err != nil || result.Verdict != contest.Scored || result.Time >= s.kit.Limits.RunTime || result.TimedRuns != 2 || result.DisturbedRuns == 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	contains(t, text(progress.Log), contest.RerunHeading+"\nstarted\n")
}
