//go:build linux

package sandbox

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// reaperArgs is all that the reaper needs, made ready before the fork.
type reaperArgs struct {
	proc, target, options *byte
	report                uintptr   // a pipe for an errno
	ignore                [4]uint64 // a struct sigaction with SIG_IGN
	errno                 [1]byte
}

// startReaper forks process 1 of this thread's new process namespace. It mounts
// that namespace's proc, which only a member can do, and then sleeps while the
// kernel reaps orphans for it. A step can neither see, trace nor signal it.
//
// Starting a program for this would cost as much as the rest of the step.
func startReaper(procDir string) (pid int, err error) {
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return 0, fmt.Errorf("make a pipe: %w", err)
	}
	defer unix.Close(pipe[0])
	text := func(s string) *byte { return &append([]byte(s), 0)[0] }
	args := &reaperArgs{proc: text("proc"), target: text(procDir), options: text("hidepid=ptraceable"), report: uintptr(pipe[1]), ignore: [4]uint64{1}}

	// The child has no Go runtime to handle a signal.
	var all, old unix.Sigset_t
	for i := range all.Val {
		all.Val[i] = ^all.Val[i]
	}
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &all, &old)
	child, errno := forkReaper(args)
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &old, nil)
	unix.Close(pipe[1])
	if errno != 0 {
		return 0, fmt.Errorf("start the step's process 1: %w", errno)
	}
	if n, _ := unix.Read(pipe[0], args.errno[:]); n > 0 {
		return int(child), fmt.Errorf("mount the step's /proc: %w", unix.Errno(args.errno[0]))
	}
	return int(child), nil
}

// forkReaper returns in the parent only. The child has one thread and a copy of a
// runtime that it must not call, so it makes raw system calls and nothing else.
//
//go:nosplit
//go:norace
//go:nocheckptr
func forkReaper(args *reaperArgs) (uintptr, unix.Errno) {
	pid, _, errno := unix.RawSyscall6(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if pid != 0 || errno != 0 {
		return pid, errno
	}
	const flags = unix.MS_RDONLY | unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
	_, _, errno = unix.RawSyscall6(unix.SYS_MOUNT, uintptr(unsafe.Pointer(args.proc)), uintptr(unsafe.Pointer(args.target)),
		uintptr(unsafe.Pointer(args.proc)), flags, uintptr(unsafe.Pointer(args.options)), 0)
	if errno == 0 {
		_, _, errno = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&args.ignore)), 0, 8, 0, 0)
	}
	if errno == 0 { // closing the pipe says that all is well
		_, _, errno = unix.RawSyscall6(unix.SYS_CLOSE_RANGE, 0, 1<<31-1, 0, 0, 0, 0)
	}
	if errno != 0 {
		args.errno[0] = byte(errno)
		_, _, _ = unix.RawSyscall6(unix.SYS_WRITE, args.report, uintptr(unsafe.Pointer(&args.errno)), 1, 0, 0, 0)
	}
	for {
		_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, 0, 0, 0, 0, 0, 0)
	}
}
