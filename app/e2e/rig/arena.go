// Package rig runs the whole program for tests: a real database, sandbox and
// listener on loopback, with a clock that tests can move.
package rig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"flavium/app"
	"flavium/runner/sandbox"
)

const (
	// Token is the staff token of every arena.
	Token = "a-token-for-tests-only"
	// Patience is how long a test waits for an event before it fails. It is no measure of speed.
	Patience = 90 * time.Second
)

// Shell returns the configuration of a classic contest whose uploads are shell
// scripts, scored by a line such as "score 12". Each setting is one line of YAML
// that adds a key or replaces the default for it.
func Shell(id string, settings ...string) string {
	return tenant(id, settings, "regexScore: 'score (\\S+)'")
}

// Instances is Shell for a contest with instances. They lie under instances/ unless a setting says otherwise.
func Instances(id string, settings ...string) string {
	return tenant(id, settings, "instances: instances")
}

func tenant(id string, settings []string, scoring string) string {
	defaults := []string{
		"title: Contest " + id, "uploadFilename: solution.sh", "resetScript: scripts/reset.sh", "runScript: scripts/run.sh",
		"timing: {repeats: 1}", "mounts: [@GATES@]", "env: {GATES: @GATES@}", scoring,
	}
	for _, setting := range defaults {
		key, _, _ := strings.Cut(setting, ":")
		if !slices.ContainsFunc(settings, func(s string) bool { return strings.HasPrefix(s, key+":") }) {
			settings = append(slices.Clip(settings), setting)
		}
	}
	return "  - id: " + id + "\n    " + strings.Join(settings, "\n    ") + "\n"
}

// Score returns an upload for a Shell contest that scores so much.
func Score(score float64) string { return fmt.Sprintf("echo score %v\n", score) }

// Gate returns a line of shell that waits until the test calls [Folder.OpenGate] with the name.
func Gate(name string) string {
	return `until [ -e "$GATES/` + name + `" ]; do sleep 0.02; done` + "\n"
}

// Folder is a lecturer's folder with a configuration and its scripts.
type Folder struct {
	t     testing.TB
	Dir   string
	Data  string // the data directory
	gates string
}

// NewFolder writes a configuration with the given contests.
func NewFolder(t testing.TB, contests ...string) *Folder {
	t.Helper()
	f := &Folder{t: t, Dir: t.TempDir(), Data: filepath.Join(t.TempDir(), "data"), gates: t.TempDir()}
	// Where there are no namespaces, a job of another user finds the gates by their path.
	Must(t, os.Chmod(filepath.Dir(f.gates), 0o711))
	Must(t, os.Chmod(f.gates, 0o755))
	f.Write("scripts/reset.sh", "#!/bin/sh\n")
	f.Write("scripts/run.sh", "#!/bin/sh\nexec sh \"$1/solution.sh\"\n")
	f.Configure(contests...)
	return f
}

// Config returns the configuration's path.
func (f *Folder) Config() string { return filepath.Join(f.Dir, "config.yaml") }

// Configure replaces the configuration.
func (f *Folder) Configure(contests ...string) {
	f.t.Helper()
	f.Write("config.yaml", "tenants:\n"+strings.ReplaceAll(strings.Join(contests, ""), "@GATES@", f.gates))
}

// Write writes a file, executable if it starts with #!.
func (f *Folder) Write(name, content string) *Folder {
	f.t.Helper()
	path, mode := filepath.Join(f.Dir, name), os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	Must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(f.t, os.WriteFile(path, []byte(content), mode))
	return f
}

// OpenGate lets jobs past the [Gate] with a name.
func (f *Folder) OpenGate(name string) {
	f.t.Helper()
	Must(f.t, os.WriteFile(filepath.Join(f.gates, name), nil, 0o644))
}

// Arena is a server inside the test's process.
type Arena struct {
	*Folder
	*Client
	Server  *app.Server
	Sandbox *sandbox.Sandbox

	options app.Options
	ahead   atomic.Int64
	stop    func()
}

// Start runs an arena with the given contests until the test ends.
func Start(t testing.TB, contests ...string) *Arena {
	t.Helper()
	return NewFolder(t, contests...).Start()
}

// Start runs an arena on the folder until the test ends.
func (f *Folder) Start(adjust ...func(*app.Options)) *Arena {
	f.t.Helper()
	box, err := sandbox.Open(sandbox.Options{CPUs: -1})
	Must(f.t, err)
	a := &Arena{Folder: f, Sandbox: box}
	a.options = app.Options{Config: f.Config(), Data: f.Data, Listen: "127.0.0.1:0", AdminToken: Token, Sandbox: box, Now: a.Now}
	for _, change := range adjust {
		change(&a.options)
	}
	f.t.Cleanup(func() {
		a.Stop()
		Must(f.t, box.Close())
	})
	a.Restart()
	return a
}

// Restart stops the server if it runs, and starts it again at the same address.
func (a *Arena) Restart() {
	t := a.Folder.t
	t.Helper()
	a.Stop()
	server, err := app.Open(context.Background(), a.options)
	Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	a.Server, a.options.Listen = server, server.Address()
	if a.Client == nil {
		a.Client = NewClient(t, "http://"+server.Address()+a.options.Site.Path())
	}
	a.stop = func() {
		a.HTTP.CloseIdleConnections()
		cancel()
		Must(t, <-ended)
	}
}

// Stop stops the server as SIGTERM would.
func (a *Arena) Stop() {
	if stop := a.stop; stop != nil {
		a.stop = nil
		stop()
	}
}

// Now returns the arena's time. It runs like the real one, from wherever it was last set.
func (a *Arena) Now() time.Time { return time.Now().Add(time.Duration(a.ahead.Load())) }

// SetTime sets the arena's clock.
func (a *Arena) SetTime(now time.Time) { a.ahead.Store(int64(time.Until(now))) }

// Advance moves the arena's clock on.
func (a *Arena) Advance(d time.Duration) { a.ahead.Add(int64(d)) }
