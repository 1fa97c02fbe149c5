//go:build linux

package cli

import (
	"strings"
	"testing"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for _, command := range newParser().Model.Leaves(true) {
		var help strings.Builder
		code := Run(t.Context(), append(strings.Fields(command.Path()), "--help"), &help, &help)
		_, examples, found := strings.Cut(help.String(), "For example:\n\n")
		if code != 0 || !found {
			t.Errorf("%s: exit code %d, and help.go must give it an example: %s", command.Path(), code, help.String())
			continue
		}
		examples, _, _ = strings.Cut(examples, "\n\n")
		for example := range strings.Lines(examples) {
			example, _, _ = strings.Cut(example, ">")
			if _, err := newParser().Parse(strings.Fields(example)[1:]); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestVariablesSetFlagsButGiveNoConsent(t *testing.T) {
	t.Setenv("FLAVIUM_BASE_URL", "https://example.edu/")
	t.Setenv("FLAVIUM_LISTEN", "")
	t.Setenv("FLAVIUM_UNCONFINED", "true")
	t.Setenv("FLAVIUM_VERSION", "1.2.3")
	parsed, err := newParser().Parse([]string{"serve"})
	if err != nil {
		t.Fatal(err)
	}
	serve := parsed.Selected().Target.Interface().(serveCommand)
	if serve.BaseURL != "https://example.edu/" || serve.Listen != "127.0.0.1:8080" || serve.Unconfined {
		t.Errorf("got %+v", serve)
	}
}

func TestCommandLinesThatRunNothing(t *testing.T) {
	tests := []struct {
		line, stdout, stderr string
		code                 int
	}{
		{line: "", stdout: "Commands:"},
		{line: "help submit", stdout: "Usage: flavium submit"},
		{line: "--version", stdout: version() + "\n"},
		{line: "submit a.c", stderr: `Run "flavium submit --help"`, code: 2},
		{line: "sumbit", stderr: `did you mean "submit"`, code: 2},
		{line: "submit missing.c --url localhost:1", stderr: "missing.c: no such file", code: 1},
	}
	for _, test := range tests {
		var stdout, stderr strings.Builder
		code := Run(t.Context(), strings.Fields(test.line), &stdout, &stderr)
		if code != test.code || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("%q: exit code %d with %s%s", test.line, code, stdout.String(), stderr.String())
		}
	}
}
