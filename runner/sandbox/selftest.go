//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// selfTestScript says what a step can find out about itself. It needs no program
// but the shell, and starts none.
const selfTestScript = `
echo written > file && echo "pid $$" || exit
[ -e /sys/kernel ] || echo "hidden 1"
while read -r name value rest; do echo "$name $value"; done < /proc/self/status
`

// A selfView is the output of selfTestScript.
type selfView string

func (v selfView) shows(line string) bool { return strings.Contains("\n"+string(v), "\n"+line+"\n") }

// obstacles are why a stronger confinement could not be had.
type obstacles struct{ namespaces, cgroups error }

// selfTest runs a step in the current mode, with every limit set.
func (s *Sandbox) selfTest() (selfView, error) {
	if err := s.chooseDir(); err != nil {
		return "", err
	}
	exit, output, err := s.shell(context.Background(), selfTestScript, probeLimits())
	if err == nil && (exit.Code != 0 || exit.Exceeded != NoLimit) {
		err = fmt.Errorf("the self-test ended with code %d and %v: %s", exit.Code, exit.Exceeded, output)
	}
	return selfView(output), err
}

func probeLimits() Limits {
	return Limits{Time: 20 * time.Second, Memory: 64 << 20, Disk: 4 << 20, Output: 1 << 20, Processes: 16}
}

// shell runs a script as a timed step in a workspace of its own, and returns its stdout.
func (s *Sandbox) shell(ctx context.Context, script string, limits Limits) (Exit, string, error) {
	w, err := s.NewWorkspace(ctx, WorkspaceSpec{Disk: limits.Disk})
	if err != nil {
		return Exit{}, "", err
	}
	var output strings.Builder
	exit, err := w.Run(ctx, Step{
		Script: "/bin/sh", Args: []Arg{Literal("-c"), Literal(script)},
		Work: Discard, Stdout: &output, Limits: limits, Timed: true,
	})
	return exit, output.String(), errors.Join(err, w.Close())
}

// The findings that Open makes.
const (
	isolationName  = "isolation"
	privilegesName = "no privileges"
	filterName     = "system call filter"
	cgroupsName    = "memory and process limits"
	rlimitsName    = "resource limits"
)

func confinementOf(config setup, seen selfView, obstacles obstacles) Confinement {
	isolation := Finding{Name: isolationName, Detail: "steps have their own files, processes and disk space, and no network"}
	isolation.Holds = config.Mode.Namespaces && seen.shows("pid 2") && seen.shows("hidden 1")
	if !isolation.Holds {
		isolation.Detail = "steps see the host's files and processes, and can fill its disk" + because(obstacles.namespaces)
		isolation.Remedy = namespacesRemedy()
	}

	privileges := Finding{Name: privilegesName, Detail: "steps have no capabilities and can gain none"}
	isRoot := os.Geteuid() == 0 && !config.Mode.OwnUser
	privileges.Holds = !isRoot && seen.shows("CapPrm: 0000000000000000") && seen.shows("NoNewPrivs: 1")
	if !privileges.Holds {
		privileges.Detail = "steps run as root or keep privileges"
		privileges.Remedy = fmt.Sprintf("Run Flavium as an ordinary user, or where root may become user %d.", jobID)
	}

	filter := Finding{Name: filterName, Detail: "seccomp refuses network sockets, tracing, io_uring and the like"}
	filter.Holds = config.Filter && seen.shows("Seccomp: 2")
	if !filter.Holds {
		filter.Detail = "this kernel or processor has no seccomp filter for steps"
		filter.Remedy = "Use a kernel with CONFIG_SECCOMP_FILTER, on amd64, arm64 or riscv64."
	}

	limits := Finding{Name: cgroupsName}
	switch {
	case config.Cgroups.Version == 0:
		limits.Detail = "steps can use all memory and any number of processes" + because(obstacles.cgroups)
		limits.Remedy = cgroupsRemedy()
	case !config.Cgroups.limitsSwap():
		limits.Detail = "the kernel does not count swap, so steps can go past their memory limit"
		limits.Remedy = `Boot with "swapaccount=1", or run: sudo swapoff -a`
	default:
		limits.Holds = true
		limits.Detail = fmt.Sprintf("each step has its own cgroup (v%d), and swap counts", config.Cgroups.Version)
	}
	return Confinement{[]Finding{isolation, privileges, filter, limits}}
}

func rlimitsFinding(tooLow []string) Finding {
	if len(tooLow) == 0 {
		return Finding{Name: rlimitsName, Holds: true, Detail: "steps inherit none from whatever started Flavium"}
	}
	return Finding{
		Name: rlimitsName, Detail: "steps would inherit a hard limit that Flavium may not raise: " + strings.Join(tooLow, ", "),
		Remedy: `Start Flavium from a shell in which no "ulimit" has lowered it, or set it to "infinity" in the unit.`,
	}
}

func because(err error) string {
	if err == nil {
		return ""
	}
	return " (" + strings.ReplaceAll(err.Error(), "\n", "; ") + ")"
}
