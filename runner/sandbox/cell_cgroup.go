//go:build linux

package sandbox

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A cellCgroup limits and measures one step. With no cgroup it does nothing.
//
// Moving another process into a cgroup makes the kernel wait some 12 ms. So on
// v1 the cell's thread moves itself and the script inherits its place, and on v2
// the script is started right in the cgroup.
type cellCgroup struct {
	cgroups
	// doors are v1's "tasks" files or v2's directory. They are opened early,
	// because the cell's thread cannot see them.
	doors []*os.File
	// So are these, each of which is nil if the kernel lacks it.
	cpuFile, pressureFile *os.File

	mostMemory int64 // that sampleMemory has seen
}

func newCellCgroup(parent cgroups) (*cellCgroup, error) {
	g := &cellCgroup{cgroups: parent.child("step-" + rand.Text()[:10])}
	for _, dir := range g.dirs() {
		door, flags := dir, unix.O_DIRECTORY
		if g.Version == 1 {
			door, flags = dir+"/tasks", unix.O_WRONLY
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return g, err
		}
		file, err := openFile(door, flags)
		if err != nil {
			return g, err
		}
		g.doors = append(g.doors, file)
	}
	switch g.Version {
	case 1:
		g.cpuFile, _ = openFile(g.CPU+"/cpuacct.usage", unix.O_RDONLY)
	case 2:
		g.cpuFile, _ = openFile(g.CPU+"/cpu.stat", unix.O_RDONLY)
		g.pressureFile, _ = openFile(g.CPU+"/cpu.pressure", unix.O_RDONLY)
	}
	return g, nil
}

func (g *cellCgroup) limit(limits Limits) error {
	var errs []error
	set := func(dir, name string, value int64) {
		errs = append(errs, writeControl(dir, name, strconv.FormatInt(value, 10)))
	}
	// A kernel that does not account for swap lacks its file. See limitsSwap.
	setSwap := func(name string, value int64) {
		if err := writeControl(g.Memory, name, strconv.FormatInt(value, 10)); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	processes := int64(limits.Processes)
	switch {
	case limits.Memory > 0 && g.Version == 1:
		set(g.Memory, "memory.limit_in_bytes", limits.Memory)
		setSwap(g.swapFile(), limits.Memory)
	case limits.Memory > 0 && g.Version == 2:
		set(g.Memory, "memory.max", limits.Memory)
		setSwap(g.swapFile(), 0)
	}
	switch {
	case processes > 0 && g.Version == 1:
		set(g.Pids, "pids.max", processes+1) // the cell's thread is in there too
	case processes > 0 && g.Version == 2:
		set(g.Pids, "pids.max", processes)
	}
	return errors.Join(errs...)
}

func (c cgroups) swapFile() string {
	if c.Version == 1 {
		return "memory.memsw.limit_in_bytes"
	}
	return "memory.swap.max"
}

// limitsSwap reports whether a step cannot swap its way past the memory limit.
func (c cgroups) limitsSwap() bool {
	var host unix.Sysinfo_t
	return readControl(c.Memory, c.swapFile()) != "" || unix.Sysinfo(&host) == nil && host.Totalswap == 0
}

// enter makes the process that this thread starts with attr a member.
func (g *cellCgroup) enter(attr *syscall.SysProcAttr) error {
	for _, door := range g.doors {
		if g.Version == 2 {
			attr.UseCgroupFD, attr.CgroupFD = true, int(door.Fd())
		} else if _, err := door.WriteString("0"); err != nil {
			return err
		}
	}
	return nil
}

// exceeded returns the limit that the step has run into so far.
func (g *cellCgroup) exceeded() Limit {
	if g.Version == 0 {
		return NoLimit
	}
	events := "memory.events"
	if g.Version == 1 {
		events = "memory.oom_control"
	}
	switch {
	case counter(readControl(g.Memory, events), "oom_kill") > 0:
		return MemoryLimit
	case counter(readControl(g.Pids, "pids.events"), "max") > 0:
		return ProcessLimit
	}
	return NoLimit
}

// cpuTime is how long the step's processes have run, or zero without a cgroup.
func (g *cellCgroup) cpuTime() time.Duration {
	if g.Version == 1 {
		return time.Duration(number(reread(g.cpuFile)))
	}
	return time.Duration(counter(reread(g.cpuFile), "usage_usec")) * time.Microsecond
}

// pressure is how long the step has waited for a CPU on which none of it ran, or zero if that is not known.
func (g *cellCgroup) pressure() time.Duration {
	_, full, _ := strings.Cut(reread(g.pressureFile), "full ")
	_, total, _ := strings.Cut(full, "total=")
	return time.Duration(number(total)) * time.Microsecond
}

// sampleMemory stands in for memory.peak, which v2 lacks before Linux 5.19.
func (g *cellCgroup) sampleMemory() {
	if g.Version == 2 {
		g.mostMemory = max(g.mostMemory, number(readControl(g.Memory, "memory.current")))
	}
}

// peakMemory is the most that the step's processes have held together. The largest
// of them is the best guess where the kernel keeps no peak and no sample was higher.
func (g *cellCgroup) peakMemory(largestProcess int64) int64 {
	var peak int64
	switch g.Version {
	case 1:
		peak = number(readControl(g.Memory, "memory.max_usage_in_bytes"))
	case 2:
		peak = number(readControl(g.Memory, "memory.peak"))
	}
	return cmp.Or(peak, max(g.mostMemory, largestProcess))
}

// remove leaves a cgroup that stays busy to the sweep of a later sandbox.
func (g *cellCgroup) remove() {
	closeAll(append(g.doors, g.cpuFile, g.pressureFile))
	for _, dir := range g.dirs() {
		_ = removeCgroup(dir)
	}
}

// counter finds the number after a name, in text like "oom 0\noom_kill 1\n".
func counter(text, name string) int64 {
	words := strings.Fields(text)
	if i := slices.Index(words, name); i >= 0 && i+1 < len(words) {
		return number(words[i+1])
	}
	return 0
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n
}
