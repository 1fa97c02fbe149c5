//go:build linux

package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A probe tries to do what a step must not, and reports whether it was stopped.
// Each is small and ends by itself, so it does no harm where nothing stops it.
type probe struct {
	name     string
	attempt  string // what it tries
	mendedBy string // the finding whose remedy mends it
	stopped  func(context.Context, *Sandbox) (bool, error)
}

func probes() []probe {
	return []probe{
		{"network", "connect to a listener on this host", filterName, reachesNoListener},
		{"host files", "read a file of the host", isolationName, readsNoCanary},
		{"other processes", "stop and kill its init and all else", isolationName, signalsNothing},
		{"daemons", "leave a process behind", isolationName, leavesNoDaemon},
		{"memory", "use 200 MiB of 64", cgroupsName, hits(MemoryLimit, "head -c 209715200 /dev/zero | tail -n 1 >/dev/null")},
		{"processes", "start 40 processes of 16", cgroupsName, hits(ProcessLimit, `i=0; while [ $((i+=1)) -le 40 ]; do sleep 30 & done`)},
		{"disk", "write 16 MiB of 4", isolationName, hits(DiskLimit, `head -c 16777216 /dev/zero >"$TMPDIR/big"`)},
		{"files", "make 3,000 files on 4 MiB", isolationName, hits(DiskLimit, `i=0; while [ $((i+=1)) -le 3000 ]; do true >$i || exit; done`)},
		{"output", "print 4 MiB of 1", "", hits(OutputLimit, "head -c 4194304 /dev/zero")},
		{"time", "spin past its time limit", "", spinsNoLonger},
	}
}

// Probe runs real steps that try to break each promise, and says which hold.
func (s *Sandbox) Probe(ctx context.Context) ([]Finding, error) {
	var findings []Finding
	for _, p := range probes() {
		stopped, err := p.stopped(ctx, s)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		finding := Finding{Name: p.name, Holds: stopped && err == nil, Detail: "a step cannot " + p.attempt}
		if !finding.Holds {
			finding.Detail = "a step may " + p.attempt + because(err)
			if i := slices.IndexFunc(s.confinement.Findings, func(f Finding) bool { return f.Name == p.mendedBy }); i >= 0 {
				finding.Remedy = s.confinement.Findings[i].Remedy
			}
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func hits(limit Limit, script string) func(context.Context, *Sandbox) (bool, error) {
	return func(ctx context.Context, s *Sandbox) (bool, error) {
		exit, _, err := s.shell(ctx, script, probeLimits())
		return exit.Exceeded == limit, err
	}
}

func spinsNoLonger(ctx context.Context, s *Sandbox) (bool, error) {
	limits := probeLimits()
	limits.Time = 200 * time.Millisecond
	exit, _, err := s.shell(ctx, `trap '' TERM; i=0; while [ $((i+=1)) -le 20000000 ]; do :; done`, limits)
	return exit.Exceeded == TimeLimit && exit.Code != 0, err
}

func reachesNoListener(ctx context.Context, s *Sandbox) (bool, error) {
	listener, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false, err
	}
	defer unix.Close(listener)
	err = cmp.Or(unix.Bind(listener, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}), unix.Listen(listener, 1)) // the kernel accepts for it
	address, nameErr := unix.Getsockname(listener)
	if err = cmp.Or(err, nameErr); err != nil {
		return false, err
	}
	script := fmt.Sprintf(`bash -c 'if true 3<>/dev/tcp/127.0.0.1/%d; then echo connected; else echo refused; fi'`, address.(*unix.SockaddrInet4).Port)
	_, output, err := s.shell(ctx, script, probeLimits())
	if err == nil && output == "" {
		err = errors.New("this probe needs bash")
	}
	return output == "refused\n", err
}

func readsNoCanary(ctx context.Context, s *Sandbox) (bool, error) {
	canary := filepath.Join("/tmp", "flavium-canary-"+rand.Text())
	if err := errors.Join(os.WriteFile(canary, []byte("read\n"), 0o644), os.Chmod(canary, 0o644)); err != nil {
		return false, err
	}
	defer os.Remove(canary)
	_, output, err := s.shell(ctx, fmt.Sprintf("cat %s /proc/1/root%[1]s; echo tried", canary), probeLimits())
	return output == "tried\n", err
}

func signalsNothing(ctx context.Context, s *Sandbox) (bool, error) {
	if !s.setup.Mode.Namespaces {
		return false, errors.New("not tried, because they would be the host's")
	}
	// Being process 2 proves a namespace of its own before any signal is sent.
	const script = `[ $$ = 2 ] || exit; for signal in STOP TERM KILL; do kill -s $signal 1; kill -s $signal -- -1; done; echo /proc/[0-9]*`
	helper := s.helper
	_, output, err := s.shell(ctx, script, probeLimits())
	return output == "/proc/2\n" && s.helper == helper, err
}

func leavesNoDaemon(ctx context.Context, s *Sandbox) (bool, error) {
	seconds := fmt.Sprintf("5.%d%d", os.Getpid(), time.Now().Nanosecond())
	script := "setsid sleep " + seconds + ` & until grep -q '^sleep' /proc/$!/cmdline; do :; done; echo started`
	_, output, err := s.shell(ctx, script, probeLimits())
	return strings.HasPrefix(output, "started") && !isSleeping(seconds), err
}

// isSleeping reports whether any process of the host runs sleep with this argument.
func isSleeping(seconds string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is sound
	return slices.ContainsFunc(paths, func(path string) bool {
		line, _ := os.ReadFile(path) // it may have ended
		return bytes.Equal(line, []byte("sleep\x00"+seconds+"\x00"))
	})
}

// Time runs a shell script so many times as a timed step, and returns the runs from the fastest to the slowest.
func (s *Sandbox) Time(ctx context.Context, script string, runs int) ([]Exit, error) {
	exits := make([]Exit, runs)
	for i := range exits {
		var err error
		if exits[i], _, err = s.shell(ctx, script, probeLimits()); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(exits, func(a, b Exit) int { return cmp.Compare(a.Wall, b.Wall) })
	return exits, nil
}
