//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A room is the files and the processes of one step.
type room interface {
	usable() bool
	// gather opens what the step needs of the host.
	gather(*runRequest) error
	// place says on which CPUs the room's own processes had best end.
	place(*unix.CPUSet)
	// furnish runs on the cell's thread, and leaves it in the work directory.
	furnish(context.Context, *runRequest, []*os.File, *syscall.SysProcAttr) (layout, error)
	// full reports whether the step has used up its disk space.
	full() bool
	// wait waits for the script, on the cell's thread.
	wait(pid int) (unix.WaitStatus, unix.Rusage, error)
	// kill makes wait return. After wait, and on its thread, empty ends every other process.
	kill(pid int)
	empty(pid int)
	close()
}

// A cell runs one step and is then closed.
type cell struct {
	helper *helper
	thread *thread
	cgroup *cellCgroup
	room   room
	err    error // why it could not be prepared

	workDir *os.File
}

// checkInterval is how often a step is checked for limits that do not end it.
const checkInterval = 100 * time.Millisecond

// newCell does all that can be done before the step is known.
func (h *helper) newCell() *cell {
	c := &cell{helper: h}
	c.thread, c.err = newThread(func() (err error) {
		if c.cgroup, err = newCellCgroup(h.Cgroups); err != nil {
			return err
		}
		if c.room, err = h.site.newRoom(); err != nil {
			return err
		}
		return disinherit()
	})
	return c
}

// disinherit makes sure that no program that this thread starts has a capability.
// The thread keeps its own.
func disinherit() error {
	for capability := uintptr(0); unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0) == nil; capability++ {
		continue // until past the last, or not at all for a user who has none
	}
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	err := unix.Capget(&header, &sets[0])
	sets[0].Inheritable, sets[1].Inheritable = 0, 0 // which empties the ambient set too
	if err = cmp.Or(err, unix.Capset(&header, &sets[0]), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)); err != nil {
		return fmt.Errorf("drop privileges: %w", err)
	}
	return nil
}

func (c *cell) usable() bool { return c.err == nil && c.room.usable() }

// A launch is a script that has started, or why it has not.
type launch struct {
	pid int
	at  time.Time
	err error
}

// An ending is what waiting for the script gave.
type ending struct {
	at     time.Time
	status unix.WaitStatus
	usage  unix.Rusage
	err    error
}

// run runs the step. It calls started once the script has.
func (c *cell) run(ctx context.Context, req *runRequest, stdio []*os.File, started func(pid int)) (Exit, error) {
	if c.err != nil {
		return Exit{}, fmt.Errorf("prepare the sandbox: %w", c.err)
	}
	inputs, err := openInputs(req.Args)
	defer closeAll(inputs)
	if err = cmp.Or(err, c.cgroup.limit(req.Limits), limitStack(req.Limits.Memory), c.room.gather(req), c.place(req.Timed)); err != nil {
		return Exit{}, err
	}
	launched, ended := make(chan launch, 1), make(chan ending, 1)
	c.thread.calls <- func() {
		start := c.launch(ctx, req, inputs, stdio)
		if launched <- start; start.err == nil {
			status, usage, err := c.room.wait(start.pid)
			end := ending{time.Now(), status, usage, err}
			c.room.empty(start.pid)
			ended <- end
		}
	}
	start := <-launched
	if errors.Is(start.err, errTooLarge) {
		return Exit{Code: -1, Signal: unix.SIGKILL, Exceeded: DiskLimit}, nil
	} else if start.err != nil {
		return Exit{}, start.err
	}
	started(start.pid)
	end, exceeded := c.watch(ctx, start, req.Limits.Time, ended)
	if end.err != nil {
		return Exit{}, fmt.Errorf("wait for the script: %w", end.err)
	}

	exit := Exit{Code: end.status.ExitStatus(), Wall: end.at.Sub(start.at), Files: collect(c.workDir, req.Collect)}
	if end.status.Signaled() {
		exit.Signal = end.status.Signal()
	}
	if exit.Exceeded = cmp.Or(exceeded, c.exceeded()); exit.Exceeded == NoLimit && req.Limits.Time > 0 && exit.Wall >= req.Limits.Time {
		exit.Exceeded = TimeLimit
	}
	cpu, memory := c.cgroup.usage()
	exit.CPU = cmp.Or(cpu, time.Duration(end.usage.Utime.Nano()+end.usage.Stime.Nano()))
	exit.Memory = cmp.Or(memory, int64(end.usage.Maxrss)<<10) //nolint:unconvert // narrower on 32-bit systems
	return exit, nil
}

