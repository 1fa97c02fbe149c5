package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/e2e/need"
	"flavium/runner"
	"flavium/runner/sandbox"
)

// stage evaluates uploads to one contest through the real pipeline.
type stage struct {
	*contest.Contest
	t      *testing.T
	runner *runner.Runner
}

func load(t *testing.T, dir string) stage {
	t.Helper()
	loaded, err := config.Load(t.Context(), filepath.Join(dir, "config.yaml"), config.Options{DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	box, err := sandbox.Open(sandbox.Options{CPUs: -1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	s := stage{loaded.Contests[0], t, runner.New(box)}
	s.Kit.Limits.RunTime = time.Minute // a busy machine must not change a score
	return s
}

// evaluate fails the test unless the upload gets the verdict.
// It also returns all that the student gets to read.
func (s stage) evaluate(upload []byte, verdict contest.Verdict) (contest.Result, string) {
	s.t.Helper()
	progress := contest.NewProgress(s.Kit.Limits.Log, func() {})
	result, err := s.runner.Evaluate(s.t.Context(), contest.Job{Kit: s.Kit, Upload: upload}, progress)
	if err != nil {
		s.t.Fatal(err)
	}
	var shown strings.Builder
	for _, chunk := range progress.Log.Read(0).Chunks {
		shown.Write(chunk.Data)
	}
	for _, instance := range result.Instances {
		if instance.Sample {
			shown.WriteString(instance.Message.String())
		}
	}
	if result.Verdict != verdict {
		s.t.Fatalf("verdict %s, want %s for %.80q\n%s %s\n%s", result.Verdict, verdict, upload, result.Message, result.Cause, &shown)
	}
	return result, shown.String()
}

func (s stage) scores(upload []byte, want float64) contest.Result {
	s.t.Helper()
	result, shown := s.evaluate(upload, contest.Scored)
	if result.Score != want {
		s.t.Errorf("score %v, want %v for %.80q\n%s", result.Score, want, upload, shown)
	}
	return result
}

func (s stage) fails(upload []byte, verdict contest.Verdict, hint string) {
	s.t.Helper()
	if _, shown := s.evaluate(upload, verdict); !strings.Contains(shown, hint) {
		s.t.Errorf("%q is not in:\n%s", hint, shown)
	}
}

func (s stage) baselinesScoreAsExpected() {
	s.t.Helper()
	if len(s.Baselines) == 0 {
		s.t.Fatal("no baseline")
	}
	for _, baseline := range s.Baselines {
		s.scores(baseline.Upload, baseline.Score.Min)
	}
}

func loadExample(t *testing.T, id string) (stage, []Solution) {
	t.Helper()
	s := load(t, written(t, id))
	if s.ID != id {
		t.Fatalf("the contest's id is %q", s.ID)
	}
	s.baselinesScoreAsExpected()
	return s, example(t, id).Solutions()
}

func TestTour(t *testing.T) {
	s, solutions := loadExample(t, "tour")
	s.fails(solutions[0].Source, contest.NoScore, "Town 0 is visited twice")
	previous, _ := s.evaluate(s.Starters[0].Content, contest.Scored)
	for _, solution := range solutions[1:] {
		result, _ := s.evaluate(solution.Source, contest.Scored)
		if result.Accepted != 4 || result.Score >= previous.Score {
			t.Errorf("%s: %d tours of length %v, want 4 that beat %v", solution.Name, result.Accepted, result.Score, previous.Score)
		}
		previous = result
	}
}

func TestKuromasu(t *testing.T) {
	s, solutions := loadExample(t, "kuromasu")
	best := s.scores(solutions[len(solutions)-1].Source, 8)
	for _, column := range s.Columns {
		if best.Metrics[column.Key] <= 0 {
			t.Errorf("no %s in %v", column.Key, best.Metrics)
		}
	}
	s.Kit.Instances = s.Kit.Instances[:1]
	s.fails(solutions[0].Source, contest.NoScore, "column 7 is outside the grid")
	s.fails(s.Starters[0].Content, contest.NoScore, "Rule 2")
}

func TestDivisor(t *testing.T) {
	s, solutions := loadExample(t, "divisor")
	s.scores(solutions[len(solutions)-1].Source, 100)
	s.scores(s.Starters[0].Content, 8)
	for _, worthless := range []string{
		string(solutions[0].Source),
		`echo "success 100 %" >&2`,
		`echo "$1"`, "echo 1", "echo 0", "echo -2", "echo score=100", "echo 18446744073709551618",
	} {
		s.scores([]byte(worthless), 0)
	}
}

func TestGeneratorsMakeTheInstances(t *testing.T) {
	for id, generator := range map[string]string{"tour": "generate.sh", "kuromasu": "generate.py"} {
		t.Run(id, func(t *testing.T) {
			dir := written(t, id)
			if err := os.RemoveAll(filepath.Join(dir, "instances")); err != nil {
				t.Fatal(err)
			}
			if output, err := exec.CommandContext(t.Context(), filepath.Join(dir, generator)).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			got, err := readTree(os.DirFS(dir), "instances")
			want, _ := readTree(contests, id+"/instances")
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s writes other instances than those that are shipped (%v)", generator, err)
			}
		})
	}
}

func TestCheckerInTheTutorial(t *testing.T) {
	need.Program(t, "python3")
	page, err := os.ReadFile("../docs/writing-a-contest.md")
	if err != nil {
		t.Fatal(err)
	}
	_, source, _ := strings.Cut(string(page), "```python\n")
	source, _, _ = strings.Cut(source, "```")
	dir := initialised(t, "python")
	if err := os.WriteFile(filepath.Join(dir, "checker/check.sh"), []byte(source), 0o755); err != nil {
		t.Fatal(err)
	}
	s := load(t, dir)
	s.Kit.Instances = s.Kit.Instances[2:3] // two items of 7, and a voucher of 14
	s.scores([]byte("print(2)"), 50)
	s.evaluate([]byte("print(1, 1)"), contest.NoScore)
}
