//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var (
	errHelperGone = errors.New("the sandbox's helper had ended")
	errHelperDied = errors.New("the sandbox's helper died")
)

// patience is how long a helper gets to obey before it is killed.
const patience = 3 * time.Second

// A client is the server's end of one helper.
type client struct {
	cmd  *exec.Cmd
	link *link
	readiness
}

func startHelper(config setup) (*client, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("make a socket: %w", err)
	}
	theirs := os.NewFile(uintptr(pair[1]), "helper")
	link, err := newLink(pair[0])
	if err != nil {
		theirs.Close()
		return nil, err
	}
	c := &client{link: link, cmd: &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{helperName}, Dir: "/",
		// The thread that reads the clock must not queue behind those in system calls.
		// Each arena of the C library would make every reaper dearer to fork.
		Env:   []string{"GOMAXPROCS=4", "MALLOC_ARENA_MAX=1", "GORACE=atexit_sleep_ms=0"},
		Stdin: theirs, Stderr: os.Stderr,
		SysProcAttr: config.Mode.helperAttributes(),
	}}
	err = c.cmd.Start()
	theirs.Close()
	if err != nil {
		link.conn.Close()
		return nil, fmt.Errorf("start the sandbox's helper: %w", err)
	}
	var answer reply
	if err = send(link, config); err == nil {
		answer, err = receive[reply](link)
	}
	if answer.Error != "" {
		err = errors.New(answer.Error)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	c.readiness = answer.Ready
	return c, nil
}

// call makes a request and waits for its reply. When stop ends, so does a running
// step. After errHelperGone the request has had no effect and can be made again.
func (c *client) call(stop context.Context, req request, files ...*os.File) (reply, error) {
	if err := send(c.link, req, files...); err != nil {
		return reply{}, fmt.Errorf("%w: %w", errHelperGone, err)
	}
	var stopped atomic.Bool
	answered, idle := make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(stop, func() {
		defer close(idle)
		stopped.Store(true)
		_ = send(c.link, request{Stop: true}) // a dead helper shows below
		select {
		case <-answered:
		case <-time.After(patience):
			_ = c.cmd.Process.Kill()
		}
	})
	defer func() {
		close(answered)
		if !cancel() {
			<-idle
		}
	}()

	answer, err := receive[reply](c.link)
	if group := answer.Started; group != 0 {
		if answer, err = receive[reply](c.link); err != nil {
			_ = unix.Kill(-group, unix.SIGKILL)
		}
	}
	switch {
	case errors.Is(err, syscall.ECONNRESET) && !stopped.Load(): // it left the request unread
		return reply{}, fmt.Errorf("%w: %w", errHelperGone, err)
	case err != nil:
		return reply{}, fmt.Errorf("%w: %w", errHelperDied, err)
	case answer.Error != "":
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

// close makes the helper clean up and end, and waits for that.
func (c *client) close() {
	c.link.conn.Close()
	timer := time.AfterFunc(patience, func() { _ = c.cmd.Process.Kill() })
	defer timer.Stop()
	_ = c.cmd.Wait() // how it ended changes nothing
}
