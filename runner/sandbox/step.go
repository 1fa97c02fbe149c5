//go:build linux

package sandbox

import (
	"io"
	"os"
	"syscall"
	"time"
)

// A Step is one program to run, with what it may see and use.
type Step struct {
	// Script is the host's path of the executable. The step gets it under an
	// absolute path without spaces.
	Script string
	// ShowFolder shows the script's whole folder, read-only, not the script alone.
	ShowFolder bool
	Args       []Arg
	Work       WorkMode
	// Collect names files to read back from the work directory afterwards. Only
	// regular files are read, and of each the first [MaxCollected] bytes.
	Collect []string
	// Mounts are paths of the host, shown read-only where they are on the host.
	Mounts []string
	// Env holds NAME=value pairs that add to or replace the default environment.
	Env []string
	// Stdin is a regular file or a memfd, read from its start whatever its
	// offset. The step can neither learn its name nor alter it. Nil is empty.
	Stdin *os.File
	// Stdout and Stderr are written from one goroutine each, until Run returns.
	// The step never waits for them. Nil discards.
	Stdout, Stderr io.Writer
	// StdoutSpool, if it is not nil, comes from [NewSpool] and is left holding all of stdout.
	StdoutSpool *os.File
	Limits      Limits
	// Timed runs the step on the reserved CPUs.
	Timed bool
}

// MaxCollected is how much is read of each file in [Step.Collect].
const MaxCollected = 1 << 20

// WorkMode says which work directory a step gets. It starts there.
type WorkMode int

const (
	// Keep gives the workspace's directory, and changes stay.
	Keep WorkMode = iota
	// Discard gives it as the Keep steps left it, and changes vanish.
	Discard
	// Empty gives a fresh directory with nothing of the workspace.
	Empty
)

// An Arg is one argument of a step.
type Arg struct {
	kind argKind
	text string
}

type argKind int

const (
	literalArg argKind = iota
	workDirArg
	hostFileArg
)

// Literal is passed as it is.
func Literal(text string) Arg { return Arg{literalArg, text} }

// WorkDir is the path of the work directory, followed by suffix.
func WorkDir(suffix string) Arg { return Arg{workDirArg, suffix} }

// HostFile is a file of the host, shown read-only under a neutral name. An empty
// path gives an empty file.
func HostFile(path string) Arg { return Arg{hostFileArg, path} }

// Limits bound a step and all that it starts. Zero sets no limit.
type Limits struct {
	Time      time.Duration // wall time, apart from [Exit.Lost]
	Grace     time.Duration // further time, which begins with SIGTERM to the script's process group
	Memory    int64         // bytes, with stacks, swap and the files that the step writes
	Disk      int64         // bytes written, beyond the workspace's own limit for Keep steps
	Output    int64         // bytes of stdout and stderr together
	Processes int           // processes and threads at a time
}

// A Limit names one of the [Limits].
type Limit int

// The limits that a step can run into.
const (
	NoLimit Limit = iota
	TimeLimit
	MemoryLimit
	OutputLimit
	ProcessLimit
	DiskLimit
)

func (l Limit) String() string {
	return [...]string{"no limit", "time limit", "memory limit", "output limit", "process limit", "disk limit"}[l]
}

// Exit is how a step ended.
type Exit struct {
	// Code is the script's exit code, or -1 if Signal ended it.
	Code   int
	Signal syscall.Signal
	// Exceeded is the limit that the step ran into. It is stopped for that, unless
	// it ends first, so Code may be 0 all the same.
	Exceeded Limit
	// Terminated says that the step has had its SIGTERM, at the start of [Limits.Grace].
	Terminated bool
	// Wall runs from the script's start to its end. CPU and Memory, the peak in
	// bytes, are those of the whole process tree.
	Wall, CPU time.Duration
	Memory    int64
	// Lost is how much of Wall, at least, went to other processes, the hypervisor or
	// a stall of the sandbox. It is zero if that is 2% or less.
	Lost time.Duration
	// Starved says that the step was stopped at several times its time limit, and had
	// lost so much that it might have kept the limit on a quiet host.
	Starved bool
	// Slowdown is the share by which the processor was slower than usual during a
	// timed step. It is negative if it was faster, and zero if that is not known.
	Slowdown float64
	// Files holds those of [Step.Collect] that were there.
	Files map[string][]byte
}
