package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/e2e/need"
	"flavium/runner/languages"
)

// initialised returns a folder that holds a new contest, if its compiler is installed.
func initialised(t *testing.T, language string) string {
	t.Helper()
	builtin, _ := languages.Named(language)
	need.Program(t, builtin.Program)
	dir := t.TempDir()
	if _, err := WriteTemplate(t.Context(), dir, Exact, []string{language}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTemplateChecker(t *testing.T) {
	need.Program(t, "awk")
	checker := filepath.Join(initialised(t, "c"), "checker/check.sh")
	const items = "5 10\n3 5 8 7 2\n"
	for _, tt := range []struct {
		rule, input, answer, output string
		exit                        int
		message                     string
	}{
		{"the answer's pair", items, "1 4", "1 4\n", accepted, "exactly"},
		{"another pair", items, "1 4", "5\r\n3", accepted, "exactly"},
		{"a wrong sum", items, "1 4", "1 2", rejected, "cost 8 together, not 10"},
		{"one item twice", items, "1 4", "2 2", rejected, "different"},
		{"counting from 0", items, "1 4", "0 3", rejected, "from 1 to 5"},
		{"a guess too many", items, "1 4", "1 4 2", rejected, "two positions"},
		{"giving up", items, "1 4", "none", rejected, "There is a pair"},
		{"no pair", "2 10\n5 6\n", "none\n", "none\n", accepted, "no such pair"},
		{"an item past the end is not free", "2 10\n10 6\n", "none\n", "1 3", rejected, "from 1 to 2"},
	} {
		got := runChecker(t, checker, tt.input, tt.answer, tt.output)
		if got.exit != tt.exit || !strings.Contains(got.message, tt.message) {
			t.Errorf("%s: got %+v, want exit %d and %q", tt.rule, got, tt.exit, tt.message)
		}
	}
	rejectsGarbage(t, checker, items, "1 4", "4 ")
}

func TestNothingIsWrittenWithoutTheToolchain(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	dir := filepath.Join(t.TempDir(), "new")
	if _, err := WriteTemplate(t.Context(), dir, Exact, []string{"java"}); err == nil || !strings.Contains(err.Error(), "sudo apt install default-jdk-headless") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made all the same")
	}
}

func TestPredictionsAreReadAsSpreadsheetsSaveThem(t *testing.T) {
	python := need.Program(t, "python3")
	checker := filepath.Join(t.TempDir(), "check")
	source, err := templates.ReadFile("template/predict/checker/check.py")
	if err == nil {
		err = os.WriteFile(checker, append([]byte("#!/usr/bin/env "+python+"\n"), source...), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	const ids, truth, exact = "1 2 3", "id,rent\n1,1234.5\n3,20\n", "is 0.0000, on 2 of your 3"
	for upload, want := range map[string]string{
		"id,rent\n1,1234.5\n2,7\n3,20\n":                                   exact,
		"sep=;\nFlats\n\nRent ; area; ID\n20;1;3\n1234,5;1;1\n;;\n7;1;2":   exact,
		",\"id\",\"rent\"\n0,1.0,\"1.2345e3\"\n1,2.0,7\n2,3.0,20\n9,9,x\n": exact,
		"id,rent\n1,1237.5\n2,7\n3,16\n":                                   "is 3.5355",
		"id,rent\n1,1234,5\n2,7\n3,20\n":                                   "Line 2 has more cells",
		"id;rent\n1;1.234\n2;7\n3;20\n":                                    "decimals or thousands",
		"id;rent\n1;1.234\n2;7,5\n3;20\n":                                  "both points and commas",
		"id,rent\n1,nan\n2,7\n3,20\n":                                      "Line 2 has 'nan'",
		"id,rent\n1,1\n1,2\n":                                              "Line 3 repeats",
		"id,rent\n1,1234.5\n3,20\n":                                        "1 of 3 predictions are missing",
		"1,1234.5\n2,7\n3,20\n":                                            "no header",
	} {
		got := runChecker(t, checker, ids, truth, upload)
		if !strings.Contains(got.message, want) || (got.exit == accepted) != strings.HasPrefix(want, "is ") {
			t.Errorf("%q: got %+v, want %q", upload, got, want)
		}
	}
}

func TestMissingNamesWhatToInstall(t *testing.T) {
	e := Example{tools: []tool{{"sh", "dash"}, {"no-such-compiler", "one"}, {"/usr/share/no-such.jar", "two"}}}
	if got, want := e.Missing(), "no-such-compiler, no-such.jar (sudo apt install one two)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
