package rig

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"flavium/app/contest"
	"flavium/app/e2e/need"
)

// OnSmallDisk gives the data directory a file system of its own, or skips the test.
func (f *Folder) OnSmallDisk(size contest.Bytes) *Folder {
	f.t.Helper()
	Must(f.t, os.Mkdir(f.Data, 0o700))
	if syscall.Mount("tmpfs", f.Data, "tmpfs", 0, fmt.Sprintf("size=%d,mode=0700", size)) != nil {
		need.Missing(f.t, "the right to mount a small tmpfs")
	}
	f.t.Cleanup(func() { Must(f.t, syscall.Unmount(f.Data, syscall.MNT_DETACH)) })
	return f
}

// FillDisk takes every free byte of a small disk, as another program might, and returns what gives it back.
func (f *Folder) FillDisk() (free func()) {
	f.t.Helper()
	file, err := os.CreateTemp(f.Data, "ballast")
	Must(f.t, err)
	defer file.Close()
	for block := make([]byte, contest.MiB); err == nil; {
		_, err = file.Write(block)
	}
	return func() { Must(f.t, os.Remove(file.Name())) }
}

// DatabaseSize returns the room that the database and its log take on the disk.
func (f *Folder) DatabaseSize() (total contest.Bytes) {
	files, _ := filepath.Glob(filepath.Join(f.Data, "flavium.db*")) // the pattern is sound
	for _, path := range files {
		var stat syscall.Stat_t
		if syscall.Stat(path, &stat) == nil {
			total += contest.Bytes(stat.Blocks) * 512
		}
	}
	return total
}

// PeakMemory returns the most memory that the server's process has held.
func (p *Process) PeakMemory() contest.Bytes {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Command.Process.Pid))
	Must(p.t, err)
	kib, err := strconv.Atoi(strings.TrimSpace(Between(string(status), "VmHWM:", "kB")))
	Must(p.t, err)
	return contest.Bytes(kib) * contest.KiB
}

// Begin sends the start of a request on a connection of its own, which ends with the test, and reads nothing.
// The head is the request's first line and any headers, each ended by "\r\n".
func (c *Client) Begin(head, body string) net.Conn {
	c.t.Helper()
	host := strings.TrimPrefix(c.URL, "http://")
	conn, err := net.Dial("tcp", host)
	Must(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "%sHost: %s\r\n\r\n%s", head, host, body)
	Must(c.t, err)
	return conn
}

// BeginUpload is Begin for all of an upload but its last byte, which is a line feed.
func (c *Client) BeginUpload(contestID, source string) net.Conn {
	c.t.Helper()
	body, contentType := Multipart(source)
	return c.Begin(fmt.Sprintf("POST /api/v1/contests/%s/submissions HTTP/1.1\r\nContent-Type: %s\r\nContent-Length: %d\r\n",
		contestID, contentType, len(body)), body[:len(body)-1])
}

// Padded returns an upload of a size that scores 1.
func Padded(size contest.Bytes) string {
	start := Score(1) + "exit\n"
	return start + strings.Repeat("#", int(size)-len(start))
}

// Chatty is an upload of a few bytes that fills both streams of its log.
const Chatty = "seq 200000; seq 200000 >&2; echo score 1\n"
