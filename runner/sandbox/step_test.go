//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// These promises hold in every mode, with or without namespaces.
func TestSteps(t *testing.T) {
	t.Setenv("SERVER_SECRET", "hush")
	eachMode(t, func(t *testing.T, s *Sandbox) {
		for name, test := range map[string]func(*testing.T, *Sandbox){
			"exit":            testExit,
			"work modes":      testWorkModes,
			"seed":            testSeed,
			"script":          testScript,
			"environment":     testEnvironment,
			"inputs":          testInputs,
			"collect":         testCollect,
			"cannot start":    testCannotStart,
			"time and output": testTimeAndOutput,
			"grace":           testGrace,
			"daemon":          testDaemon,
			"cancel":          testCancel,
			"litter":          testLitter,
			"helper dies":     testHelperDies,
		} {
			t.Run(name, func(t *testing.T) { test(t, s) })
		}
	})
}

func testExit(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	got := sh(t, w, Keep, "echo out >/dev/stdout; echo err >/dev/stderr; sleep 0.02; exit 7")
	if got.Code != 7 || got.stdout != "out\n" || got.stderr != "err\n" || got.Wall < 20*time.Millisecond || got.CPU <= 0 || got.Memory <= 0 {
		t.Errorf("got %+v", got)
	}
	if got := sh(t, w, Keep, "kill -SEGV $$"); got.Code != -1 || got.Signal != syscall.SIGSEGV || got.Exceeded != NoLimit {
		t.Errorf("got %+v", got)
	}
	limits := probeLimits()
	limits.Output = 2e6
	got = run(t, w, Step{Script: script(t, "head -c 1000000 /dev/zero >&2; head -c 1000000 /dev/zero"), Limits: limits})
	if len(got.stdout) != 1e6 || len(got.stderr) != 1e6 || got.Exceeded != NoLimit {
		t.Errorf("got %d and %d bytes, %+v", len(got.stdout), len(got.stderr), got.Exit)
	}
}

func testWorkModes(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{FileName: "src/Main.java", FileData: []byte("caf\xe9\r\n")})
	sh(t, w, Keep, "cat src/Main.java; mkdir d; echo one > d/f; ln -s d/f link; touch src/new").prints(t, "caf\xe9\r\n")
	for range 2 {
		sh(t, w, Discard, "ls; cat link; echo two >> d/f; rm -r d && mkdir d && ls d; mv src moved; touch extra").prints(t, "d\nlink\nsrc\none\n")
	}
	sh(t, w, Empty, "ls -A; touch extra").prints(t, "")
	sh(t, w, Keep, "ls; cat d/f").prints(t, "d\nlink\nsrc\none\n")
	run(t, w, Step{Script: script(t, `[ "$1" = "$(pwd)" ] && [ "$2" = "$1/" ] && echo "$3"`), Args: []Arg{WorkDir(""), WorkDir("/"), Literal("a \xff")}}).prints(t, "a \xff\n")
}

func testSeed(t *testing.T, s *Sandbox) {
	seed, canary := t.TempDir(), writeFile(t, t.TempDir()+"/canary", "alive")
	writeFile(t, seed+"/lib/tool", "#!/bin/sh\necho tool")
	if err := errors.Join(os.Symlink(canary, seed+"/upload"), os.WriteFile(seed+"/private", []byte("mine\n"), 0o400)); err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t, s, WorkspaceSpec{Seed: seed, FileName: "upload", FileData: []byte("source\n")})
	sh(t, w, Keep, "lib/tool; cat upload private; echo more >> private; rm -r lib").prints(t, "tool\nsource\nmine\n")
	if text, _ := os.ReadFile(canary); string(text) != "alive" {
		t.Errorf("the upload went through a link: %q", text)
	}
	for _, spec := range []WorkspaceSpec{{Seed: seed, Disk: 4}, {Seed: seed + "/missing"}, {FileName: "../out"}} {
		if _, err := s.NewWorkspace(t.Context(), spec); err == nil {
			t.Errorf("%+v was accepted", spec)
		}
	}
}

