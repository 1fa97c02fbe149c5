//go:build linux

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// stepNamespaces are made anew for every step.
const stepNamespaces = unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC

// A reaper is process 1 of one step's namespaces, and a child of the helper. It
// mounts their proc, which only a member can do, and then sleeps while the kernel
// reaps orphans for it. A step can neither see, trace nor signal it.
type reaper struct {
	pid   int
	pidfd *os.File
}

// join moves this thread into the reaper's namespaces.
func (r reaper) join() error {
	// Threads share their root and work directory until told not to.
	if err := cmp.Or(unix.Unshare(unix.CLONE_FS), unix.Setns(int(r.pidfd.Fd()), stepNamespaces)); err != nil {
		return fmt.Errorf("enter the step's namespaces: %w", err)
	}
	return nil
}

func (r reaper) alive() bool {
	var info unix.Siginfo
	return unix.Waitid(unix.P_PIDFD, int(r.pidfd.Fd()), &info, unix.WEXITED|unix.WNOHANG, nil) == nil && info.Signo == 0
}

// kill makes the kernel end all processes in the namespace.
func (r reaper) kill() { _ = unix.PidfdSendSignal(int(r.pidfd.Fd()), unix.SIGKILL, nil, 0) }

// wait returns when they are gone, since process 1 is the last to go.
func (r reaper) wait() {
	for errors.Is(unix.Waitid(unix.P_PIDFD, int(r.pidfd.Fd()), nil, unix.WEXITED, nil), unix.EINTR) {
		continue
	}
}

// A nursery is a process that does nothing but fork reapers. Starting a program
// for each would cost as much as the rest of the step. So would forking the helper,
// which then faults on every page that it writes, even while it holds the clock.
type nursery struct {
	pid    int
	socket int // a byte asks for a reaper, and a birth is the answer
}

// A birth is a reaper's id, if it was forked, and what went wrong.
type birth struct{ pid, errno uintptr }

// nurseryMemory is all that the nursery and its reapers use.
type nurseryMemory struct {
	socket                uintptr
	proc, target, options *byte
	ignore                [4]uint64 // a struct sigaction with SIG_IGN
	pipe                  [2]int32  // for a reaper's errno
	birth                 birth
}

// startNursery forks the helper once, in the template's mount namespace.
func startNursery(template *os.File) (*nursery, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("make a socket: %w", err)
	}
	defer unix.Close(pair[1])
	text := func(s string) *byte { return &append([]byte(s), 0)[0] }
	memory := &nurseryMemory{
		socket: uintptr(pair[1]), ignore: [4]uint64{1},
		proc: text("proc"), target: text(rootDir + "/proc"), options: text("hidepid=ptraceable"),
	}
	n := &nursery{socket: pair[0]}
	t, err := newThread(func() error {
		if err := cmp.Or(unix.Unshare(unix.CLONE_FS), unix.Setns(int(template.Fd()), unix.CLONE_NEWNS)); err != nil {
			return err
		}
		// The child has no Go runtime to handle a signal.
		var all, old unix.Sigset_t
		for i := range all.Val {
			all.Val[i] = ^all.Val[i]
		}
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &all, &old)
		pid, errno := forkNursery(memory)
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &old, nil)
		if n.pid = int(pid); errno != 0 {
			return errno
		}
		return nil
	})
	t.end()
	if err != nil {
		unix.Close(n.socket)
		return nil, fmt.Errorf("fork the helper in its template: %w", err)
	}
	return n, nil
}

func (n *nursery) alive() bool {
	reaped, _, _, _ := waitFor(n.pid, unix.WNOHANG)
	return reaped == 0
}

// newReaper returns a reaper to kill and wait for, even with an error.
func (n *nursery) newReaper() (r reaper, err error) {
	var born birth
	if _, err = unix.Write(n.socket, []byte{0}); err == nil {
		_, err = unix.Read(n.socket, unsafe.Slice((*byte)(unsafe.Pointer(&born)), unsafe.Sizeof(born)))
	}
	if born.pid == 0 {
		return r, fmt.Errorf("make namespaces: %w", cmp.Or[error](err, unix.Errno(cmp.Or(born.errno, uintptr(unix.ESRCH)))))
	}
	fd, err := unix.PidfdOpen(int(born.pid), 0)
	if err != nil {
		_ = unix.Kill(int(born.pid), unix.SIGKILL)
		_, _, _, _ = waitFor(int(born.pid), 0)
		return r, fmt.Errorf("open the step's process 1: %w", err)
	}
	if r = (reaper{int(born.pid), os.NewFile(uintptr(fd), "process 1")}); born.errno != 0 {
		return r, fmt.Errorf("mount the step's /proc: %w", unix.Errno(born.errno))
	}
	return r, nil
}

