//go:build linux

package runner

import (
	"testing"
	"time"

	"flavium/app/contest"
)

func TestOnlyAScoredContenderIsMeasuredAgain(t *testing.T) {
	tests := []struct {
		rule, upload string
		budget       time.Duration
		bar          *contest.Bar
		runs         int
	}{
		{"the top has room", "echo score: 5", time.Hour, nil, 3},
		{"a better score than the last of the top", "echo score: 5", time.Hour, &contest.Bar{Standing: contest.Standing{Score: 4}, Scale: contest.Scale{Order: contest.Highest}}, 3},
		{"a worse score", "echo score: 5", time.Hour, &contest.Bar{Standing: contest.Standing{Score: 6}, Scale: contest.Scale{Order: contest.Highest}}, 1},
		{"no budget", "echo score: 5", time.Microsecond, nil, 1},
		{"no score", "true", time.Hour, nil, 1},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			s := classic(t)
			s.job = contest.Job{Timing: contest.Timing{Repeats: 3, Budget: test.budget}, Bar: test.bar}
			e := s.upload("echo once >&2; " + test.upload)
			equal(t, "runs", e.Spread.Runs, test.runs)
			equal(t, "stderr", e.stream(contest.Stderr), "once\n")
			if e.Time < e.Spread.Fastest || e.Time > e.Spread.Slowest {
				t.Errorf("time %v is outside %+v", e.Time, e.Spread)
			}
		})
	}
}

// changing evaluates an upload that reads its instance, whose text changes once the repeats begin.
func changing(t *testing.T, s *stage, later string) contest.Result {
	t.Helper()
	changed := false
	var progress *contest.Progress
	progress = contest.NewProgress(contest.MiB, func() {
		if step, _ := progress.Now(); step.Run > 1 && !changed {
			changed = true
			s.file(s.kit.Instances[0].Input, later)
		}
	})
	job := contest.Job{Kit: s.kit, Upload: []byte("cat"), Timing: contest.Timing{Repeats: 3, Budget: time.Hour}}
	result, err := New(box).Evaluate(t.Context(), job, progress)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "verdict", result.Verdict, contest.Scored)
	equal(t, "score", result.Score, 1)
	equal(t, "runs", result.Spread.Runs, 3)
	equal(t, "the instance", result.Instances[0].Verdict, contest.Accepted)
	return result
}

func TestRepeatsThatFailCostTimeButNotTheScore(t *testing.T) {
	s := echo(t, "a")
	equal(t, "time", changing(t, s, "wrong").Time, s.kit.Limits.RunTime)
}

func TestCheckersCrashInARepeatLeavesTheFirstRunStanding(t *testing.T) {
	result := changing(t, echo(t, "a").checker(`cmp -s - "$2" && exit 42; exit 1`), "garbage")
	equal(t, "time", result.Time, result.Instances[0].Time)
}

func TestTimeLostOnAnInstanceIsBudgetedOnce(t *testing.T) {
	e := evaluation{
		kit: &contest.Kit{Limits: contest.Limits{JobTime: time.Hour}},
		job: contest.Job{Timing: contest.Timing{Repeats: 9, Budget: 30 * time.Second}},
	}
	e.job.Kit = e.kit
	first := []outcome{
		{InstanceResult: contest.InstanceResult{Counts: true, Verdict: contest.TimeLimit}, took: 20 * time.Second},
		{InstanceResult: contest.InstanceResult{Counts: true, Verdict: contest.Accepted}, took: 2 * time.Second},
	}
	equal(t, "runs", e.runs(first), 5)
}