func testScript(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	const text = "#!/bin/sh\ncase $0 in *' '*) exit 1;; /*) ls \"$(dirname \"$(readlink -f \"$0\")\")\";; esac"
	for _, name := range []string{"run.sh", "my run.sh"} {
		path := writeFile(t, filepath.Join(filepath.Dir(script(t, "")), name), text)
		run(t, w, Step{Script: path}).prints(t, name+"\n")
		run(t, w, Step{Script: path, ShowFolder: true}).prints(t, name+"\nstep.sh\n")
	}
}

func testEnvironment(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	text := `touch "$HOME/a" "$TMPDIR/b" && echo "$LANG $EXTRA [$SERVER_SECRET] $PATH"; umask; grep SigIgn /proc/self/status; ls /proc/self/fd`
	run(t, w, Step{Script: script(t, text), Env: []string{"EXTRA=x", "PATH=/bin:/usr/bin"}}).
		prints(t, "C.UTF-8 x [] /bin:/usr/bin\n0022\nSigIgn:\t0000000000000000\n0\n1\n2\n3\n")
}

func testInputs(t *testing.T, s *Sandbox) {
	path := t.TempDir() + "/unsat-17"
	if err := os.WriteFile(path, []byte("input\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	stdin, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	w := newWorkspace(t, s, WorkspaceSpec{})
	text := `cat - /dev/stdin "$1" "$2"; echo x >&0; echo x > /proc/self/fd/0; echo x >> "$1"
		{ echo "$@"; readlink /proc/self/fd/0; cat /proc/self/mountinfo; } | grep -c unsat; cat /dev/stdin`
	for range 2 {
		run(t, w, Step{Script: script(t, text), Stdin: stdin, Args: []Arg{HostFile(path), HostFile("")}}).prints(t, "input\ninput\ninput\n0\ninput\n")
	}
	sh(t, w, Keep, "cat").prints(t, "")
}

func testCollect(t *testing.T, s *Sandbox) {
	canary := writeFile(t, t.TempDir()+"/canary", "secret")
	got := run(t, newWorkspace(t, s, WorkspaceSpec{}), Step{
		Script:  script(t, "echo 3 > score; : > empty; ln -s "+canary+" out; ln -s score in; mkfifo fifo; mkdir dir; truncate -s 100G sparse"),
		Work:    Empty,
		Collect: []string{"score", "empty", "out", "in", "fifo", "dir", "sparse", "missing"},
	})
	names := slices.Sorted(maps.Keys(got.Files))
	if !slices.Equal(names, []string{"empty", "score", "sparse"}) || string(got.Files["score"]) != "3\n" || len(got.Files["sparse"]) != MaxCollected {
		t.Errorf("collected %q, score %q", names, got.Files["score"])
	}
}

func testCannotStart(t *testing.T, s *Sandbox) {
	w, dir := newWorkspace(t, s, WorkspaceSpec{}), t.TempDir()
	if err := os.WriteFile(dir+"/plain", []byte("#!/bin/sh\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for want, step := range map[string]Step{
		"no such file": {Script: dir + "/missing"},
		"chmod":        {Script: dir + "/plain"},
		"CRLF":         {Script: writeFile(t, dir+"/crlf", "#!/bin/sh\r\n")},
		"#!/bin/sh":    {Script: writeFile(t, dir+"/bare", "echo")},
		"/no/mount":    {Script: script(t, ""), Mounts: []string{"/no/mount"}},
		"/no/answer":   {Script: script(t, ""), Args: []Arg{HostFile("/no/answer")}},
	} {
		if _, err := w.Run(t.Context(), step); err == nil || errors.Is(err, ErrUnderWay) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	sh(t, w, Keep, "echo fine").prints(t, "fine\n")
}

func testTimeAndOutput(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	for _, text := range []string{"trap '' TERM; while :; do :; done", "kill -STOP $$"} {
		if got := run(t, w, Step{Script: script(t, text), Limits: Limits{Time: 50 * time.Millisecond}}); got.Exceeded != TimeLimit {
			t.Errorf("%s: got %+v", text, got)
		}
	}
	if got := sh(t, w, Keep, "yes & yes >&2"); got.Exceeded != OutputLimit || len(got.stdout)+len(got.stderr) != 1<<20 {
		t.Errorf("got %d bytes, %+v", len(got.stdout)+len(got.stderr), got.Exit)
	}
}

// sleeper returns a command that sleeps, and a test for whether it is running.
func sleeper() (command string, running func() bool) {
	seconds := fmt.Sprintf("60.%d%d", os.Getpid(), time.Now().Nanosecond())
	return "sleep " + seconds, func() bool { return isSleeping(seconds) }
}

// eventually waits for a change that sends no event.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("gave up waiting until %s", what)
			return
		}
	}
}

func testDaemon(t *testing.T, s *Sandbox) {
	sleep, running := sleeper()
	text := "setsid " + sleep + ` & until grep -q '^sleep' /proc/$!/cmdline; do :; done; echo bye`
	sh(t, newWorkspace(t, s, WorkspaceSpec{}), Keep, text).prints(t, "bye\n")
	if running() {
		t.Error("the daemon outlived its step")
	}
}

func testCancel(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	sleep, running := sleeper()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		eventually(t, "it sleeps", running)
		cancel()
	}()
	if _, err := w.Run(ctx, Step{Script: script(t, sleep+"; echo")}); !errors.Is(err, context.Canceled) || running() {
		t.Errorf("got %v, running %v", err, running())
	}
	sh(t, w, Keep, "echo next").prints(t, "next\n")
}

