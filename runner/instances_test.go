//go:build linux

package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"flavium/app/contest"
)

func TestScoresAndTimesAddUp(t *testing.T) {
	e := echo(t, "sample1", "a", "b", "c", "d").
		upload(`read x; case $x in *-b) echo wrong;; *-c) exit 9;; *) echo $x;; esac`).scores(2)
	equal(t, "verdicts", e.verdicts(), "accepted accepted rejected run-failed accepted")
	equal(t, "accepted", e.Accepted, 2)
	contains(t, e.Message.String(), "2 of 4", "1 min")
	want := 2*time.Minute + e.Instances[1].Time + e.Instances[4].Time
	if (e.Time - want).Abs() > 2*time.Millisecond { // the parts are rounded
		t.Errorf("time %v, want %v", e.Time, want)
	}
	if _, watched := e.progress.Now(); len(watched) != 5 || watched[0].Counts || !watched[1].Counts {
		t.Errorf("progress: %+v", watched)
	}
}

func TestSamplesCountOnlyIfThereIsNothingElse(t *testing.T) {
	const knowsSample = "echo text-of-sample1"
	echo(t, "sample1", "a").upload(knowsSample).is(contest.NoScore, "No instance that counts")
	echo(t, "sample1", "sample2").upload(knowsSample).scores(1)
}

func TestHiddenInstancesStayWithStaff(t *testing.T) {
	s := echo(t, "sample1", "secretA", "secretB").checker(`
		echo "team $(cat "$1")" > "$3teammessage.txt"; echo judge-note > "$3judgemessage.txt"; echo checker-stderr >&2; exit 43`)
	for _, source := range []string{`read x; echo $x; echo err-$x >&2`, `read x; echo $x; echo err-$x >&2; exit 77`} {
		e := s.upload(source).is(contest.NoScore)
		equal(t, "the student's stdout", e.stream(contest.Stdout), "text-of-sample1\n")
		equal(t, "headings", e.stream(contest.Heading), "Preparation\nsample1\n")
		lacks(t, text(e.progress.Log)+e.Message.String(), "secret", "77", "team", "judge-note", "checker-stderr")
		contains(t, text(e.progress.StaffLog), "Instance 2 (secretA)", "\ntext-of-secretB\n", "err-text-of-secretB")
	}
	e := s.upload("cat")
	contains(t, e.Instances[0].Message.String(), "team text-of-sample1")
	contains(t, text(e.progress.StaffLog), "judge-note", "checker-stderr")
}

func TestFinalShowsTheStudentNothing(t *testing.T) {
	s := echo(t, "sample1", "a").reset("echo built")
	s.kit.FinalInstances, s.job.Final = s.instances("final1", "final2", "final3"), true
	e := s.upload("cat").scores(3)
	equal(t, "the student's log", text(e.progress.Log), "")
	contains(t, text(e.progress.StaffLog), "built", "text-of-final3")
}

func TestEveryTalkativeInstanceHasItsPlaceInTheStaffLog(t *testing.T) {
	var names []string
	for i := range 25 {
		names = append(names, fmt.Sprint("n", i))
	}
	s := echo(t, names...).checker(`seq 9000 >&2; exit 42`)
	s.kit.Limits.Log = contest.MiB / 20 // the same share as 500 instances have by default
	e := s.upload(`read x; echo out-$x; seq 9000; echo err-$x >&2; seq 9000 >&2`).scores(25)
	for _, name := range names {
		contains(t, text(e.progress.StaffLog), "out-text-of-"+name+"\n", "err-text-of-"+name+"\n")
	}
}

func TestJobTimeEndsTheRuns(t *testing.T) {
	s := echo(t, "a", "b", "c")
	s.kit.Limits.JobTime = 1500 * time.Millisecond
	e := s.upload(`read x; case $x in *-a) echo $x;; *) sleep 600;; esac`).scores(1)
	contains(t, e.Message.String(), "All runs together", "1.5 s")
	equal(t, "verdicts", e.verdicts(), "accepted time-limit time-limit")
	equal(t, "time of the instance left out", e.Instances[2].Time, 0)
}

func TestEachRunStartsFromWhatResetLeft(t *testing.T) {
	s := echo(t, "a", "b").reset("echo built > made")
	s.job.Timing = contest.Timing{Repeats: 3, Budget: time.Hour}
	e := s.upload(`[ -e made ] && [ ! -e mark ] && [ ! -e "$HOME/mark" ] && cat; rm made; touch mark "$HOME/mark"`).scores(2)
	if e.Spread.Runs != 3 || e.Spread.Slowest >= s.kit.Limits.RunTime {
		t.Errorf("a repeat failed: %+v", e.Spread)
	}
}

func TestStepsAreAnnounced(t *testing.T) {
	s := echo(t, "sample1", "a", "b").checker(`cmp -s - "$2" && exit 42; exit 43`)
	s.job.Timing = contest.Timing{Repeats: 3, Budget: time.Hour}
	e := s.upload("grep -v text-of-b; true").scores(1)
	var got []string
	for _, step := range e.steps {
		equal(t, "instances", step.Instances, 3)
		got = append(got, fmt.Sprintf("%s%d@%d/%d", step.Kind, step.Instance, step.Run, step.Runs))
	}
	want := strings.Fields(`reset0@1/0 run1@1/0 check1@1/0 run2@1/0 check2@1/0 run3@1/0 check3@1/0
		run2@2/3 check2@2/3 run2@3/3 check2@3/3`)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, watched := e.progress.Now()
	equal(t, "instances reported", len(watched), 3)
}

func TestUnknownComparisonOptionIsTheStaffsError(t *testing.T) {
	s := echo(t, "a")
	s.kit.CheckArgs = []string{"roughly", "1e-6"}
	e := s.upload("cat").is(contest.SystemError)
	contains(t, e.Cause, "roughly", "float_tolerance")
	equal(t, "before the upload", e.BeforeUpload, true)
}
