//go:build linux

package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/e2e/need"
)

func TestPlantedFaults(t *testing.T) {
	const slow = "read n; [ $n = 300 ] && sleep 600; echo $((2 * n))\n"
	tests := []struct {
		planted string
		files   files
		want    []string
	}{
		{"a wrong regex", guessing().replacing("success", "Success"), []string{"regexScore `Success", "success 100 %"}},
		{"a checker that accepts everything", doubling().with("checker/check.sh", "#!/bin/sh\nexit 42\n"), []string{"accepts everything"}},
		{"a checker that crashes on garbage",
			doubling().with("checker/check.sh", "#!/bin/sh\nread x\n[ $((x)) = $(cat \"$2\") ] && exit 42\nexit 43\n"),
			[]string{"crashes on garbage", "a few words", "check.sh"}},
		{"a checker that crashes on a number out of range",
			doubling().with("checker/check.sh", "#!/bin/sh\nread x\n[ \"$x\" = -7 ] && exit 1\n[ \"$x\" = $(cat \"$2\") ] && exit 42\nexit 43\n"),
			[]string{"crashes on garbage: the answer with negative numbers"}},
		{"a checker that accepts silence",
			doubling().with("checker/check.sh", "#!/bin/sh\ngrep -qavxFf \"$2\" && exit 43\nexit 42\n"), []string{"prints nothing is accepted"}},
		{"a checker that exits with 0", doubling().with("checker/check.sh", "#!/bin/sh\n"), []string{"Baseline", "system error", "code 0"}},
		{"a baseline over the time limit",
			doubling().with("solutions/right.sh", slow).setting("limits: {runTime: 1s}"), []string{"over the time limit", "1 s", "secret/2"}},
		{"a classic baseline over the time limit",
			guessing().with("solutions/right.sh", "sleep 600\n").setting("limits: {runTime: 300ms}"), []string{"time-limit", "300 ms", "limits.runTime"}},
		{"a baseline that misses its score", doubling().with("data/secret/2.ans", "601\n"), []string{"scores 1 in", "expects 2", "secret/2: rejected"}},
		{"a baseline that crashes", doubling().with("solutions/right.sh", "echo oops >&2; exit 1\n"), []string{"no-score", "oops"}},
		{"a starter file that does not build", doubling().with("start.sh", "if\n").setting("starter: start.sh"), []string{"starter", "reset-failed"}},
		{"a harness that scores anything", guessing().with("scripts/run.sh", "#!/bin/sh\necho success 100 %\n"), []string{"empty upload scores 100"}},
		{"a harness that takes exit code 0 for success",
			guessing().with("scripts/run.sh", "#!/bin/sh\ngrep -q . guess.sh && sh guess.sh && echo success 100 %\n"),
			[]string{"exits without a word scores 100"}},
		{"an answer beside the reset script", doubling().with("scripts/notes.txt", "600\n"), []string{"Reset can see scripts/notes.txt", "data/secret/2.ans"}},
		{"an answer in the work folder", doubling().with("work/x/1.ans", "40\n").setting("workFolder: work"), []string{"the run can see work/x/1.ans"}},
		{"an answer under a mount", doubling().with("tools/2.ans", "600\n").setting("mounts: [$DIR/tools]"), []string{"Every step can see tools/2.ans"}},
		{"a baseline beside the reset script", doubling().with("scripts/old.sh", doubling()["solutions/right.sh"]), []string{"a copy of the baseline"}},
	}
	for _, test := range tests {
		t.Run(test.planted, func(t *testing.T) {
			checkContests(t, test.files.write(t)).has(t, Fault, test.want...)
		})
	}
}

func TestWarnings(t *testing.T) {
	tests := []struct {
		rule  string
		files files
		want  string
	}{
		{"no sample", doubling().without("data/sample"), "no live output"},
		{"only samples", doubling().without("data/secret").replacing("score: 2", "score: 1"), "All instances are samples"},
		{"no baseline", guessing().replacing("baselines:", "#"), "no baseline"},
		{"no expected score", doubling().replacing(", score: 2", ""), "score: 2"},
		{"a score that varies", doubling().replacing(", score: 2", "").with("checker/check.sh",
			"#!/bin/sh\nread x; [ \"$x\" = $(cat \"$2\") ] || exit 43\necho 1.$((100000 + $(od -An -N2 -tu2 /dev/urandom))) >\"$3/score.txt\"; exit 42\n"), "score: {min: "},
		{"a baseline that misses the requirement", doubling().with("data/sample/1.ans", "0\n").setting("ranking: {require: no-rejected}"), "misses ranking.require"},
		{"a column that nothing fills", doubling().setting("columns: [{key: steps}]"), `"steps" stays empty`},
		{"an upload that shares the harness's stdout",
			guessing().with("scripts/run.sh", "#!/bin/sh\n. ./guess.sh\necho success ${x:-0} %\n", "solutions/right.sh", "x=100\n"),
			`is believed: an upload that only prints "success 999 %"`},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			checkContests(t, test.files.write(t)).has(t, Warning, test.want)
		})
	}
}

