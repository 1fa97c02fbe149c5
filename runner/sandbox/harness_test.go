//go:build linux

package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/e2e/need"
)

func openWith(t testing.TB, options Options, modes []mode) *Sandbox {
	t.Helper()
	s, err := open(options, modes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// whole opens a sandbox whose confinement is whole, or gives up on the test.
func whole(t testing.TB) *Sandbox {
	t.Helper()
	s := openWith(t, Options{CPUs: -1}, modes())
	if !s.Confinement().Whole() {
		t.Logf("%+v", s.Confinement().Findings)
		need.Missing(t, "root or a delegated cgroup")
	}
	return s
}

// eachMode runs a test in every mode that works for this user.
func eachMode(t *testing.T, test func(*testing.T, *Sandbox)) {
	names := map[mode]string{
		{Namespaces: true, OwnUser: true}:                      "root",
		{Namespaces: true, UserNamespace: true, OwnUser: true}: "root in a user namespace",
		{Namespaces: true, UserNamespace: true}:                "user namespace",
		{OwnUser: true}:                                        "plain as another user",
		{}:                                                     "plain",
	}
	for _, m := range modes() {
		t.Run(names[m], func(t *testing.T) {
			s, err := open(Options{CPUs: -1}, []mode{m})
			if err != nil && m != (mode{}) {
				need.Missing(t, "a host that allows this mode: "+err.Error())
			} else if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { s.Close() })
			test(t, s)
		})
	}
}

func newWorkspace(t testing.TB, s *Sandbox, spec WorkspaceSpec) *Workspace {
	t.Helper()
	w, err := s.NewWorkspace(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}

func mustRun(t testing.TB, w *Workspace, step Step) Exit {
	t.Helper()
	exit, err := w.Run(t.Context(), step)
	if err != nil {
		t.Fatal(err)
	}
	return exit
}

// writeFile writes a file, and its folders, that everybody can read and run.
func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// script puts a shell script where the server does: below a closed folder with
// spaces in its path.
func script(t testing.TB, text string) string {
	t.Helper()
	data := filepath.Join(t.TempDir(), "my data")
	if err := os.Mkdir(data, 0o700); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, data+"/kit/step.sh", "#!/bin/sh\n"+text+"\n")
}

type outcome struct {
	Exit
	stdout, stderr string
}

// run runs a step, with small limits unless it has its own.
func run(t testing.TB, w *Workspace, step Step) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	step.Stdout, step.Stderr = &stdout, &stderr
	if step.Limits == (Limits{}) {
		step.Limits = probeLimits()
	}
	exit := mustRun(t, w, step)
	return outcome{exit, stdout.String(), stderr.String()}
}

func sh(t testing.TB, w *Workspace, work WorkMode, text string) outcome {
	t.Helper()
	return run(t, w, Step{Script: script(t, text), Work: work})
}

// prints checks that the step succeeded with this stdout.
func (o outcome) prints(t testing.TB, want string) {
	t.Helper()
	if o.stdout != want || o.Code != 0 || o.Exceeded != NoLimit {
		t.Errorf("got %+v\nwant success and %q", o, want)
	}
}
