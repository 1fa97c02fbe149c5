//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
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
	// abandoned reports, on that thread, whether the room's own processes have ended.
	abandoned() bool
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
	pipes  pipes
	err    error // why it could not be prepared

	workDir    *os.File
	terminated atomic.Bool
}

// newCell does all that can be done before the step is known.
func (h *helper) newCell() *cell {
	c := &cell{helper: h}
	c.thread, c.err = newThread(func() (err error) {
		if c.cgroup, err = newCellCgroup(h.Cgroups); err != nil {
			return err
		}
		if c.pipes, err = newPipes(); err != nil {
			return err
		}
		if err = h.Priority.join(); err != nil {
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
	pid   int
	clock *stopwatch
	err   error
}

// run runs the step on stdin and two spools. It calls started once the script has.
// It also returns what the reference work took meanwhile, or zero.
func (c *cell) run(ctx context.Context, req *runRequest, files []*os.File, started func(pid int)) (_ Exit, reference time.Duration, _ error) {
	if c.err != nil {
		return Exit{}, 0, fmt.Errorf("prepare the sandbox: %w", c.err)
	}
	inputs, err := openInputs(req.Args)
	defer closeAll(inputs)
	if err = cmp.Or(err, c.cgroup.limit(req.Limits), limitStack(req.Limits.Memory), c.room.gather(req), c.place(req.Timed)); err != nil {
		return Exit{}, 0, err
	}
	output := c.helper.pump.start(c.pipes.from, files[1:], req.Limits.Output, req.Timed && c.helper.meter != nil)
	launched, ended := make(chan launch, 1), make(chan ending, 1)
	c.thread.calls <- func() {
		start := c.launch(ctx, req, inputs, append(files[:1:1], c.pipes.to...))
		if launched <- start; start.err == nil {
			ended <- c.await(start.pid, start.clock.meter)
		}
	}
	start := <-launched
	if start.err != nil {
		_ = output.finish() // there is none
		if errors.Is(start.err, errTooLarge) {
			return Exit{Code: -1, Signal: unix.SIGKILL, Exceeded: DiskLimit}, 0, nil
		}
		return Exit{}, 0, start.err
	}
	started(start.pid)
	end, exceeded, err := c.watch(ctx, start.pid, start.clock, output, ended)
	outputErr := output.finish()
	if errors.Is(outputErr, errTooMuchOutput) {
		exceeded, outputErr = OutputLimit, nil
	}
	if err = cmp.Or(err, outputErr, end.err); err != nil {
		return Exit{}, 0, err
	}
	exit := c.exit(start.clock, end, exceeded)
	exit.Files = collect(c.workDir, req.Collect)
	return exit, output.speed.mean(), nil
}

// exit sums up a step that has ended, by itself or at a limit.
func (c *cell) exit(clock *stopwatch, end ending, exceeded Limit) Exit {
	exit := Exit{
		Code: end.status.ExitStatus(), Exceeded: cmp.Or(exceeded, c.exceeded()), Wall: end.at.Sub(clock.start), Terminated: c.terminated.Load(),
		CPU:    cmp.Or(c.cgroup.cpuTime(), time.Duration(end.usage.Utime.Nano()+end.usage.Stime.Nano())),
		Memory: c.cgroup.peakMemory(int64(end.usage.Maxrss) << 10), //nolint:unconvert // narrower on 32-bit systems
	}
	if end.status.Signaled() {
		exit.Signal = end.status.Signal()
	}
	if lost := clock.lost(end.at, end.counters, int64(end.usage.Nvcsw)); isNotable(lost, exit.Wall) { //nolint:unconvert // likewise
		exit.Lost = lost
	}
	if exit.Exceeded == NoLimit && clock.limit > 0 && exit.Wall-exit.Lost >= clock.limit {
		exit.Exceeded = TimeLimit
	}
	exit.Starved = exit.Exceeded == TimeLimit && exit.Wall >= mostOvertime*clock.limit && exit.Wall-exit.Lost < clock.limit && clock.meter != nil
	return exit
}

// place gives the cell the step's CPUs. They are idle now, so the rest of the
// set-up costs the server nothing, and a thread that sleeps is moved for free.
func (c *cell) place(timed bool) error {
	cpus := &c.helper.CPUs.All
	if timed {
		cpus = &c.helper.CPUs.Timed
	}
	c.room.place(cpus)
	err := cmp.Or(unix.SchedSetaffinity(c.thread.id, cpus), unix.SchedSetaffinity(c.helper.pump.thread.id, cpus), c.helper.Priority.prepare(c.thread.id, timed))
	if err != nil {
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

	clock := &stopwatch{limit: req.Limits.Time + req.Limits.Grace, grace: req.Limits.Grace, noticeStalls: h.TimesMatter}
	start := launch{clock: clock}
	if req.Timed && h.meter != nil {
		clock.meter, clock.before = h.meter, h.meter.read(c.cgroup)
	}
	clock.start = time.Now()
	clock.checked, clock.ran = clock.start, clock.before.own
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
	c.pipes.close()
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