// Whatever a build leaves behind is never an error of ours.
func testLitter(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{Disk: 4 << 20})
	sh(t, w, Keep, "mkdir d; touch d/x f; chmod 000 d f; mkfifo fifo; ln -s /dev/zero endless").prints(t, "")
	sh(t, w, Discard, "echo run").prints(t, "run\n")
	sh(t, w, Keep, "truncate -s 100G sparse").prints(t, "")
	if got := sh(t, w, Discard, ""); (got.Exceeded == DiskLimit) == s.helper.Overlays {
		t.Errorf("with a huge sparse file: %+v", got)
	}
	sh(t, w, Keep, "rm sparse; chmod 000 .").prints(t, "")
	sh(t, w, Discard, "")
	if err := w.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Lstat(w.place.Dir); err == nil {
		t.Error("the work directory is still there")
	}
	sh(t, newWorkspace(t, s, WorkspaceSpec{}), Keep, "ls -A").prints(t, "")
}

func testHelperDies(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	sh(t, w, Keep, "echo built > file").prints(t, "")
	pid := s.helper.cmd.Process.Pid
	if err := errors.Join(unix.Kill(pid, unix.SIGKILL), unix.Waitid(unix.P_PID, pid, nil, unix.WEXITED|unix.WNOWAIT, nil)); err != nil && !errors.Is(err, unix.EINTR) {
		t.Fatal(err)
	}
	sh(t, w, Discard, "cat file").prints(t, "built\n")

	sleep, running := sleeper()
	helper := s.helper.cmd.Process
	go func() {
		eventually(t, "it sleeps", running)
		_ = helper.Kill()
	}()
	exit, err := w.Run(t.Context(), Step{Script: script(t, "exec "+sleep)})
	if withinReach := s.setup.Mode == (mode{}); withinReach != (err == nil) || withinReach == errors.Is(err, ErrUnderWay) || withinReach && exit.Signal != syscall.SIGKILL {
		t.Errorf("got %+v, %v", exit, err)
	}
	eventually(t, "the step is gone", func() bool { return !running() })
	sh(t, w, Discard, "cat file").prints(t, "built\n")
}

func testGrace(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	// The script dies of the signal, and the program that it started takes a while to print.
	got := run(t, w, Step{
		Script: script(t, `sh -c 'trap "sleep 0.1; echo best; exit" TERM; sleep 600 & wait'; echo never`),
		Limits: Limits{Time: time.Second, Grace: time.Minute},
	})
	if got.stdout != "best\n" || !got.Terminated || got.Exceeded != NoLimit || got.Wall < time.Second {
		t.Errorf("got %+v", got)
	}
	got = run(t, w, Step{Script: script(t, `sh -c 'trap "" TERM; sleep 600'; echo never`), Limits: Limits{Time: time.Second, Grace: 100 * time.Millisecond}})
	if got.Exceeded != TimeLimit {
		t.Errorf("one that ignores the signal: got %+v", got)
	}
}
