//go:build linux

package sandbox

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// A thread is an operating system thread that may be changed for good, because it
// runs nothing else and is never given back.
type thread struct {
	id    int
	calls chan func()
}

// newThread starts a thread and waits for it to run first.
func newThread(first func() error) (*thread, error) {
	t := &thread{calls: make(chan func(), 1)}
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		t.id = unix.Gettid()
		done <- first()
		for call := range t.calls {
			call()
		}
	}()
	return t, <-done
}

func (t *thread) end() { close(t.calls) }
