//go:build linux

package sandbox

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// deniedCalls fail with EPERM. Most need a capability that no step has; the rest
// reach into other processes, keep state beyond a step, or open up parts of the
// kernel that no contest needs.
var deniedCalls = []uint32{
	unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_CHROOT, unix.SYS_OPEN_TREE,
	unix.SYS_MOVE_MOUNT, unix.SYS_MOUNT_SETATTR, unix.SYS_FSOPEN, unix.SYS_FSCONFIG, unix.SYS_FSMOUNT,
	unix.SYS_FSPICK, unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_OPEN_BY_HANDLE_AT,
	unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD,
	unix.SYS_REBOOT, unix.SYS_SWAPON, unix.SYS_SWAPOFF, unix.SYS_ACCT, unix.SYS_QUOTACTL, unix.SYS_SYSLOG,
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_FANOTIFY_INIT,
	unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER,
}

// auditArch is this build's calling convention, or zero where the filter would
// have to be written differently.
func auditArch() uint32 {
	switch runtime.GOARCH {
	case "amd64":
		return unix.AUDIT_ARCH_X86_64
	case "arm64":
		return unix.AUDIT_ARCH_AARCH64
	case "riscv64":
		return unix.AUDIT_ARCH_RISCV64
	}
	return 0
}

func canFilter() bool {
	action := uint32(unix.SECCOMP_RET_KILL_PROCESS)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action)))
	return errno == 0 && auditArch() != 0
}

// A filter is a seccomp program.
type filter []unix.SockFilter

// A rule decides on one system call. Every way through it ends in an answer.
type rule struct {
	call uint32
	then filter
}

// newFilter builds the steps' filter.
//
// A filter cannot read the flags of clone3, so it claims not to have that call,
// and C libraries use clone. But on cgroup v2 the script itself is started with
// clone3. There a user namespace is ruled out by the step's chroot alone.
func newFilter(allowClone3 bool) filter {
	const (
		callOffset, archOffset, firstArgOffset = 0, 4, 16 // in struct seccomp_data

		x32Calls   = 0x40000000
		namespaces = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	)
	// Even a network with no interface has counters that a later step could read.
	unixOnly := filter{bpfLoad(firstArgOffset), bpfSkip(unix.BPF_JEQ, unix.AF_UNIX, 0, 1), bpfAllow(), bpfFail(unix.EAFNOSUPPORT)}
	rules := []rule{
		{unix.SYS_CLONE, filter{bpfLoad(firstArgOffset), bpfSkip(unix.BPF_JSET, namespaces, 0, 1), bpfFail(unix.EPERM), bpfAllow()}},
		{unix.SYS_SOCKET, unixOnly},
		{unix.SYS_SOCKETPAIR, unixOnly},
		// This succeeds and does nothing, since OpenMP gives up if it cannot pin a thread.
		{unix.SYS_SCHED_SETAFFINITY, filter{bpfFail(0)}},
	}
	if !allowClone3 {
		rules = append(rules, rule{unix.SYS_CLONE3, filter{bpfFail(unix.ENOSYS)}})
	}
	for _, call := range deniedCalls {
		rules = append(rules, rule{call, filter{bpfFail(unix.EPERM)}})
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.call, b.call) })
	return append(filter{
		// Other conventions number the calls differently.
		bpfLoad(archOffset), bpfSkip(unix.BPF_JEQ, auditArch(), 1, 0), bpfAnswer(unix.SECCOMP_RET_KILL_PROCESS),
		bpfLoad(callOffset), bpfSkip(unix.BPF_JGE, x32Calls, 0, 1), bpfFail(unix.ENOSYS),
	}, search(rules)...)
}

// search finds a call among sorted rules by halving, and allows one that has no
// rule. Loading a filter runs it for every call there is, so a list would be slow.
func search(rules []rule) (f filter) {
	if len(rules) <= 3 {
		for _, r := range rules {
			f = slices.Concat(f, filter{bpfSkip(unix.BPF_JEQ, r.call, 0, uint8(len(r.then)))}, r.then)
		}
		return append(f, bpfAllow())
	}
	middle := len(rules) / 2
	lower := search(rules[:middle])
	return slices.Concat(filter{bpfSkip(unix.BPF_JGE, rules[middle].call, uint8(len(lower)), 0)}, lower, search(rules[middle:]))
}

func bpfLoad(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func bpfSkip(test uint16, value uint32, ifTrue, ifFalse uint8) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: ifTrue, Jf: ifFalse}
}

func bpfAnswer(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

func bpfAllow() unix.SockFilter { return bpfAnswer(unix.SECCOMP_RET_ALLOW) }

func bpfFail(errno unix.Errno) unix.SockFilter {
	return bpfAnswer(unix.SECCOMP_RET_ERRNO | uint32(errno))
}

// load applies the filter to this thread and all that it starts.
func (f filter) load() error {
	if f == nil {
		return nil
	}
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	// Without this flag, older kernels slow a filtered program's stores down.
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return fmt.Errorf("load the seccomp filter: %w", errno)
	}
	return nil
}
