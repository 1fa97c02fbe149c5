//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// WorkspaceSpec says what a work directory starts with.
type WorkspaceSpec struct {
	// Disk is the most that it may hold, in bytes. Zero sets no limit.
	Disk int64
	// Seed is a folder of the host whose contents are copied in, or empty.
	Seed string
	// FileName, if not empty, is written with FileData after the seed.
	FileName string
	FileData []byte
}

// A Workspace is the work directory of one job.
type Workspace struct {
	sandbox *Sandbox
	place   openRequest
	// root keeps the files within reach even if the helper dies. Nil after Close.
	root   *os.Root
	helper *client // the one that made root
}

// NewWorkspace makes a work directory. The caller closes it.
func (s *Sandbox) NewWorkspace(ctx context.Context, spec WorkspaceSpec) (*Workspace, error) {
	if err := s.takeTurn(ctx); err != nil {
		return nil, err
	}
	name := "work-" + strconv.FormatInt(s.workspaces.Add(1), 10)
	w := &Workspace{sandbox: s, place: openRequest{filepath.Join(s.setup.Dir, name), spec.Disk}}
	err := s.withHelper(func(helper *client) error { return w.attach(ctx, helper) })
	s.endTurn()
	if err == nil {
		err = w.fill(ctx, spec)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("make the work directory: %w", err), w.Close())
	}
	return w, nil
}

// attach has the helper make the directory, and moves in what it held under an
// earlier helper.
func (w *Workspace) attach(ctx context.Context, helper *client) error {
	if w.helper == helper {
		return nil
	}
	if _, err := helper.call(ctx, request{Open: &w.place}); err != nil {
		return err
	}
	files := helper.link.takeFiles()
	defer closeAll(files)
	if len(files) != 1 {
		return errors.New("too many open files")
	}
	root, err := os.OpenRoot(fmt.Sprintf("/proc/self/fd/%d", files[0].Fd()))
	if err != nil {
		return err
	}
	if w.root != nil {
		if mode := w.sandbox.setup.Mode; mode.Namespaces { // a plain folder is still there
			err = newCopier(mode.owner(), w.place.Disk).tree(context.WithoutCancel(ctx), w.root, root)
		}
		if err != nil {
			root.Close()
			return err
		}
		w.root.Close()
	}
	w.root, w.helper = root, helper
	return nil
}

func (w *Workspace) fill(ctx context.Context, spec WorkspaceSpec) error {
	copier := newCopier(w.sandbox.setup.Mode.owner(), spec.Disk)
	copier.staff = true
	if spec.Seed != "" {
		if err := copier.folder(ctx, spec.Seed, w.root); err != nil {
			return fmt.Errorf("copy %s: %w", spec.Seed, err)
		}
	}
	if spec.FileName == "" {
		return nil
	}
	name := filepath.Clean(spec.FileName)
	err := w.root.MkdirAll(filepath.Dir(name), 0o755)
	if err == nil {
		err = w.root.RemoveAll(name) // the seed may have a link there
	}
	if err == nil {
		err = w.root.WriteFile(name, spec.FileData, 0o644)
	}
	for path := name; err == nil && path != "."; path = filepath.Dir(path) {
		err = w.root.Lchown(path, copier.owner, copier.owner)
	}
	return err
}

// Close erases the work directory.
func (w *Workspace) Close() error {
	s := w.sandbox
	s.turn <- struct{}{}
	defer s.endTurn()
	if w.root == nil {
		return nil
	}
	// The files are freed here, with the last reference to them.
	defer func() { w.root.Close(); w.root = nil }()
	if s.closed {
		return nil
	}
	return s.withHelper(func(helper *client) error {
		_, err := helper.call(context.Background(), request{Close: w.place.Dir})
		return err
	})
}

// ErrUnderWay is part of an error that came while the script ran, or may have.
// Any other error of [Workspace.Run] cannot be the step's doing.
var ErrUnderWay = errors.New("the step was under way")

// Run runs a step to its end, and nothing of it is left running. Whatever the
// step does is an [Exit]. An error is the caller's or the host's: the script
// cannot start, say, or ctx has ended.
func (w *Workspace) Run(ctx context.Context, step Step) (Exit, error) {
	req, err := w.request(step)
	if err != nil {
		return Exit{}, err
	}
	s := w.sandbox
	if err := s.takeTurn(ctx); err != nil {
		return Exit{}, err
	}
	defer s.endTurn()
	if w.root == nil {
		return Exit{}, errors.New("the workspace is closed")
	}
	stop, stopStep := context.WithCancel(ctx)
	defer stopStep()
	if step.Limits.Time > 0 { // the helper keeps the time; this is for a helper that hangs
		defer time.AfterFunc(mostOvertime*(step.Limits.Time+step.Limits.Grace)+time.Minute, stopStep).Stop()
	}
	streams, err := openStreams(step, stopStep)
	if err != nil {
		return Exit{}, err
	}
	var answer reply
	err = s.withHelper(func(helper *client) (err error) {
		if err = w.attach(ctx, helper); err == nil {
			answer, err = helper.call(stop, request{Run: req}, streams.files...)
		}
		return err
	})
	writeErr := streams.finish()

	exit := answer.Exit
	switch {
	case ctx.Err() != nil:
		return Exit{}, ctx.Err()
	case errors.Is(err, errHelperDied) && s.setup.Mode == mode{}:
		// Only in this mode can a step reach the helper, so it gets the blame.
		exit = Exit{Code: -1, Signal: syscall.SIGKILL}
	case writeErr != nil:
		return Exit{}, fmt.Errorf("%w: pass on its output: %w", ErrUnderWay, writeErr)
	case errors.Is(err, errHelperDied) || err != nil && answer.UnderWay:
		return Exit{}, fmt.Errorf("%w: %w", ErrUnderWay, err)
	case err != nil:
		return Exit{}, err
	}
	exit.Slowdown = s.speeds.slowdown(answer.Reference, exit)
	return exit, nil
}

func (w *Workspace) request(step Step) (*runRequest, error) {
	var err error
	absolute := func(path string) string {
		path, failure := filepath.Abs(path)
		err = errors.Join(err, failure)
		return path
	}
	req := &runRequest{
		Workspace: w.place, Script: absolute(step.Script), ShowFolder: step.ShowFolder, Work: step.Work,
		Collect: step.Collect, Env: step.Env, Limits: step.Limits, Timed: step.Timed,
	}
	for _, arg := range step.Args {
		if arg.kind == hostFileArg && arg.text != "" {
			arg.text = absolute(arg.text)
		}
		req.Args = append(req.Args, wireArg{arg.kind, arg.text})
	}
	for _, path := range step.Mounts {
		req.Mounts = append(req.Mounts, absolute(path))
	}
	for _, name := range step.Collect {
		if name != filepath.Base(name) {
			return nil, fmt.Errorf("cannot collect %q: give a file's name, without a folder", name)
		}
	}
	return req, err
}
