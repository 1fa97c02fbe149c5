package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
)

// built is the folder with the program and the load, once a benchmark has needed them.
var built string

func program(b *testing.B, name string) string {
	if other := os.Getenv("FLAVIUM_BENCH_PROGRAM"); other != "" && name == "flavium" {
		return other
	}
	if built == "" {
		dir, err := os.MkdirTemp("", "flavium-bench-")
		rig.Must(b, err)
		built = dir
		for _, command := range [][]string{{"go", "build", "-o", dir, "flavium"}, {"gcc", "-O1", "-o", dir + "/load", "testdata/load.c"}} {
			if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, output)
			}
		}
	}
	return filepath.Join(built, name)
}

// withLoad puts the load into every job's work directory. The contest needs "workFolder: work".
func withLoad(b *testing.B, folder *rig.Folder) *rig.Folder {
	content, err := os.ReadFile(program(b, "load"))
	rig.Must(b, err)
	folder.Write("work/load", string(content))
	rig.Must(b, os.Chmod(filepath.Join(folder.Dir, "work/load"), 0o755))
	return folder
}

// server is the real binary, confined as it is by default.
type server struct {
	*rig.Process
	b *testing.B
}

func serveCommand(b *testing.B, folder *rig.Folder) *exec.Cmd {
	command := exec.Command(program(b, "flavium"), "serve", "--config", folder.Config(), "--data", folder.Data, "--listen", "127.0.0.1:0")
	command.Env = append(os.Environ(), "FLAVIUM_ADMIN_TOKEN="+rig.Token)
	return command
}

func serve(b *testing.B, folder *rig.Folder) server {
	return server{rig.Launch(b, serveCommand(b, folder)), b}
}

func (s server) pid() int { return s.Command.Process.Pid }

// cpuOf returns how long a process's threads have run.
func cpuOf(b *testing.B, pid int) time.Duration {
	var spent unix.Timespec
	rig.Must(b, unix.ClockGettime(int32(^pid<<3|2), &spent)) // the id of its CPU clock
	return time.Duration(spent.Nano())
}

// cpuFor returns a measure of the CPU time that a process spends on some work.
func cpuFor(b *testing.B, pid int, work func()) func() time.Duration {
	return func() time.Duration {
		before := cpuOf(b, pid)
		work()
		return cpuOf(b, pid) - before
	}
}

// memoryOf returns the memory of a process and all beneath it. Pages that they share count once.
func memoryOf(pid int) (total contest.Bytes) {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)) // one that has ended has none
	kib, _ := strconv.Atoi(strings.TrimSpace(rig.Between(string(rollup), "\nPss:", "kB")))
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			total += memoryOf(pid)
		}
	}
	return total + contest.Bytes(kib)*contest.KiB
}

// keepOffTheJobsCPUs moves this process to the server's CPUs until the benchmark
// ends. Real viewers are on other machines, and take nothing from a timed run.
func (s server) keepOffTheJobsCPUs() {
	var own, servers unix.CPUSet
	rig.Must(s.b, unix.SchedGetaffinity(0, &own))
	rig.Must(s.b, unix.SchedGetaffinity(s.pid(), &servers))
	move := func(to *unix.CPUSet) {
		threads, err := os.ReadDir("/proc/self/task")
		rig.Must(s.b, err)
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			_ = unix.SchedSetaffinity(id, to) // it may have ended
		}
	}
	move(&servers)
	s.b.Cleanup(func() { move(&own) })
}
