//go:build linux

package runner

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/e2e/need"
)

func needConfinement(t *testing.T) {
	t.Helper()
	if confinement := box.Confinement(); !confinement.Whole() {
		need.Missing(t, "whole confinement; it is "+confinement.Summary())
	}
}

func TestEachLimitHasItsVerdictAndIsNamed(t *testing.T) {
	tests := []struct {
		limit, script  string
		lower          func(*contest.Limits)
		inReset, inRun contest.Verdict
		named          string
		confined       bool
	}{
		{"time", "sleep 600", nil, contest.TimeLimit, contest.TimeLimit, "200 ms", false},
		{"output", "head -c 3000000 /dev/zero", func(l *contest.Limits) { l.Output = contest.MiB },
			contest.OutputLimit, contest.OutputLimit, "1 MiB", false},
		{"memory", "head -c 200000000 /dev/zero | tail -n 1 | wc -c", func(l *contest.Limits) { l.Memory = 32 * contest.MiB },
			contest.MemoryLimit, contest.MemoryLimit, "32 MiB", true},
		{"processes", "for i in $(seq 40); do sleep 600 & done; exit 1", func(l *contest.Limits) { l.Processes = 16 },
			contest.ResetFailed, contest.RunFailed, "16 processes", true},
		{"disk", "head -c 9000000 /dev/zero > big", func(l *contest.Limits) { l.Disk = 2 * contest.MiB },
			contest.ResetFailed, contest.RunFailed, "disk space than the limit of 2 MiB", true},
	}
	for _, test := range tests {
		t.Run(test.limit, func(t *testing.T) {
			if test.confined {
				needConfinement(t)
			}
			reset, run, instances := classic(t).reset(test.script), classic(t), echo(t, "a")
			if test.lower == nil {
				const short = 200 * time.Millisecond
				reset.kit.Limits.ResetTime, run.kit.Limits.RunTime, instances.kit.Limits.RunTime = short, short, short
			} else {
				for _, s := range []*stage{reset, run, instances} {
					test.lower(&s.kit.Limits)
				}
			}
			reset.upload("echo score: 1").is(test.inReset, "The preparation", test.named)
			run.upload("echo score: 1; "+test.script).is(test.inRun, "The run", test.named)
			instance := instances.upload(test.script).is(contest.NoScore).Instances[0]
			equal(t, "the instance's verdict", instance.Verdict, test.inRun)
			contains(t, instance.Message.String(), test.named)
		})
	}
}

func TestLimitThatEveryInstanceHitsIsInTheMessage(t *testing.T) {
	s := echo(t, "a", "b")
	s.kit.Limits.RunTime = 100 * time.Millisecond
	s.upload("sleep 600").is(contest.NoScore, "100 ms")
}

func TestUsageIsThatOfTheWholeProcessTree(t *testing.T) {
	needConfinement(t)
	e := classic(t).upload("(head -c 30000000 /dev/zero | tail -n 1 | wc -c); echo score: 1").scores(1)
	if e.CPU <= 0 || e.Memory < 25*contest.MiB || e.Memory > 200*contest.MiB {
		t.Errorf("CPU %v, memory %v", e.CPU, e.Memory)
	}
}

