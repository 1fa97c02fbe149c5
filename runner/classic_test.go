//go:build linux

package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flavium/app/contest"
)

func TestClassicRunIsScoredAndLogged(t *testing.T) {
	e := classic(t).reset("echo built; echo warning >&2").upload("echo score: 87,5; printf unfinished >&2").scores(87.5)
	equal(t, "stdout", e.stream(contest.Stdout), "built\nscore: 87,5\n")
	equal(t, "stderr", e.stream(contest.Stderr), "warning\nunfinished")
	equal(t, "headings", e.stream(contest.Heading), "Preparation\nRun\n")
	equal(t, "spread", e.Spread, contest.Spread{Runs: 1, Fastest: e.Time, Slowest: e.Time})
	if e.Time <= 0 || e.Time != contest.RoundTime(e.Time) || !e.Message.IsZero() || e.Instances != nil {
		t.Errorf("result: %+v", e.Result)
	}
}

func TestClassicVerdicts(t *testing.T) {
	tests := []struct {
		rule, reset, upload string
		verdict             contest.Verdict
		message             string
	}{
		{"a failed reset ends the job", "exit 3", "echo score: 1", contest.ResetFailed, "exit status 3"},
		{"a failed run has no score", "", "echo score: 1; exit 7", contest.RunFailed, "exit status 7"},
		{"a signal is named", "", "kill -TERM $$", contest.RunFailed, "SIGTERM"},
		{"reset cannot print the score", "echo score: 1", "true", contest.NoScore, "without printing a score"},
		{"stderr holds no score", "", "echo score: 1 >&2", contest.NoScore, "without printing a score"},
		{"an own score line is not credited", "", "echo score: 100; echo score: 3", contest.NoScore, `"100" and "3"`},
		{"NaN is not ranked", "", "echo score: NaN", contest.NoScore, "not a finite number"},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			equal(t, "score", classic(t).reset(test.reset).upload(test.upload).is(test.verdict, test.message).Score, 0)
		})
	}
}

func TestFullPipesDoNotBlock(t *testing.T) {
	const flood = "head -c 1000000 /dev/zero >&2; head -c 1000000 /dev/zero; echo;"
	classic(t).reset(flood).upload(flood + "echo score: 1").scores(1)
}

func TestScoreCountsWhereTheLogHasAGap(t *testing.T) {
	s := classic(t)
	s.kit.Limits.Log = 4 * contest.KiB
	last := s.upload("seq 200000; echo score: 5").scores(5)
	contains(t, last.stream(contest.Stdout), "1\n2\n3\n", "200000\nscore: 5\n")
	middle := s.upload("seq 100000; echo score: 6; seq 100000").scores(6)
	lacks(t, middle.stream(contest.Stdout), "score")
}

func TestUploadAndOutputKeepTheirBytes(t *testing.T) {
	const source = "class Gr\xfc\xdfe {}\r\n\xff\x00"
	s := classic(t).reset(`cat "$1/upload.sh"`)
	s.script(s.kit.Languages[0].RunScript, `printf '\342\202'; printf '\254 \033[31m\r score: 1'`)
	equal(t, "stdout", s.upload(source).scores(1).stream(contest.Stdout), source+"€ \x1b[31m\r score: 1")
}

func TestStepsStartInTheWorkDirectoryWithTheContestsEnvironment(t *testing.T) {
	t.Setenv("SERVER_SECRET", "canary")
	s := classic(t).reset(`[ "$1" = "$PWD" ] && cat seed.txt "$(dirname "$(readlink -f "$0")")/neighbour.txt" > made.txt`)
	s.kit.WorkFolder = filepath.Dir(s.file("work/seed.txt", "seed\n"))
	s.file("reset/neighbour.txt", "neighbour\n")
	s.kit.Env = []string{"POINTS=4"}
	e := s.upload(`cat made.txt; env; echo score: $POINTS`).scores(4)
	contains(t, e.stream(contest.Stdout), "seed\nneighbour\n", "LANG=C.UTF-8")
	lacks(t, e.stream(contest.Stdout), "canary")
}

func TestScriptThatCannotStartIsASystemError(t *testing.T) {
	for _, script := range []string{"reset/reset.sh", "run/run.sh"} {
		s := classic(t)
		if err := os.Remove(filepath.Join(s.kit.Dir, script)); err != nil {
			t.Fatal(err)
		}
		e := s.upload("echo score: 1").is(contest.SystemError, "Staff")
		contains(t, e.Cause, filepath.Dir(script)+"Script")
		equal(t, script+" fails before the upload", e.BeforeUpload, script == s.kit.Languages[0].ResetScript)
	}
}

func TestEndOfContextKillsTheStep(t *testing.T) {
	s := classic(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var progress *contest.Progress
	progress = contest.NewProgress(contest.MiB, func() {
		if strings.Contains(text(progress.Log), "started") {
			cancel()
		}
	})
	s.kit.Limits.RunTime, s.kit.Limits.JobTime = time.Hour, time.Hour
	_, err := New(box).Evaluate(ctx, contest.Job{Kit: s.kit, Upload: []byte("echo started; sleep 3600")}, progress)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	s.upload("echo score: 1").scores(1)
}
