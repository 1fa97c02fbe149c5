//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// An ending is what waiting for the script gave.
type ending struct {
	at        time.Time
	counters  counters
	status    unix.WaitStatus
	usage     unix.Rusage
	abandoned bool // the room's own processes had ended first
	err       error
}

// await waits for the script, on the cell's thread, and ends what it leaves behind.
func (c *cell) await(pid int, meter *meter) (end ending) {
	status, usage, err := c.room.wait(pid)
	if status.Signal() == unix.SIGTERM && c.terminated.Load() {
		awaitGroup(pid)
	}
	end = ending{at: time.Now(), status: status, usage: usage}
	if err != nil {
		end.err = fmt.Errorf("wait for the script: %w", err)
	}
	end.counters = meter.read(c.cgroup)
	end.abandoned = end.status.Signal() == unix.SIGKILL && c.room.abandoned()
	c.room.empty(pid)
	return end
}

// awaitGroup waits for a process group to end. SIGTERM ends a shell at once, while the program that it started still prints its result.
func awaitGroup(group int) {
	for unix.Kill(-group, 0) == nil {
		_, _, _, _ = waitFor(-group, unix.WNOHANG) // orphans may be ours to reap
		time.Sleep(time.Millisecond)
	}
}

var (
	errStopped   = errors.New("the step was stopped")
	errAbandoned = errors.New("the sandbox's own process 1 was killed, and the step with it")
)

// watch waits for the script to end, and ends it at a limit or when ctx does.
func (c *cell) watch(ctx context.Context, pid int, clock *stopwatch, output *flow, ended <-chan ending) (ending, Limit, error) {
	timer := time.NewTimer(checkInterval)
	defer timer.Stop()
	var exceeded Limit
	var err error
	for now := time.Now(); exceeded == NoLimit && err == nil; {
		pause := checkInterval
		if clock.limit > 0 {
			pause = min(pause, c.timeLeft(clock, now))
		}
		if pause <= 0 && c.graceToCome(clock) > 0 {
			c.terminated.Store(true)
			_ = unix.Kill(-pid, unix.SIGTERM) // it may just have ended
			continue
		}
		if pause <= 0 {
			exceeded = TimeLimit
			break
		}
		timer.Reset(pause)
		select {
		case end := <-ended:
			if clock.check(end.at, end.counters.own); end.abandoned {
				return end, NoLimit, errAbandoned
			}
			return end, NoLimit, nil
		case <-timer.C:
			now = time.Now()
			clock.check(now, c.cgroup.cpuTime())
			c.cgroup.sampleMemory()
			exceeded = c.exceeded()
		case <-output.ended:
			exceeded = OutputLimit // or a fault, which finishing the flow tells
		case <-ctx.Done():
			err = errStopped
		}
	}
	c.room.kill(pid)
	return <-ended, exceeded, err
}

func (c *cell) graceToCome(clock *stopwatch) time.Duration {
	if c.terminated.Load() {
		return 0
	}
	return clock.grace
}

// timeLeft runs until the next signal is due. It reads the meter only once that time has passed.
func (c *cell) timeLeft(clock *stopwatch, now time.Time) time.Duration {
	if left := clock.left(now, 0) - c.graceToCome(clock); left > 0 {
		return left
	}
	return clock.left(now, clock.lost(now, clock.meter.read(c.cgroup), 0)) - c.graceToCome(clock)
}
