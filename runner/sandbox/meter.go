//go:build linux

package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A meter finds out how much of a timed step's time others took.
//
// No counter of Linux says that on every host, so it takes the highest of three
// lower bounds: the time for which the step was not running although no CPU was
// idle, the hypervisor's steal time, and the cgroup's pressure. A step that
// sleeps, or whose threads wait for each other, raises none of them.
type meter struct {
	cpus unix.CPUSet
	pump *pump
	// The files are opened early, because the cell's thread cannot see them.
	stat      *os.File // /proc/stat
	hostUsage *os.File // cpuacct.usage_percpu of the top cgroup; v1 only
}

// statTick is the unit of /proc/stat.
const statTick = 10 * time.Millisecond

// wakeUpCost is more than it takes to wake a CPU for a thread that has slept.
// Linux counts that time as neither the thread's nor idle.
const wakeUpCost = 50 * time.Microsecond

// newMeter returns nil unless timed steps have a cgroup, and CPUs of their own.
func newMeter(config setup, pump *pump) *meter {
	if config.Cgroups.Version == 0 || config.CPUs.Timed == config.CPUs.All {
		return nil
	}
	m := &meter{cpus: config.CPUs.Timed, pump: pump}
	m.stat, _ = openFile("/proc/stat", unix.O_RDONLY) // a file that is missing reads as empty
	var top string
	for dir := config.Cgroups.CPU; readControl(dir, "cpuacct.usage") != ""; dir = filepath.Dir(dir) {
		top = dir
	}
	if top != "" {
		m.hostUsage, _ = openFile(top+"/cpuacct.usage_percpu", unix.O_RDONLY)
	}
	return m
}

// counters are times summed over the reserved CPUs.
type counters struct {
	own      time.Duration // the step ran
	pump     time.Duration // its output was moved
	idle     time.Duration // in whole ticks for each CPU
	steal    time.Duration // the hypervisor ran something else; in whole ticks
	busy     time.Duration // any process ran; exact, but zero on cgroup v2
	pressure time.Duration // the step was ready and none of it ran; exact, but zero on cgroup v1
}

func (m *meter) read(step *cellCgroup) (c counters) {
	if m == nil {
		return c
	}
	c.own, c.pump, c.pressure = step.cpuTime(), m.pump.cpuTime(), step.pressure()
	for cpu, usage := range strings.Fields(reread(m.hostUsage)) {
		if m.cpus.IsSet(cpu) {
			c.busy += time.Duration(number(usage))
		}
	}
	for line := range strings.Lines(reread(m.stat)) {
		name, _, _ := strings.Cut(line, " ")
		if cpu, isCPU := strings.CutPrefix(name, "cpu"); isCPU && cpu != "" && m.cpus.IsSet(int(number(cpu))) {
			const idle, iowait, steal = 4, 5, 8
			fields := strings.Fields(line)
			c.idle += time.Duration(number(fields[idle])+number(fields[iowait])) * statTick
			c.steal += time.Duration(number(fields[steal])) * statTick
		}
	}
	return c
}

func (c counters) since(start counters) counters {
	return counters{c.own - start.own, c.pump - start.pump, c.idle - start.idle, c.steal - start.steal, c.busy - start.busy, c.pressure - start.pressure}
}

// A span is a step's run so far.
type span struct {
	wall    time.Duration
	cpus    int
	asleep  time.Duration // what others ran meanwhile cost it nothing
	wakeUps int64
}

// lost is how much of its wall time the step was kept from running, at least.
func (c counters) lost(s span) time.Duration {
	if s.wall <= 0 {
		return 0
	}
	cpus := time.Duration(s.cpus)
	// The step is taken to want as many CPUs as it has shown a use for.
	wanted := min(c.own/s.wall+1, cpus)
	notRunning := wanted*s.wall - c.own - c.pump
	waking := time.Duration(s.wakeUps) * wakeUpCost
	// While a CPU was idle, nobody kept the step from running.
	mostIdle := min(cpus*s.wall-c.busy, c.idle+cpus*statTick+waking)
	crowdedOut := (notRunning-mostIdle)/wanted - s.asleep
	stolen := (min(c.steal, notRunning) - waking) / wanted
	return max(0, crowdedOut, stolen, c.pressure-c.pump-waking)
}

// reread returns the current text of a file of the kernel's, or "" for nil.
func reread(file *os.File) string {
	for size := 4 << 10; file != nil; size *= 4 {
		text := make([]byte, size)
		if n, _ := file.ReadAt(text, 0); n < size {
			return string(text[:n])
		}
	}
	return ""
}
