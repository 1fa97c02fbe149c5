//go:build linux

package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// followInterval is how often the server looks for new output. Being told would cost the step's time.
const followInterval = 10 * time.Millisecond

// streams are the server's side of one step's stdin, stdout and stderr. The helper
// appends the output to spools, which are files in memory, and the server reads
// them at its own pace.
type streams struct {
	files   []*os.File // stdin and the two spools
	own     []*os.File // those of them to close
	ended   chan struct{}
	readers sync.WaitGroup
	errs    [2]error
}

// NewSpool returns an empty file in memory, for [Step.StdoutSpool].
func NewSpool() (*os.File, error) {
	fd, err := unix.MemfdCreate("output", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("make room for the output: %w", err)
	}
	return os.NewFile(uintptr(fd), "output"), nil
}

// openStreams calls stop if a writer fails.
func openStreams(step Step, stop func()) (*streams, error) {
	stdin, err := sealedCopy(step.Stdin)
	if err != nil {
		return nil, fmt.Errorf("prepare the step's input: %w", err)
	}
	s := &streams{files: []*os.File{stdin, step.StdoutSpool, nil}, own: []*os.File{stdin}, ended: make(chan struct{})}
	for i, to := range []io.Writer{step.Stdout, step.Stderr} {
		spool := s.files[i+1]
		if spool == nil {
			if spool, err = NewSpool(); err != nil {
				return nil, errors.Join(err, s.finish())
			}
			s.files[i+1], s.own = spool, append(s.own, spool)
		}
		if to != nil {
			s.readers.Go(func() {
				if s.errs[i] = s.follow(spool, to); s.errs[i] != nil {
					stop()
				}
			})
		}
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

// follow copies a spool to its writer as it grows, until the step has ended.
func (s *streams) follow(spool *os.File, to io.Writer) error {
	ticker := time.NewTicker(followInterval)
	defer ticker.Stop()
	buffer := make([]byte, 1<<10)
	var offset int64
	for ended := false; !ended; {
		select {
		case <-s.ended:
			ended = true
		case <-ticker.C:
		}
		for {
			n, err := spool.ReadAt(buffer, offset)
			if n == 0 && errors.Is(err, io.EOF) {
				break
			} else if n == 0 {
				return err
			}
			if _, err := to.Write(buffer[:n]); err != nil {
				return err
			}
			if offset += int64(n); n == len(buffer) && n < 256<<10 {
				buffer = make([]byte, 4*n)
			}
		}
	}
	return nil
}

// finish passes on the last output.
func (s *streams) finish() error {
	close(s.ended)
	s.readers.Wait()
	closeAll(s.own)
	return errors.Join(s.errs[:]...)
}