func TestDaemonThatHoldsStdoutEndsWithTheRun(t *testing.T) {
	needConfinement(t)
	mark := "600." + strconv.Itoa(os.Getpid())
	classic(t).upload("setsid sleep " + mark + ` &
		until grep -q sleep /proc/$!/comm; do :; done; echo score: 1`).scores(1)
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); string(command) == "sleep\x00"+mark+"\x00" {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestNextJobGetsACleanDirectory(t *testing.T) {
	canary := filepath.Join(t.TempDir(), "canary")
	s := classic(t).reset("ls -A; . ./upload.sh")
	s.script(s.kit.Languages[0].RunScript, "echo score: 1")
	s.upload("mkdir d; touch d/x; chmod 000 d; rm upload.sh; ln -s " + canary + " upload.sh")
	equal(t, "the next job's files", s.upload("true").scores(1).stream(contest.Stdout), "upload.sh\nscore: 1\n")
	if _, err := os.Lstat(canary); err == nil {
		t.Error("the next upload was written through a link")
	}
}

// compiling makes a contest whose reset compiles the upload as C.
func compiling(t *testing.T) *stage {
	needConfinement(t)
	need.Program(t, "gcc")
	return echo(t, "secretA").reset("exec gcc -x c upload.sh")
}

func TestIncludingAnEndlessFileHitsALimit(t *testing.T) {
	s := compiling(t)
	s.kit.Limits.Memory = 64 * contest.MiB
	s.upload(`#include "/dev/zero"`).is(contest.MemoryLimit, "The preparation", "64 MiB")
}

func TestCompilerFindsNoAnswerToQuote(t *testing.T) {
	s := compiling(t)
	answer := s.kit.Instances[0].Answer
	for _, path := range []string{filepath.Join(s.kit.Dir, answer), "../" + answer} {
		e := s.upload(`#include "` + path + `"`).is(contest.ResetFailed)
		contains(t, e.stream(contest.Stderr), "No such file")
		lacks(t, text(e.progress.Log), "text-of")
	}
}

func TestRunSeesItsScriptAndInputButNoNameOrNeighbour(t *testing.T) {
	needConfinement(t)
	s := echo(t, "sample-name")
	s.file("run/neighbour", "")
	s.script(s.kit.Languages[0].RunScript, `ls "$(dirname "$0")" >&2; readlink /proc/self/fd/0 >&2; env >&2; cat`)
	seen := s.upload("").scores(1).stream(contest.Stderr)
	contains(t, seen, "run.sh")
	lacks(t, seen, "neighbour", "sample-name", s.kit.Dir)
}

func TestCheckerSeesNoFileOfTheSubmission(t *testing.T) {
	needConfinement(t)
	s := echo(t, "sample1").reset("touch built").checker(`found=$(find "$3" /tmp "$HOME" -type f); echo "found:$found." > "$3teammessage.txt"; exit 42`)
	message := s.upload("touch made /tmp/made").scores(1).Instances[0].Message.String()
	if !strings.HasSuffix(message, "found:.") {
		t.Error(message)
	}
}

func TestUploadThatDoesNotFitCannotPauseTheContest(t *testing.T) {
	needConfinement(t)
	s := classic(t)
	s.kit.Limits.Disk = contest.MiB
	equal(t, "before the upload", s.upload(strings.Repeat("#", 2<<20)).is(contest.SystemError).BeforeUpload, false)
	s.kit.WorkFolder = "missing"
	equal(t, "a missing folder is before the upload", s.upload("true").is(contest.SystemError).BeforeUpload, true)
}

func TestResetThatExhaustsItsLimitsGetsAVerdict(t *testing.T) {
	needConfinement(t)
	for _, test := range []struct {
		name, script string
		want         contest.Verdict
	}{
		{"memory, with files that outlive it", "exec head -c 60000000 /dev/zero >big", contest.MemoryLimit},
		{"memory, with empty files", `i=0; while [ $((i+=1)) -le 16000 ]; do true >$i; done; exec head -c 30000000 /dev/zero >big`, contest.MemoryLimit},
		{"disk, with empty files", `i=0; while [ $((i+=1)) -le 20000 ]; do true >$i || exit; done`, contest.ResetFailed},
		{"processes, as daemons", "for i in $(seq 40); do setsid sleep 600 & done", contest.ResetFailed},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := classic(t).reset(". ./upload.sh")
			s.script(s.kit.Languages[0].RunScript, "echo score: 1")
			s.kit.Limits.Memory, s.kit.Limits.Processes = 32*contest.MiB, 16
			s.upload(test.script).is(test.want, "The preparation", "than the limit")
			s.upload("true").scores(1)
		})
	}
}

// A compiler could bring this about on a host with less memory than the limit.
func TestSandboxThatDiesDuringResetCannotPauseTheContest(t *testing.T) {
	needConfinement(t)
	s := classic(t).reset("echo started; sleep 600")
	var progress *contest.Progress
	progress = contest.NewProgress(contest.MiB, func() {
		if strings.Contains(text(progress.Log), "started") {
			killHelper()
		}
	})
	result, err := New(box).Evaluate(t.Context(), contest.Job{Kit: s.kit}, progress)
	if err != nil || result.Verdict != contest.SystemError || result.BeforeUpload {
		t.Errorf("got %+v, %v", result, err)
	}
	s.kit.Languages[0].ResetScript = "missing"
	equal(t, "a missing script is before the upload", s.upload("true").is(contest.SystemError).BeforeUpload, true)
}

// killHelper kills this process's only child.
func killHelper() {
	for pid := range children() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func children() map[int]bool {
	pids := map[int]bool{}
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for child := range strings.FieldsSeq(string(text)) {
			if pid, err := strconv.Atoi(child); err == nil {
				pids[pid] = true
			}
		}
	}
	return pids
}

func TestGraceLetsARunPrintWhatItHas(t *testing.T) {
	for upload, want := range map[string]contest.Verdict{
		`trap 'cat; exit 0' TERM; sleep 600 & wait`:   contest.Accepted,
		`trap 'cat; exit 143' TERM; sleep 600 & wait`: contest.Accepted,
		`cat; sleep 600`: contest.Accepted,
		`trap 'echo wrong; exit 0' TERM; sleep 600 & wait`: contest.Rejected,
		`sleep 600`: contest.TimeLimit,
	} {
		s := echo(t, "a")
		s.kit.Limits.RunTime, s.kit.Limits.Grace = 700*time.Millisecond, time.Minute
		got := s.upload(upload).Instances[0]
		equal(t, upload, got.Verdict, want)
		equal(t, "time", got.Time, s.kit.Limits.RunTime)
	}
}

func TestOnlyTheContestsExitCodesAreANormalEnd(t *testing.T) {
	s := echo(t, "a")
	s.kit.ExitCodes = []int{10, 20}
	for code, want := range map[string]contest.Verdict{"10": contest.Accepted, "20": contest.Accepted, "0": contest.RunFailed, "143": contest.RunFailed} {
		equal(t, code, s.upload("cat; exit " + code).Instances[0].Verdict, want)
	}
}