// place gives the cell the step's CPUs. They are idle now, so the rest of the
// set-up costs the server nothing, and a thread that sleeps is moved for free.
func (c *cell) place(timed bool) error {
	cpus := &c.helper.CPUs.All
	if timed {
		cpus = &c.helper.CPUs.Timed
	}
	c.room.place(cpus)
	if err := unix.SchedSetaffinity(c.thread.id, cpus); err != nil {
		return fmt.Errorf("give the step its CPUs: %w", err)
	}
	return nil
}

// launch confines the cell's thread, on which it runs, and starts the script.
func (c *cell) launch(ctx context.Context, req *runRequest, inputs, stdio []*os.File) launch {
	h := c.helper
	attr := &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Setsid: true}}
	for _, file := range stdio {
		attr.Files = append(attr.Files, file.Fd())
	}
	if h.Mode.OwnUser {
		attr.Sys.Credential = &syscall.Credential{Uid: jobID, Gid: jobID} // and no other groups
	}
	layout, err := c.room.furnish(ctx, req, inputs, attr.Sys)
	if err == nil {
		c.workDir, err = openFile(".", unix.O_PATH)
	}
	if err != nil {
		return launch{err: fmt.Errorf("prepare the step's files: %w", err)}
	}
	argv := layout.argv(req.Args)
	attr.Env = layout.env(req.Env)
	if err := cmp.Or(h.filter.load(), c.cgroup.enter(attr.Sys)); err != nil {
		return launch{err: fmt.Errorf("confine the step: %w", err)}
	}

	start := launch{at: time.Now()}
	if start.pid, err = syscall.ForkExec(argv[0], argv, attr); err != nil {
		start.err = cannotStart(req.Script, err)
	}
	return start
}

func cannotStart(script string, err error) error {
	hint := ""
	switch {
	case errors.Is(err, unix.ENOENT):
		hint = "; the interpreter in its first line must be a system program or under mounts, and the line must not end in CRLF"
	case errors.Is(err, unix.ENOEXEC):
		hint = `; begin it with a line such as "#!/bin/sh"`
	case errors.Is(err, unix.EACCES):
		hint = `; make it readable and executable with "chmod a+rx"`
	}
	return fmt.Errorf("cannot start %s: %w%s", script, err, hint)
}

// watch waits for the script to end, and ends it at a limit or when ctx does.
func (c *cell) watch(ctx context.Context, start launch, limit time.Duration, ended <-chan ending) (ending, Limit) {
	if limit > 0 {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, start.at.Add(limit))
		defer cancel()
	}
	checks := time.NewTicker(checkInterval)
	defer checks.Stop()
	exceeded := NoLimit
	for exceeded == NoLimit && ctx.Err() == nil {
		select {
		case end := <-ended:
			return end, NoLimit
		case <-checks.C:
			exceeded = c.exceeded()
		case <-ctx.Done():
		}
	}
	c.room.kill(start.pid)
	return <-ended, exceeded
}

func (c *cell) exceeded() Limit {
	limit := c.cgroup.exceeded()
	if limit == NoLimit && c.room.full() {
		return DiskLimit
	}
	return limit
}

func (c *cell) close() {
	// The thread may be the last to use the step's mounts, and would free them
	// on a reserved CPU.
	_ = unix.SchedSetaffinity(c.thread.id, &c.helper.CPUs.Server)
	c.thread.end()
	c.workDir.Close()
	if c.room != nil {
		c.room.close()
	}
	c.cgroup.remove()
}

// waitFor is wait4, without interruptions.
func waitFor(pid, flags int) (reaped int, status unix.WaitStatus, usage unix.Rusage, err error) {
	for {
		if reaped, err = unix.Wait4(pid, &status, flags, &usage); !errors.Is(err, unix.EINTR) {
			return reaped, status, usage, err
		}
	}
}
