//go:build linux

package runner

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// capture holds a run's stdout in a file in memory. It never reaches a disk,
// gives the garbage collector no work during the run, and can be a checker's stdin.
type capture struct {
	file *os.File
	size int64
	err  error // of the first write that failed
}

func newCapture() (*capture, error) {
	fd, err := unix.MemfdCreate("output", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("make room for the output: %w", err)
	}
	return &capture{file: os.NewFile(uintptr(fd), "output")}, nil
}

// Write never fails, so that a fault of the host cannot look like the program's.
func (c *capture) Write(data []byte) (int, error) {
	if c.err == nil {
		_, c.err = c.file.Write(data)
		c.size += int64(len(data))
	}
	return len(data), nil
}

// view returns the output without copying it. Nothing may use the bytes after
// release, but they outlast the file.
func (c *capture) view() (data []byte, release func(), err error) {
	if c.size == 0 {
		return nil, func() {}, nil
	}
	data, err = unix.Mmap(int(c.file.Fd()), 0, int(c.size), unix.PROT_READ, unix.MAP_SHARED|unix.MAP_POPULATE)
	if err != nil {
		return nil, nil, fmt.Errorf("read the output: %w", err)
	}
	return data, func() { _ = unix.Munmap(data) }, nil
}
