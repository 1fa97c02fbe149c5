//go:build linux

package runner

import (
	"maps"
	"testing"
	"time"

	"flavium/app/contest"
)

func TestCheckerGetsInputAnswerFeedbackArgumentsAndOutput(t *testing.T) {
	s := echo(t, "sample1").checker(`echo $(cat "$1" "$2" - "$(dirname "$0")/table") "$4" "$5" > "$3teammessage.txt"; exit 42`)
	s.file("check/table", "table\n")
	s.file(s.kit.Instances[0].Answer, "answer\n")
	s.kit.CheckArgs = []string{"two words", "1e-6"}
	e := s.upload("echo output").scores(1)
	equal(t, "message", e.Instances[0].Message.String(), "The checker says: text-of-sample1 answer output table two words 1e-6")
}

func TestScoresAndMetricsOfAcceptedInstancesAddUp(t *testing.T) {
	s := echo(t, "sample1", "a", "b", "c").checker(`
		echo 1.5e-1 > "$3score.txt"; echo '{"clauses": 20, "huge": 1e308}' > "$3metrics.json"
		grep -q of-c && exit 43; exit 42`)
	e := s.upload("cat").scores(0.3)
	if !maps.Equal(e.Metrics, contest.Metrics{"clauses": 40}) {
		t.Errorf("metrics: %v", e.Metrics)
	}
	equal(t, "score of the rejected instance", e.Instances[3].Score, 0)
}

func TestSumThatIsNotFiniteIsNotRanked(t *testing.T) {
	e := echo(t, "a", "b").checker(`echo 1e308 > "$3score.txt"; exit 42`).upload("true").is(contest.NoScore, "add up")
	equal(t, "score", e.Score, 0)
}

func TestCheckerWithoutInstancesJudgesOneRunOnEmptyInput(t *testing.T) {
	s := classic(t).checker(`[ -r "$1" ] && [ ! -s "$1" ] && [ -r "$2" ] && [ ! -s "$2" ] || exit 1
		read x; echo "saw $x" > "$3teammessage.txt"; [ "$x" = 8 ] || exit 43; echo $x > "$3score.txt"; exit 42`)
	e := s.upload("cat; echo 8").scores(8)
	contains(t, text(e.progress.Log), "Run\n8\n", "saw 8")
	equal(t, "instances", len(e.Instances), 0)
	s.upload("echo 9").is(contest.NoScore, "saw 9")
	s.upload("exit 1").is(contest.RunFailed)
}

func TestCheckersFaultIsASystemErrorOfThatSubmission(t *testing.T) {
	tests := []struct{ rule, checker, cause string }{
		{"a crash", "echo Traceback >&2; exit 1", "Traceback"},
		{"exit code 0", "exit 0", "code 0"},
		{"a signal", "kill -SEGV $$", "SIGSEGV"},
		{"a score that is NaN", `echo NaN > "$3score.txt"; exit 42`, "NaN"},
		{"an empty score", `: > "$3score.txt"; exit 42`, "score.txt"},
		{"nested metrics", `echo '{"a": {}}' > "$3metrics.json"; exit 42`, "metrics.json"},
		{"a multiplier above 1", `echo 2 > "$3score_multiplier.txt"; exit 42`, "from 0 to 1"},
		{"a further pass", `echo 2 > "$3nextpass.in"; exit 42`, "nextpass.in"},
		{"no end", "sleep 600", "time limit"},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			s := echo(t, "secretA").checker(test.checker)
			if test.rule == "no end" {
				s.kit.Limits.CheckTime = 100 * time.Millisecond
			}
			e := s.upload("cat").is(contest.SystemError)
			contains(t, e.Cause, "secretA", test.cause)
			lacks(t, e.Message.String(), "secretA", test.cause)
			equal(t, "before the upload", e.BeforeUpload, false)
		})
	}
}

func TestFeedbackIsNeverReadThroughALink(t *testing.T) {
	s := echo(t, "sample1")
	s.checker(`ln -s "` + s.kit.Dir + "/" + s.file("canary", "canary") + `" "$3teammessage.txt"; mkfifo "$3score.txt"; exit 42`)
	e := s.upload(`ln -s /etc/passwd teammessage.txt; echo 99 > score.txt`).scores(1)
	equal(t, "message", e.Instances[0].Message.String(), "")
}

func TestCheckerKnowsTheInstanceAndItsTimeAndMayGiveAShare(t *testing.T) {
	s := echo(t, "secretA").checker(`[ "$FLAVIUM_INSTANCE" = secretA ] && [ "$FLAVIUM_TIME_MS" -ge 30 ] || exit 43
		echo 8 > "$3score.txt"; echo 0.25 > "$3score_multiplier.txt"; exit 42`)
	s.upload(`sleep 0.03; [ -z "$FLAVIUM_INSTANCE" ]`).scores(2)
}
