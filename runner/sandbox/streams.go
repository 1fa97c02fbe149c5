//go:build linux

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// streams are the stdin, stdout and stderr of one step.
type streams struct {
	theirs []*os.File
	ours   []*os.File
	left   atomic.Int64 // how much more may be printed
	stop   func()       // ends the step
	drains sync.WaitGroup
	errs   [2]error
}

func openStreams(step Step, stop func()) (*streams, error) {
	stdin, err := sealedCopy(step.Stdin)
	if err != nil {
		return nil, fmt.Errorf("prepare the step's input: %w", err)
	}
	s := &streams{theirs: []*os.File{stdin}, stop: stop}
	s.left.Store(cmp.Or(step.Limits.Output, math.MaxInt64))
	for i, to := range []io.Writer{step.Stdout, step.Stderr} {
		var ends [2]int
		if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
			_, _ = s.finish()
			return nil, fmt.Errorf("make a pipe: %w", err)
		}
		_ = unix.SetNonblock(ends[0], true)
		_ = unix.Fchmod(ends[1], 0o622) // lets another user open /dev/stdout
		// A roomy pipe spares a timed step from waiting for us. The host may refuse.
		_, _ = unix.FcntlInt(uintptr(ends[1]), unix.F_SETPIPE_SZ, 1<<20)
		from := os.NewFile(uintptr(ends[0]), "output")
		s.ours, s.theirs = append(s.ours, from), append(s.theirs, os.NewFile(uintptr(ends[1]), "output"))
		s.drains.Go(func() {
			if s.errs[i] = s.drain(from, ends[0], cmp.Or(to, io.Discard)); s.errs[i] != nil {
				stop()
			}
		})
	}
	return s, nil
}

// sealedCopy returns a file in memory, with no name, that nobody can change.
func sealedCopy(from *os.File) (*os.File, error) {
	fd, err := unix.MemfdCreate("stdin", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "stdin")
	var offset int64
	for more := from != nil; more; {
		var n int
		n, err = unix.Sendfile(fd, int(from.Fd()), &offset, 1<<30)
		more = n > 0 || errors.Is(err, unix.EINTR)
	}
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL)
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// drain copies a pipe to its writer until the step has ended or printed too much.
func (s *streams) drain(from *os.File, fd int, to io.Writer) error {
	buffer := make([]byte, 1<<10)
	for {
		n, err := from.Read(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			// The step is over. Take what is there, without waiting for an end of
			// file that a descriptor parked in a socket could put off.
			n, _ = unix.Read(fd, buffer)
		}
		if n <= 0 {
			return nil
		}
		left := s.left.Add(-int64(n))
		if _, err := to.Write(buffer[:max(0, int64(n)+min(left, 0))]); err != nil {
			return err
		}
		if left < 0 {
			s.stop()
			return nil
		}
		if n == len(buffer) && n < 256<<10 {
			buffer = make([]byte, 4*n)
		}
	}
}

// finish passes on the last output, and reports whether there was too much.
func (s *streams) finish() (flooded bool, err error) {
	closeAll(s.theirs)
	for _, file := range s.ours {
		_ = file.SetReadDeadline(time.Now())
	}
	s.drains.Wait()
	closeAll(s.ours)
	return s.left.Load() < 0, errors.Join(s.errs[:]...)
}
