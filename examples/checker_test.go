package examples

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/e2e/need"
)

const (
	accepted = 42
	rejected = 43
)

// written returns a folder that holds the example, if its tools are installed.
func written(t *testing.T, id string) string {
	t.Helper()
	e := example(t, id)
	if missing := e.Missing(); missing != "" {
		need.Missing(t, missing)
	}
	dir := t.TempDir()
	if err := e.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func example(t *testing.T, id string) Example {
	t.Helper()
	for _, e := range All() {
		if e.ID == id {
			return e
		}
	}
	t.Fatalf("no example %q", id)
	return Example{}
}

// ruling is what a checker made of one output.
type ruling struct {
	exit                    int
	message, score, metrics string
}

func runChecker(t *testing.T, checker, input, answer, output string) ruling {
	t.Helper()
	dir := t.TempDir()
	if err := writeTree(dir, []file{{"in", []byte(input)}, {"ans", []byte(answer)}}); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), checker, dir+"/in", dir+"/ans", dir+"/")
	cmd.Env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8"}
	cmd.Stdin = strings.NewReader(output)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	feedback := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(dir, name)) // each file is optional
		return strings.TrimSpace(string(content))
	}
	return ruling{cmd.ProcessState.ExitCode(), feedback("teammessage.txt"), feedback("score.txt"), feedback("metrics.json")}
}

// rejectsGarbage also tries the garbage after start, the beginning of a valid output.
func rejectsGarbage(t *testing.T, checker, input, answer, start string) {
	t.Helper()
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	for _, garbage := range []string{
		"", "\n\n", "\x00", "\xff\xfe", "-1", "1e0", "nan", "0x1", "²", "%s%n",
		string(noise), strings.Repeat("9", 1<<20), strings.Repeat("1 ", 1<<19),
	} {
		for _, output := range []string{garbage, start + garbage} {
			got := runChecker(t, checker, input, answer, output)
			if got.exit != rejected || got.message == "" || len(got.message) > 200 {
				t.Errorf("output %.40q: exit %d with message %.300q", output, got.exit, got.message)
			}
		}
	}
}

func TestKuromasuChecker(t *testing.T) {
	checker := filepath.Join(written(t, "kuromasu"), "checker/check.py")
	const puzzle, counts = "h 3\nw 4\n\nc 0 0 3", "variables 12\nclauses 34\n"
	grid := func(rows ...string) string {
		return counts + "solvable\n" + strings.Join(strings.Split(strings.Join(rows, "\n"), ""), " ")
	}
	for _, tt := range []struct {
		rule, answer, output string
		exit                 int
		message              string
	}{
		{"a solution", "solvable", grid(".#..", "....", "...."), accepted, "keeps all"},
		{"another solution", "solvable", grid("..#.", "....", "#..#"), accepted, "keeps all"},
		{"a black clue", "solvable", grid("#...", "....", "...."), rejected, "Rule 1: row 0, column 0"},
		{"a clue that sees too much", "solvable", grid("..#.", "....", "...."), rejected, "Rule 2: the 3 at row 0, column 0 sees 4"},
		{"a clue that sees too little", "solvable", grid(".#..", "....", "#..."), rejected, "Rule 2: the 3 at row 0, column 0 sees 2"},
		{"black cells side by side", "solvable", grid(".##.", "....", "...."), rejected, "Rule 3"},
		{"black cells one above the other", "solvable", grid(".#..", ".#..", "...."), rejected, "Rule 3"},
		{"a wall", "solvable", grid(".#..", "..#.", "...#"), rejected, "Rule 4"},
		{"a missing row", "solvable", grid(".#..", "...."), rejected, "3 rows of 4"},
		{"giving up", "solvable", counts + "unsolvable", rejected, "has a solution"},
		{"no solution", "unsolvable", counts + "unsolvable", accepted, "no solution"},
		{"a wrong answer file is the staff's error", "unsolvable", grid(".#..", "....", "...."), 1, ""},
		{"so is a missing one", "", counts + "unsolvable", 1, ""},
	} {
		got := runChecker(t, checker, puzzle, tt.answer, tt.output)
		if got.exit != tt.exit || !strings.Contains(got.message, tt.message) {
			t.Errorf("%s: got %+v, want exit %d and %q", tt.rule, got, tt.exit, tt.message)
		}
		if tt.exit == accepted && got.metrics != `{"variables": 12, "clauses": 34}` {
			t.Errorf("%s: metrics are %q", tt.rule, got.metrics)
		}
	}
	rejectsGarbage(t, checker, puzzle, "solvable", counts+"solvable\n")
}

func TestTourChecker(t *testing.T) {
	checker := filepath.Join(written(t, "tour"), "checker/check.sh")
	const towns = "4\n0 0\n30 40\n0 40\n30 0\n"
	for _, tt := range []struct {
		rule, output   string
		exit           int
		score, message string
	}{
		{"the way home counts", "0\n2\n1\n3\n", accepted, "140", "140"},
		{"any white space will do", " 0\t1\r\n2 3", accepted, "160", "160"},
		{"a town twice", "0 2 1 3 0", rejected, "", "Town 0 is visited twice"},
		{"a town twice, spelled differently", "0 2 1 01", rejected, "", "Town 1 is visited twice"},
		{"a town left out", "0 2 3", rejected, "", "Town 1 is never visited"},
		{"counting from 1", "1 2 3 4", rejected, "", `"4" is not a town`},
	} {
		got := runChecker(t, checker, towns, "", tt.output)
		if got.exit != tt.exit || got.score != tt.score || !strings.Contains(got.message, tt.message) {
			t.Errorf("%s: got %+v, want exit %d, score %q and %q", tt.rule, got, tt.exit, tt.score, tt.message)
		}
	}
	rejectsGarbage(t, checker, towns, "", "0 2 3 ")
}
