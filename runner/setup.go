//go:build linux

package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"flavium/app/contest"
	"flavium/runner/languages"
	"flavium/runner/sandbox"
)

// A compiler gets at least this much, whatever the contest allows a run.
const (
	buildMemory    = 2 * contest.GiB
	buildProcesses = 512
	buildDisk      = contest.GiB
	buildOutput    = contest.MiB
)

func buildLimits(limits contest.Limits) contest.Limits {
	limits.Memory, limits.Processes = max(limits.Memory, buildMemory), max(limits.Processes, buildProcesses)
	limits.Disk, limits.Output = max(limits.Disk, buildDisk), max(limits.Output, buildOutput)
	return limits
}

// resetLimits are the contest's where it has just scripts of its own.
func (e *evaluation) resetLimits() contest.Limits {
	if e.language.Name == "" {
		return e.kit.Limits
	}
	return buildLimits(e.kit.Limits)
}

// checkLimits let a checker that is given as source start its virtual machine, however little a run may use.
func (e *evaluation) checkLimits() contest.Limits {
	if e.kit.CheckSetup.Script == "" {
		return e.kit.Limits
	}
	return buildLimits(e.kit.Limits)
}

// Every setup has the same limits, since contests share what it makes. Its files count as memory too.
var setupLimits = sandbox.Limits{
	Time: 15 * time.Minute, Memory: int64(4 * contest.GiB), Disk: int64(2 * contest.GiB), Output: int64(64 * contest.MiB), Processes: buildProcesses,
}

// scripts are a folder of scripts that is ready to be used on this machine.
type scripts struct {
	copy   string // the folder as its setup left it; empty if it has none
	mounts []string
	env    []string
}

// toolchains holds those that have been found on this machine, by language.
type toolchains struct {
	mu    sync.Mutex
	found map[string]languages.Toolchain
}

func (t *toolchains) find(ctx context.Context, name string, afresh bool) (languages.Toolchain, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if toolchain, known := t.found[name]; known && !afresh {
		return toolchain, nil
	}
	language, isBuiltin := languages.Named(name)
	if !isBuiltin {
		return languages.Toolchain{}, fmt.Errorf("this version has no built-in language %q", name)
	}
	toolchain, err := language.Find(ctx)
	if delete(t.found, name); err == nil {
		t.found[name] = toolchain
	}
	return toolchain, err
}

// setUp readies the job's language and the checker. Only the first job on a machine runs their setups.
func (e *evaluation) setUp(ctx context.Context, r *Runner) (err error) {
	var offered bool
	if e.language, offered = e.kit.Language(e.job.Language); !offered {
		return fmt.Errorf("the contest no longer has this upload's language (%q); list it under languages again", e.job.Language)
	}
	if e.checkScripts, err = e.ready(ctx, r, e.kit.CheckSetup, e.checkLimits().Memory); err != nil {
		return fmt.Errorf("build the checker: %w", err)
	}
	if e.languageScripts, err = e.ready(ctx, r, e.language.Setup, e.kit.Limits.Memory); err != nil {
		return fmt.Errorf("set up %s: %w", e.language.Title, err)
	}
	return nil
}

func (e *evaluation) ready(ctx context.Context, r *Runner, setup contest.Setup, memory contest.Bytes) (scripts, error) {
	s := scripts{mounts: e.kit.Mounts, env: slices.Concat(e.kit.Env, setup.Env)}
	if setup.Toolchain != "" {
		// A reload may follow an upgrade of the toolchain, so being set up for one looks again.
		toolchain, err := r.toolchains.find(ctx, setup.Toolchain, e.job.SetupOnly)
		if err != nil {
			return s, err
		}
		s.mounts, s.env = slices.Concat(s.mounts, toolchain.Mounts), append(s.env, "FLAVIUM_TOOLCHAIN="+toolchain.Prefix)
	}
	var err error
	if setup.Script != "" {
		s.copy = filepath.Join(filepath.Dir(e.kit.Dir), setup.Digest, "ready")
		if _, err = os.Stat(s.copy); err != nil {
			err = e.runSetup(ctx, r.sandbox, setup.Script, s)
		}
	}
	if setup.Env != nil { // not for the setup, which contests with other limits share
		s.env = append(s.env, "FLAVIUM_MEMORY_MIB="+strconv.FormatInt(int64(memory/contest.MiB), 10))
	}
	return s, err
}

// runSetup runs a script in a copy of its folder, where it sees nothing of any instance or upload, and keeps that copy.
func (e *evaluation) runSetup(ctx context.Context, box *sandbox.Sandbox, script string, s scripts) (err error) {
	e.progress.Begin(contest.Step{Kind: contest.SetupStep, Run: 1})
	workspace, err := box.NewWorkspace(ctx, sandbox.WorkspaceSpec{Disk: setupLimits.Disk, Seed: filepath.Dir(e.path(script))})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	stdout, stderr := newExcerpt(longestMessage), newExcerpt(longestMessage)
	exit, err := workspace.Run(ctx, sandbox.Step{
		Script: e.path(script), ShowFolder: true, Args: []sandbox.Arg{sandbox.WorkDir("")}, Work: sandbox.Keep,
		Mounts: s.mounts, Env: s.env, Stdout: stdout, Stderr: stderr, Limits: setupLimits,
	})
	switch printed := joinLines(stdout.String(), stderr.String()); {
	case err != nil:
		return err
	case exit.Exceeded != sandbox.NoLimit:
		return fmt.Errorf("it ran into its %s. It wrote:\n%s", exit.Exceeded, printed)
	case failed(exit):
		return fmt.Errorf("it failed with exit status %s. It wrote:\n%s", exitStatus(exit), printed)
	}
	return keep(ctx, workspace, s.copy)
}

// keep makes a folder appear whole or not at all, even after a power cut.
func keep(ctx context.Context, workspace *sandbox.Workspace, dir string) error {
	partial := dir + ".partial"
	if err := cmp.Or(os.RemoveAll(partial), os.MkdirAll(partial, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	folder, err := os.Open(partial)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := cmp.Or(workspace.CopyTo(ctx, partial), unix.Syncfs(int(folder.Fd()))); err != nil {
		return err
	}
	return os.Rename(partial, dir)
}