// The functions below run in processes with one thread and a copy of a runtime
// that they must not call, so they make raw system calls and nothing else.

const lastFD = 1<<31 - 1

// forkNursery returns in the parent only.
//
//go:nosplit
//go:norace
//go:nocheckptr
func forkNursery(m *nurseryMemory) (uintptr, unix.Errno) {
	pid, _, errno := unix.RawSyscall6(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if pid != 0 || errno != 0 {
		return pid, errno
	}
	_, _, _ = unix.RawSyscall6(unix.SYS_DUP3, m.socket, 0, 0, 0, 0, 0) // fails if it is 0 already
	_, _, _ = unix.RawSyscall6(unix.SYS_CLOSE_RANGE, 1, lastFD, 0, 0, 0, 0)
	for {
		if n, _, _ := unix.RawSyscall6(unix.SYS_READ, 0, uintptr(unsafe.Pointer(&m.birth)), 1, 0, 0, 0); n != 1 {
			_, _, _ = unix.RawSyscall6(unix.SYS_EXIT_GROUP, 0, 0, 0, 0, 0, 0)
		}
		forkReaper(m)
		_, _, _ = unix.RawSyscall6(unix.SYS_WRITE, 0, uintptr(unsafe.Pointer(&m.birth)), unsafe.Sizeof(m.birth), 0, 0, 0)
	}
}

// forkReaper sets m.birth once the reaper is ready.
//
//go:nosplit
//go:norace
//go:nocheckptr
func forkReaper(m *nurseryMemory) {
	_, _, errno := unix.RawSyscall6(unix.SYS_PIPE2, uintptr(unsafe.Pointer(&m.pipe)), 0, 0, 0, 0, 0)
	if m.birth = (birth{errno: uintptr(errno)}); errno != 0 {
		return
	}
	pid, _, errno := unix.RawSyscall6(unix.SYS_CLONE, stepNamespaces|unix.CLONE_PARENT, 0, 0, 0, 0, 0)
	if m.birth.errno = uintptr(errno); errno == 0 {
		if m.birth.pid = pid; pid == 0 {
			beReaper(m)
		}
	}
	_, _, _ = unix.RawSyscall6(unix.SYS_CLOSE, uintptr(m.pipe[1]), 0, 0, 0, 0, 0)
	_, _, _ = unix.RawSyscall6(unix.SYS_READ, uintptr(m.pipe[0]), uintptr(unsafe.Pointer(&m.birth.errno)), unsafe.Sizeof(m.birth.errno), 0, 0, 0)
	_, _, _ = unix.RawSyscall6(unix.SYS_CLOSE, uintptr(m.pipe[0]), 0, 0, 0, 0, 0)
}

// beReaper never returns.
//
//go:nosplit
//go:norace
//go:nocheckptr
func beReaper(m *nurseryMemory) {
	const flags = unix.MS_RDONLY | unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
	_, _, errno := unix.RawSyscall6(unix.SYS_MOUNT, uintptr(unsafe.Pointer(m.proc)), uintptr(unsafe.Pointer(m.target)),
		uintptr(unsafe.Pointer(m.proc)), flags, uintptr(unsafe.Pointer(m.options)), 0)
	if errno == 0 {
		_, _, errno = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&m.ignore)), 0, 8, 0, 0)
	}
	if errno == 0 { // closing the pipe says that all is well
		_, _, errno = unix.RawSyscall6(unix.SYS_CLOSE_RANGE, 0, lastFD, 0, 0, 0, 0)
	}
	if errno != 0 {
		m.birth.errno = uintptr(errno)
		_, _, _ = unix.RawSyscall6(unix.SYS_WRITE, uintptr(m.pipe[1]), uintptr(unsafe.Pointer(&m.birth.errno)), unsafe.Sizeof(m.birth.errno), 0, 0, 0)
	}
	for {
		_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, 0, 0, 0, 0, 0, 0)
	}
}
