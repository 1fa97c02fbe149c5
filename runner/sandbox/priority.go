//go:build linux

package sandbox

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// A priority keeps other processes off a timed step's CPUs, as far as the host allows.
//
// A nice value counts only within one group of the scheduler, and on many hosts
// each session is a group. So on cgroup v1 the steps get a group with a large
// weight. On v2 that weight is the service's own, and whoever starts it sets it.
type priority struct {
	Wanted bool
	Cgroup string // of v1's cpu controller, or empty
}

// The weights of cgroup v1.
const usualShares, mostShares = 1024, 262144

// raise gives a thread, and all that it starts, the best nice value. An ordinary user may not.
func (p priority) raise(thread int) {
	if p.Wanted {
		_ = unix.Setpriority(unix.PRIO_PROCESS, thread, -20)
	}
}

// join moves this thread into the weighted cgroup.
func (p priority) join() error {
	if p.Cgroup == "" {
		return nil
	}
	return writeControl(p.Cgroup, "tasks", "0")
}

// prepare sets the priority for the step that a thread is about to start. One
// that is not timed shares the server's CPU, and must not starve it.
func (p priority) prepare(thread int, timed bool) error {
	shares := usualShares
	if timed {
		shares = mostShares
		p.raise(thread)
	}
	if p.Cgroup == "" {
		return nil
	}
	return writeControl(p.Cgroup, "cpu.shares", strconv.Itoa(shares))
}

// claimPriority makes the weighted cgroup, if the host has v1 and allows it.
func claimPriority(steps cgroups) (priority, []claim) {
	if steps.Version != 1 {
		return priority{Wanted: true}, nil
	}
	if readControl(steps.CPU, "cpu.shares") != "" { // cpu and cpuacct are mounted together
		return priority{true, steps.CPU}, nil
	}
	if own, err := ownCgroupDirs(); err == nil && own("cpu") != "" {
		if made, err := claimDir(own("cpu"), removeCgroups); err == nil {
			return priority{true, made.path}, []claim{made}
		}
	}
	return priority{Wanted: true}, nil
}

// HasPriority reports whether timed steps outweigh the host's other processes.
func (s *Sandbox) HasPriority() bool {
	if s.setup.Cgroups.Version == 2 {
		const usualWeight = 100
		return number(readControl(s.setup.Cgroups.CPU+"/..", "cpu.weight")) >= 50*usualWeight
	}
	return s.setup.Priority.Cgroup != ""
}
