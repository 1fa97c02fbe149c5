//go:build linux

package check

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flavium/runner"
	"flavium/runner/sandbox"
)

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	var err error
	if box, err = sandbox.Open(sandbox.Options{CPUs: -1}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	box.Close()
	os.Exit(code)
}

// files is a contest's folder.
type files map[string]string

// doubling is a sound contest with a checker, whose uploads are shell scripts.
func doubling() files {
	return files{
		"config.yaml": `tenants:
  - id: double
    uploadFilename: double.sh
    resetScript: scripts/reset.sh
    runScript: scripts/run.sh
    checkScript: checker/check.sh
    instances: data
    baselines: [{name: Right, file: solutions/right.sh, score: 2}]
`,
		"scripts/reset.sh":   "#!/bin/sh\nsh -n double.sh\n",
		"scripts/run.sh":     "#!/bin/sh\nexec sh double.sh\n",
		"checker/check.sh":   "#!/bin/sh\ncmp -s - \"$2\" && exit 42\nexit 43\n",
		"solutions/right.sh": "read n; echo $((2 * n))\n",
		"data/sample/1.in":   "1\n", "data/sample/1.ans": "2\n",
		"data/secret/1.in": "20\n", "data/secret/1.ans": "40\n",
		"data/secret/2.in": "300\n", "data/secret/2.ans": "600\n",
	}
}

// guessing is a sound classic contest.
func guessing() files {
	return files{
		"config.yaml": `tenants:
  - id: guess
    uploadFilename: guess.sh
    resetScript: scripts/reset.sh
    runScript: scripts/run.sh
    regexScore: "success (.*?) %"
    baselines: [{name: Right, file: solutions/right.sh, score: 100}]
`,
		"scripts/reset.sh":   "#!/bin/sh\n",
		"scripts/run.sh":     "#!/bin/sh\n[ \"$(sh guess.sh)\" = 7 ] && echo success 100 % || echo success 0 %\n",
		"solutions/right.sh": "echo 7\n",
	}
}

// with sets files, given as name and text in turn.
func (f files) with(namesAndTexts ...string) files {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		f[pair[0]] = pair[1]
	}
	return f
}

func (f files) without(prefix string) files {
	maps.DeleteFunc(f, func(name, _ string) bool { return strings.HasPrefix(name, prefix) })
	return f
}

func (f files) replacing(old, replacement string) files {
	return f.with("config.yaml", strings.Replace(f["config.yaml"], old, replacement, 1))
}

func (f files) setting(line string) files {
	return f.with("config.yaml", f["config.yaml"]+"    "+line+"\n")
}

// write returns the path of the configuration.
func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "$DIR", dir)), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "config.yaml")
}

// findings is a Reporter that keeps them.
type findings []Finding

func (*findings) Section(string)           {}
func (*findings) Progress(float64, string) {}
func (f *findings) Finding(found Finding)  { *f = append(*f, found) }

// checkContests leaves out the host, whose findings depend on the machine.
func checkContests(t *testing.T, configFile string) findings {
	t.Helper()
	var found findings
	r := &configCheck{sandbox: box, runner: runner.New(box), reporter: &found}
	if err := r.load(t.Context(), configFile, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	if err := r.perform(t.Context(), r.planContests()); err != nil {
		t.Fatal(err)
	}
	for _, finding := range found {
		if (finding.Remedy == "") != (finding.Severity == Fine) {
			t.Errorf("a finding says what to change unless it is fine: %+v", finding)
		}
	}
	return found
}

func (f findings) String() string {
	var text strings.Builder
	for _, finding := range f {
		fmt.Fprintf(&text, "%s: %s %s %s\n", finding.Severity, finding.Text, finding.Evidence, finding.Remedy)
	}
	return text.String()
}

// has wants the worst severity to be the given one, and one such finding to hold all the parts.
func (f findings) has(t *testing.T, worst Severity, parts ...string) {
	t.Helper()
	matches := func(finding Finding) bool {
		return finding.Severity == worst &&
			!slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(findings{finding}.String(), part) })
	}
	if !slices.ContainsFunc(f, matches) || slices.ContainsFunc(f, func(finding Finding) bool { return finding.Severity > worst }) {
		t.Errorf("want %s with %q and nothing worse, got:\n%s", worst, parts, f)
	}
}