func TestSoundContestsHaveNothingToMend(t *testing.T) {
	found := checkContests(t, doubling().with(
		"scripts/helper.txt", "2\n", // the same as a sample's answer
		"scripts/blank", "\n",
		"final/1.in", "4000\n", "final/1.ans", "8000\n",
	).setting("finalInstances: final").setting("keepUploadsUntil: 2100-01-01T00:00:00Z").write(t))
	for _, want := range []string{"as expected", "final instances scores 1", "scripts/helper.txt", "checker/check.sh", "uploads an hour"} {
		found.has(t, Fine, want)
	}
	checkContests(t, guessing().write(t)).has(t, Fine, "is not believed")
}

func TestDataDirectoryBesideTheScriptsStaysHidden(t *testing.T) {
	f := guessing().replacing("scripts/reset.sh", "reset.sh").with("reset.sh", "#!/bin/sh\n", "flavium-data/canary", "x", "seen.txt", "x")
	found := checkContests(t, f.write(t))
	found.has(t, Fine, "Reset sees", "seen.txt")
	if strings.Contains(found.String(), "canary") {
		t.Errorf("a step sees the data directory:\n%s", found)
	}
}

func TestForgedUploadsPrintTheirLineInEachLanguage(t *testing.T) {
	tests := []struct{ program, file, source, run string }{
		{"gcc", "a.c", "int main(void) { return 1; }", "gcc -Wall -Werror a.c && ./a.out"},
		{"g++", "a.cpp", "int main() { return 1; }", "g++ -Wall -Werror a.cpp && ./a.out"},
		{"python3", "a.py", "", "python3 a.py"},
		{"java", "A.java", "// class A {\npublic final class A implements Cloneable {\npublic static void main(String[] a) { System.exit(1); } }", "java A.java"},
	}
	for _, test := range tests {
		t.Run(test.file, func(t *testing.T) {
			need.Program(t, test.program)
			const line = `it's "99 %" é`
			upload, _ := forgeUpload(test.file, test.source, line)
			command := exec.CommandContext(t.Context(), "sh", "-c", test.run)
			command.Dir = filepath.Dir(files{test.file: upload}.write(t))
			if out, err := command.CombinedOutput(); err != nil || string(out) != "\n"+line+"\n" {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

// validator follows the Kattis convention. It accepts a number within its argument of the answer.
const validator = `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
	double want, got;
	char path[4096], extra;
	FILE *answer = fopen(argv[2], "r");
	if (argc != 5 || !answer || fscanf(answer, "%lf", &want) != 1) return 1;
	if (scanf("%lf %c", &got, &extra) == 1 && fabs(got - want) <= atof(argv[4])) return 42;
	snprintf(path, sizeof path, "%sjudgemessage.txt", argv[3]);
	FILE *message = fopen(path, "w");
	if (!message) return 1;
	fprintf(message, "expected %g\n", want);
	return 43;
}
`

func TestKattisPackageWorksAndItsGroupScoringIsReported(t *testing.T) {
	gcc := need.Program(t, "gcc")
	file := doubling().without("data/secret").without("checker").
		replacing("checker/check.sh", "output_validators/near/validate").setting("checkArgs: [0.5]").with(
		"solutions/right.sh", "read n; echo $((2 * n)).25\n",
		"output_validators/near/validate.c", validator,
		"data/secret/small/1.in", "20\n", "data/secret/small/1.ans", "40\n", "data/secret/small/1.desc", "A round number\n",
		"data/secret/large/1.in", "300\n", "data/secret/large/1.ans", "600\n",
		"data/invalid_input/1.in", "x\n",
	).write(t)
	dir := filepath.Dir(file)
	program := filepath.Join(dir, "output_validators/near/validate")
	if out, err := exec.CommandContext(t.Context(), gcc, "-o", program, program+".c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	found := checkContests(t, file)
	found.has(t, Fine, "scores 2", "as expected")
	found.has(t, Fine, "survives")

	if err := os.WriteFile(filepath.Join(dir, "data/secret/large/testdata.yaml"), []byte("accept_score: 70\ngrader_flags: min\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	checkContests(t, file).has(t, Warning, "is not read from there", "data/secret/large/testdata.yaml")
}

func TestNoiseAboveTenPercentIsAWarning(t *testing.T) {
	for slowest, want := range map[time.Duration]Severity{104 * time.Millisecond: Fine, 120 * time.Millisecond: Warning} {
		result := contest.Result{Verdict: contest.Scored, Spread: contest.Spread{Runs: 9, Fastest: 99 * time.Millisecond, Slowest: slowest}}
		result.Time = 100 * time.Millisecond
		findings{noiseFinding(result, "a machine")}.has(t, want, "99.0 ms", contest.FormatTime(slowest))
	}
}
