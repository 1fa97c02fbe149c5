package bench

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sys/unix"

	"flavium/app/e2e/rig"
)

// noOpRun scores without starting another program.
const noOpRun = "#!/bin/sh\necho score 1\n"

// twoSpawns starts a folder's reset and run scripts with nothing around them.
func twoSpawns(b *testing.B, folder *rig.Folder) func() {
	return func() {
		rig.Must(b, exec.Command(filepath.Join(folder.Dir, "scripts/reset.sh")).Run())
		rig.Must(b, exec.Command(filepath.Join(folder.Dir, "scripts/run.sh")).Run())
	}
}

// syncedWrite appends a page to a file on the data directory's disk, and syncs it.
func syncedWrite(b *testing.B) func() {
	file, err := os.Create(filepath.Join(b.TempDir(), "synced"))
	rig.Must(b, err)
	b.Cleanup(func() { file.Close() })
	return func() {
		_, err := file.Write(make([]byte, 4096))
		rig.Must(b, err)
		rig.Must(b, file.Sync())
	}
}

// staticVariable names the file that this binary serves when it is started as the static server.
const staticVariable = "FLAVIUM_BENCH_STATIC"

func serveStatically(file string) {
	content, err := os.ReadFile(file)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on %s. There is no /admin\n", listener.Addr()) // as rig.Launch expects
	log.Fatal(fasthttp.Serve(listener, func(ctx *fasthttp.RequestCtx) { ctx.Response.SetBodyRaw(content) }))
}

// static starts a process that answers every request with the same bytes, on the same HTTP library and CPUs as a server.
func (s server) static(content string) server {
	file := filepath.Join(s.b.TempDir(), "page")
	rig.Must(s.b, os.WriteFile(file, []byte(content), 0o600))
	self, err := os.Executable()
	rig.Must(s.b, err)
	command := exec.Command(self)
	command.Env = append(os.Environ(), staticVariable+"="+file)

	runtime.LockOSThread() // a child takes after the thread that starts it
	defer runtime.UnlockOSThread()
	var own, servers unix.CPUSet
	rig.Must(s.b, errors.Join(unix.SchedGetaffinity(0, &own), unix.SchedGetaffinity(s.pid(), &servers), unix.SchedSetaffinity(0, &servers)))
	defer func() { rig.Must(s.b, unix.SchedSetaffinity(0, &own)) }()
	return server{rig.Launch(s.b, command), s.b}
}

// bareWrites returns a measure of the CPU time that writing a frame to each of n connections takes.
func bareWrites(b *testing.B, n int) func(frame []byte) time.Duration {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(b, err)
	defer listener.Close()
	var conns []net.Conn
	readers := newAudience(b)
	for range n {
		far, err := net.Dial("tcp", listener.Addr().String())
		rig.Must(b, err)
		near, err := listener.Accept()
		rig.Must(b, err)
		b.Cleanup(func() { near.Close() })
		conns = append(conns, near)
		readers.read(far, boardMark)
	}
	return func(frame []byte) time.Duration {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var before, after unix.Timespec
		rig.Must(b, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before))
		for _, conn := range conns {
			if _, err := conn.Write(frame); err != nil {
				b.Fatal(err)
			}
		}
		rig.Must(b, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after))
		readers.await(n)
		return time.Duration(after.Nano() - before.Nano())
	}
}
