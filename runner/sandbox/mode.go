//go:build linux

package sandbox

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// jobID is the user and group of a step. No distribution gives it to an account,
// and it lies within the 65,536 ids that a container usually has.
const jobID = 65530

// A mode is one way to start the helper.
type mode struct {
	Namespaces    bool
	UserNamespace bool
	// OwnUser runs steps as jobID on the host, not as the server's user.
	OwnUser bool
}

// modes lists what this user can try, the strongest first.
func modes() []mode {
	withUser := mode{Namespaces: true, UserNamespace: true}
	if os.Geteuid() != 0 {
		return []mode{withUser, {}}
	}
	return []mode{
		{Namespaces: true, OwnUser: true},
		{Namespaces: true, UserNamespace: true, OwnUser: true},
		withUser,
		{OwnUser: true},
		{},
	}
}

// owner is the id for chown that gives a file to the steps.
func (m mode) owner() int {
	if m.OwnUser {
		return jobID
	}
	return -1
}

// helperAttributes starts the helper in a session of its own, so that it is there
// to clean up when the server's process group is killed.
func (m mode) helperAttributes() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Setsid: true}
	if m.Namespaces {
		attr.Cloneflags = unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWUTS
	}
	if !m.UserNamespace {
		return attr
	}
	attr.Cloneflags |= unix.CLONE_NEWUSER
	if m.OwnUser {
		ids := []syscall.SysProcIDMap{{Size: 1}, {ContainerID: jobID, HostID: jobID, Size: 1}}
		attr.UidMappings, attr.GidMappings, attr.GidMappingsEnableSetgroups = ids, ids, true
		return attr
	}
	// The helper is not root in its namespace, so a step gains nothing by exec.
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: jobID, HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: jobID, HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = []uintptr{
		unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SETPCAP, unix.CAP_CHOWN,
		unix.CAP_DAC_OVERRIDE, unix.CAP_DAC_READ_SEARCH, unix.CAP_FOWNER,
		unix.CAP_SYS_PTRACE, // to join the namespaces of a reaper, which hides its memory
	}
	return attr
}
