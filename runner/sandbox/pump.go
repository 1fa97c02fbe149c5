//go:build linux

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A pump is the helper's thread that moves a step's output from its pipes into
// the server's spools. It runs on the step's own CPUs, at the step's priority. So
// printing costs a step the same, however busy the server is. Being there, it
// also samples those CPUs' speed.
type pump struct {
	thread *thread
	stop   int // an eventfd that says that the step is over
}

func newPump(priority priority) (*pump, error) {
	stop, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("make an eventfd: %w", err)
	}
	p := &pump{stop: stop}
	p.thread, err = newThread(func() error {
		// A batch thread waits its turn, where another would interrupt the step at each write.
		_ = unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_BATCH}, 0)
		priority.raise(0)
		return priority.join()
	})
	return p, err
}

// cpuTime is how long the pump has run.
func (p *pump) cpuTime() time.Duration {
	var spent unix.Timespec
	_ = unix.ClockGettime(int32(^p.thread.id<<3|6), &spent) // the id of a thread's CPU clock
	return time.Duration(spent.Nano())
}

// pipes are the stdout and the stderr of one step.
type pipes struct{ from, to []*os.File }

// newPipes returns pipes to close, even with an error.
func newPipes() (p pipes, err error) {
	for range 2 {
		var ends [2]int
		if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
			return p, fmt.Errorf("make a pipe: %w", err)
		}
		_ = unix.Fchmod(ends[1], 0o622)                                  // lets another user open /dev/stdout
		_, _ = unix.FcntlInt(uintptr(ends[1]), unix.F_SETPIPE_SZ, 1<<20) // fewer turns; the host may refuse
		p.from, p.to = append(p.from, os.NewFile(uintptr(ends[0]), "output")), append(p.to, os.NewFile(uintptr(ends[1]), "output"))
	}
	return p, nil
}

func (p pipes) close() {
	closeAll(p.from)
	closeAll(p.to)
}

var errTooMuchOutput = errors.New("the step printed too much")

// A flow is one step's output on its way through the pump.
type flow struct {
	pump  *pump
	ended chan struct{} // closed early if the output cannot go on
	err   error
	speed speedSamples
}

// start returns once the pump is at work. A limit of zero is none.
func (p *pump) start(from, spools []*os.File, limit int64, sample bool) *flow {
	f, started := &flow{pump: p, ended: make(chan struct{})}, make(chan struct{})
	p.thread.calls <- func() {
		close(started)
		f.err = f.move(from, spools, cmp.Or(limit, math.MaxInt64), sample)
		close(f.ended)
	}
	<-started
	return f
}

// finish moves what is left. It does not wait for the end of the pipes, which a
// descriptor parked in a socket could put off.
func (f *flow) finish() error {
	count := [8]byte{1}
	_, _ = unix.Write(f.pump.stop, count[:])
	<-f.ended
	_, _ = unix.Read(f.pump.stop, count[:])
	return f.err
}

func (f *flow) move(from, spools []*os.File, left int64, sample bool) error {
	polled := []unix.PollFd{{Fd: int32(from[0].Fd())}, {Fd: int32(from[1].Fd())}, {Fd: int32(f.pump.stop)}}
	for i := range polled {
		polled[i].Events = unix.POLLIN
	}
	timeout := -1
	if sample {
		timeout = int(sampleInterval.Milliseconds())
	}
	for sampled := time.Now(); ; {
		if _, err := unix.Poll(polled, timeout); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		if polled[2].Revents != 0 && (polled[0].Revents|polled[1].Revents)&unix.POLLIN == 0 {
			return nil
		}
		if sample && time.Since(sampled) >= sampleInterval {
			f.speed, sampled = append(f.speed, timeReference(), timeReference()), time.Now()
		}
		for i, spool := range spools {
			if polled[i].Revents&unix.POLLIN == 0 {
				continue
			}
			if left == 0 {
				return errTooMuchOutput
			}
			n, err := unix.Splice(int(polled[i].Fd), nil, int(spool.Fd()), nil, int(min(left, 1<<30)), unix.SPLICE_F_NONBLOCK)
			if err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
				return fmt.Errorf("keep the output: %w", err)
			}
			left -= max(int64(n), 0) //nolint:unconvert // narrower on 32-bit systems
		}
	}
}
