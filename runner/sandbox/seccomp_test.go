//go:build linux

package sandbox

import (
	"encoding/binary"
	"os"
	"os/exec"
	"slices"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"flavium/app/e2e/need"
)

// guestCalls is where the virtual machine, which has no compiler, finds testdata/calls.c built.
const guestCalls = "/usr/bin/calls"

func callsProgram(t *testing.T) string {
	if os.Getenv(guestVariable) != "" {
		return guestCalls
	}
	path := t.TempDir() + "/calls"
	if output, err := exec.Command(need.Program(t, "gcc"), "-o", path, "testdata/calls.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func testSystemCalls(t *testing.T, s *Sandbox) {
	want := "clone3: ENOSYS\nclone3 with a user namespace: ENOSYS\n"
	if s.setup.Cgroups.Version == 2 { // the filter lets clone3 through, and the kernel must refuse
		want = "clone3: done\nclone3 with a user namespace: EPERM\n"
	}
	want += `clone with a user namespace: EPERM
unshare: EPERM
unix socket: done
inet socket: EAFNOSUPPORT
vsock socket: EAFNOSUPPORT
io_uring: EPERM
add_key: EPERM
`
	w, calls := newWorkspace(t, s, WorkspaceSpec{}), callsProgram(t)
	for _, work := range []WorkMode{Keep, Discard, Empty} {
		run(t, w, Step{Script: calls, Work: work}).prints(t, want)
	}
	// A sibling of the script is the helper's child, and the step cannot end until it is reaped.
	run(t, w, Step{Script: calls, Args: []Arg{Literal("sibling")}}).prints(t, "sibling: done\n")
}

func TestTheFilterFindsEveryCall(t *testing.T) {
	var program []bpf.Instruction
	for _, i := range newFilter(false) {
		program = append(program, bpf.RawInstruction{Op: i.Code, Jt: i.Jt, Jf: i.Jf, K: i.K}.Disassemble())
	}
	machine, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	fails := map[uint32]unix.Errno{ // when all arguments are zero
		unix.SYS_CLONE3: unix.ENOSYS, unix.SYS_SOCKET: unix.EAFNOSUPPORT, unix.SYS_SOCKETPAIR: unix.EAFNOSUPPORT, unix.SYS_SCHED_SETAFFINITY: 0,
	}
	for call := range uint32(1024) {
		want := uint32(unix.SECCOMP_RET_ALLOW)
		if errno, ok := fails[call]; ok {
			want = unix.SECCOMP_RET_ERRNO | uint32(errno)
		} else if slices.Contains(deniedCalls, call) {
			want = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
		}
		var data [64]byte // a struct seccomp_data, big-endian as package bpf reads it
		binary.BigEndian.PutUint32(data[0:], call)
		binary.BigEndian.PutUint32(data[4:], auditArch())
		if got, err := machine.Run(data[:]); err != nil || uint32(got) != want {
			t.Errorf("call %d: got %#x, %v, want %#x", call, got, err, want)
		}
	}
}
