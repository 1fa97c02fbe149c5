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
	"sync"
	"testing"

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
	var mu sync.Mutex
	var streams []net.Conn
	server := fasthttp.Server{KeepHijackedConns: true, Handler: func(ctx *fasthttp.RequestCtx) {
		switch string(ctx.Path()) {
		case "/sat/events":
			conn := ctx.Conn()
			ctx.HijackSetNoResponse(true)
			ctx.Hijack(func(net.Conn) {
				mu.Lock()
				defer mu.Unlock()
				streams = append(streams, conn)
				_, _ = conn.Write(content) // the reader counts what arrives
			})
		case "/broadcast":
			mu.Lock()
			defer mu.Unlock()
			for _, conn := range streams {
				_, _ = conn.Write(content)
			}
		default:
			ctx.Response.SetBodyRaw(content)
		}
	}}
	log.Fatal(server.Serve(listener))
}

// static starts a process that answers every request with the same bytes, on the same HTTP library
// and CPUs as a server. It also holds streams, and writes the bytes to each when asked to broadcast.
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
