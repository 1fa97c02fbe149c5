//go:build linux

package sandbox

import (
	"cmp"
	"fmt"

	"golang.org/x/sys/unix"
)

const unlimited = unix.RLIM_INFINITY

// rlimits are the same for every step, whatever started the server. If the helper
// may not raise one, steps get what there is, and less than least is a fault.
var rlimits = []struct {
	resource    int
	name        string // as in a systemd unit
	want, least uint64
}{
	{unix.RLIMIT_AS, "LimitAS", unlimited, unlimited},
	{unix.RLIMIT_CPU, "LimitCPU", unlimited, unlimited},
	{unix.RLIMIT_DATA, "LimitDATA", unlimited, unlimited},
	{unix.RLIMIT_FSIZE, "LimitFSIZE", unlimited, unlimited},
	{unix.RLIMIT_STACK, "LimitSTACK", unlimited, unlimited}, // see limitStack
	{unix.RLIMIT_NOFILE, "LimitNOFILE", 4096, 4096},
	{unix.RLIMIT_NPROC, "LimitNPROC", unlimited, 1024},
	{unix.RLIMIT_SIGPENDING, "LimitSIGPENDING", 1024, 0},
	{unix.RLIMIT_MEMLOCK, "LimitMEMLOCK", 64 << 10, 0},
	{unix.RLIMIT_MSGQUEUE, "LimitMSGQUEUE", 800 << 10, 0},
	{unix.RLIMIT_CORE, "LimitCORE", 1, 0}, // 1 also keeps dumps from the host's crash reporter; 0 does not
	{unix.RLIMIT_RTPRIO, "LimitRTPRIO", 0, 0},
	{unix.RLIMIT_NICE, "LimitNICE", 0, 0},
}

// setRlimits gives this process the limits that steps inherit, and names those that stay too low.
func setRlimits() (tooLow []string, err error) {
	for _, limit := range rlimits {
		if unix.Setrlimit(limit.resource, &unix.Rlimit{Cur: limit.want, Max: limit.want}) == nil {
			continue
		}
		var given unix.Rlimit
		if err = unix.Getrlimit(limit.resource, &given); err == nil {
			err = unix.Setrlimit(limit.resource, &unix.Rlimit{Cur: given.Max, Max: given.Max})
		}
		if err != nil {
			return nil, fmt.Errorf("set %s: %w", limit.name, err)
		}
		if given.Max < limit.least {
			tooLow = append(tooLow, limit.name)
		}
	}
	return tooLow, nil
}

// limitStack lets the stacks of the next step grow to its memory limit.
//
// The C library sizes each new thread's stack by this limit. No limit at all would
// leave threads 2 MiB, and Linux refuses a stack that is larger than the host's memory.
func limitStack(memory int64) error {
	var host unix.Sysinfo_t
	var stack unix.Rlimit
	if err := cmp.Or(unix.Sysinfo(&host), unix.Getrlimit(unix.RLIMIT_STACK, &stack)); err != nil {
		return err
	}
	most := uint64(host.Totalram) * uint64(host.Unit) / 4 * 3 //nolint:unconvert // narrower on 32-bit systems
	stack.Cur = min(cmp.Or(uint64(memory), most), most, stack.Max)
	return unix.Setrlimit(unix.RLIMIT_STACK, &stack)
}
