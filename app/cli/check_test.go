//go:build linux

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flavium/runner/check"
)

func checkContest(t *testing.T, regex string) (code int, stdout, stderr string) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for name, text := range map[string]string{
		"reset.sh": "#!/bin/sh\n",
		"run.sh":   "#!/bin/sh\n[ \"$(cat word)\" = yes ] && printf '\\033[1mscore 1\\n'\n",
		"right":    "yes\n",
		"config.yaml": "tenants:\n- {id: a, uploadFilename: word, resetScript: reset.sh, runScript: run.sh, regexScore: '" + regex + "',\n" +
			"   baselines: [{name: Right, file: right, score: 1}]}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	var out, errOut strings.Builder
	code = Run(t.Context(), []string{"check"}, &out, &errOut)
	if left, _ := filepath.Glob("*"); len(left) != 4 {
		t.Errorf("check left files behind: %v", left)
	}
	return code, out.String(), errOut.String()
}

func TestCheckExitsWithOneOnAFaultAlone(t *testing.T) {
	tests := []struct {
		rule, regex string
		code        int
		want        []string
	}{
		{"a warning", `score (\d)`, 0, []string{"Confinement is", "Timing noise is", "Contest a", "  warning  ", "Faults: 0."}},
		{"a fault", `points (\d)`, 1, []string{"  fault    Baseline", "score 1", "→ Make regexScore", "Faults: 1."}},
		{"a bad configuration", `score`, 1, []string{"config.yaml:2: regexScore", "Faults: 1."}},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			code, stdout, stderr := checkContest(t, test.regex)
			if code != test.code || stderr != "" || strings.ContainsAny(stdout, "\r\x1b") {
				t.Errorf("want exit %d and plain lines, got %d:\n%q\n%q", test.code, code, stdout, stderr)
			}
			for _, want := range test.want {
				if !strings.Contains(stdout, want) {
					t.Errorf("%q is not in:\n%s", want, stdout)
				}
			}
		})
	}
}

func TestCheckKeepsItsBarBelowTheFindingsOnATerminal(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	var screen strings.Builder
	printer := &checkPrinter{console: Console{Out: &screen, Err: &screen}, barWidth: 32, textWidth: 32}
	printer.Progress(0.5, "a long activity")
	printer.Progress(0.5, "a long activity")
	printer.Finding(check.Finding{Text: "This is too long for one line."})
	want := "\r██████████░░░░░░░░░░ 50 % a lon\x1b[K\r\x1b[K  ok       This is too long for\n           one line.\n"
	if screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
