//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// A cpuPlan shares out the CPUs. If none are reserved, the sets are all the same.
type cpuPlan struct {
	All    unix.CPUSet // for steps that are not timed
	Timed  unix.CPUSet
	Server unix.CPUSet
}

// affinity belongs to the process, so the sandboxes in it share this record.
var affinity struct {
	sync.Mutex
	original     unix.CPUSet
	reservations int
}

// reserveCPUs moves this process off the CPUs that it reserves, until release.
func reserveCPUs(count int) (plan cpuPlan, release func(), err error) {
	affinity.Lock()
	defer affinity.Unlock()
	if affinity.reservations == 0 {
		if err := unix.SchedGetaffinity(os.Getpid(), &affinity.original); err != nil {
			return plan, nil, fmt.Errorf("list the CPUs: %w", err)
		}
	}
	if plan, err = planCPUs(affinity.original, count); err != nil || plan.Server == plan.All {
		return plan, func() {}, err
	}
	if err := moveProcess(plan.Server); err != nil {
		return plan, nil, fmt.Errorf("keep the server off the reserved CPUs: %w", err)
	}
	affinity.reservations++
	return plan, func() {
		affinity.Lock()
		defer affinity.Unlock()
		if affinity.reservations--; affinity.reservations == 0 {
			_ = moveProcess(affinity.original) // at worst it stays on fewer CPUs
		}
	}, nil
}

// planCPUs reserves the last CPUs, because the first gets most interrupts.
func planCPUs(all unix.CPUSet, count int) (cpuPlan, error) {
	plan, total := cpuPlan{all, all, all}, all.Count()
	if count < 0 || total == 1 && count <= 1 {
		return plan, nil
	}
	if count >= total {
		return plan, fmt.Errorf("cannot reserve %d of %d CPUs for timed steps: the server needs one, so ask for at most %d", count, total, max(1, total-1))
	}
	if count == 0 {
		count = total - 1
	}
	for cpu := range len(all) * strconv.IntSize {
		if plan.Timed.Count() > count {
			plan.Timed.Clear(cpu)
		} else {
			plan.Server.Clear(cpu)
		}
	}
	return plan, nil
}

// moveProcess sets every thread's affinity. It goes round again until it meets
// no new thread, which might have inherited the old one.
func moveProcess(cpus unix.CPUSet) error {
	moved := map[int]bool{}
	for before := -1; len(moved) > before; {
		before = len(moved)
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			return err
		}
		for _, thread := range threads {
			id := int(number(thread.Name()))
			if err := unix.SchedSetaffinity(id, &cpus); err != nil && err != unix.ESRCH {
				return err
			}
			moved[id] = true
		}
	}
	return nil
}

// ReservedCPUs is the number of CPUs that timed steps have to themselves.
func (s *Sandbox) ReservedCPUs() int {
	return s.setup.CPUs.All.Count() - s.setup.CPUs.Server.Count()
}
