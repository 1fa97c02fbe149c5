//go:build linux

// Package sandbox runs programs within limits.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
)

// Options configure a sandbox.
type Options struct {
	// CPUs is how many CPUs are reserved for timed steps. Zero reserves all but
	// one. A negative number reserves none and leaves the process's affinity alone.
	CPUs int
}

// A Sandbox runs steps.
type Sandbox struct{}

// Open returns a sandbox with the strongest confinement to be had.
func Open(Options) (*Sandbox, error) { return &Sandbox{}, nil }

// Confinement says what holds.
func (*Sandbox) Confinement() Confinement {
	return Confinement{[]Finding{{Name: "isolation", Detail: "steps run as plain processes"}}}
}

// Machine names the processor and the number of CPUs that a timed step gets.
func (*Sandbox) Machine() string { return fmt.Sprintf("%s, %d CPUs", runtime.GOARCH, runtime.NumCPU()) }

// Close releases the sandbox.
func (*Sandbox) Close() error { return nil }

// WorkspaceSpec says what a work directory starts with.
type WorkspaceSpec struct {
	Disk     int64
	Seed     string
	FileName string
	FileData []byte
}

// A Workspace is the work directory of one job.
type Workspace struct{ dir string }

// NewWorkspace makes a work directory.
func (*Sandbox) NewWorkspace(_ context.Context, spec WorkspaceSpec) (*Workspace, error) {
	dir, err := os.MkdirTemp("", "flavium-work-")
	if err != nil {
		return nil, err
	}
	if spec.Seed != "" {
		err = os.CopyFS(dir, os.DirFS(spec.Seed))
	}
	if err == nil && spec.FileName != "" {
		err = os.WriteFile(filepath.Join(dir, spec.FileName), spec.FileData, 0o644)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &Workspace{dir}, nil
}

// Close erases the work directory.
func (w *Workspace) Close() error { return os.RemoveAll(w.dir) }

// Run runs a step to its end.
func (w *Workspace) Run(ctx context.Context, step Step) (Exit, error) {
	tmp, err := os.MkdirTemp("", "flavium-step-")
	if err != nil {
		return Exit{}, err
	}
	defer os.RemoveAll(tmp)
	work := filepath.Join(tmp, "work")
	switch step.Work {
	case Keep:
		work = w.dir
	case Discard:
		err = os.CopyFS(work, os.DirFS(w.dir))
	case Empty:
		err = os.Mkdir(work, 0o755)
	}
	if err != nil {
		return Exit{}, err
	}
	limited, stop := context.WithTimeout(ctx, cmp.Or(step.Limits.Time, 24*time.Hour))
	defer stop()
	cmd := exec.CommandContext(limited, step.Script)
	for _, arg := range step.Args {
		cmd.Args = append(cmd.Args, [...]string{arg.text, work + arg.text, cmp.Or(arg.text, os.DevNull)}[arg.kind])
	}
	cmd.Dir = work
	cmd.Env = append([]string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + tmp, "TMPDIR=" + tmp, "LANG=C.UTF-8"}, step.Env...)
	if step.Stdin != nil {
		cmd.Stdin = io.NewSectionReader(step.Stdin, 0, 1<<62)
	}
	var written atomic.Int64
	limit := cmp.Or(step.Limits.Output, 1<<62)
	cmd.Stdout = capped{cmp.Or(step.Stdout, io.Discard), &written, limit, stop}
	cmd.Stderr = capped{cmp.Or(step.Stderr, io.Discard), &written, limit, stop}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Exit{}, err
	}
	_ = cmd.Wait()
	state := cmd.ProcessState
	exit := Exit{Code: state.ExitCode(), Wall: time.Since(start), CPU: state.UserTime() + state.SystemTime(), Files: map[string][]byte{}}
	_ = cmd.Cancel()
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		exit.Signal = status.Signal()
	}
	switch {
	case ctx.Err() != nil:
		return Exit{}, ctx.Err()
	case written.Load() > limit:
		exit.Exceeded = OutputLimit
	case limited.Err() != nil:
		exit.Exceeded = TimeLimit
	}
	for _, name := range step.Collect {
		if info, err := os.Lstat(filepath.Join(work, name)); err == nil && info.Mode().IsRegular() && info.Size() <= MaxCollected {
			exit.Files[name], _ = os.ReadFile(filepath.Join(work, name))
		}
	}
	return exit, nil
}

type capped struct {
	to      io.Writer
	written *atomic.Int64
	limit   int64
	stop    func()
}

func (c capped) Write(p []byte) (int, error) {
	if c.written.Add(int64(len(p))) > c.limit {
		c.stop()
		return len(p), nil
	}
	return c.to.Write(p)
}
