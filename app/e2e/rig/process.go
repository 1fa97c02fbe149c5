package rig

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"

	"flavium/app/cli"
)

// ProgramName is the name under which a test's own binary acts as the program, which spares linking another.
const ProgramName = "flavium-under-test"

func init() {
	if os.Args[0] == ProgramName {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		os.Exit(cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
	}
}

// Command returns the program with the given arguments, as a process of its own.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	Must(t, err)
	command := exec.Command(self, args...)
	command.Args[0], command.Env = ProgramName, append(os.Environ(), "FLAVIUM_ADMIN_TOKEN="+Token)
	return command
}

// Process is a server in a process of its own, which ends with its test.
type Process struct {
	*Client
	Command  *exec.Cmd
	Greeting string // what it printed when it started

	mu   sync.Mutex
	log  strings.Builder
	Wait func() error // waits for its end
}

// ServeCommand returns the command that serves the folder, with whatever confinement this machine has.
func (f *Folder) ServeCommand(args ...string) *exec.Cmd {
	return Command(f.t, append([]string{
		"serve", "--config", f.Config(), "--data", f.Data, "--listen", "127.0.0.1:0", "--unconfined", "--job-cpus=-1",
	}, args...)...)
}

// Serve starts that command.
func (f *Folder) Serve(args ...string) *Process {
	f.t.Helper()
	return Launch(f.t, f.ServeCommand(args...))
}

// Launch starts a serve or demo command, and waits until it listens.
func Launch(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Command: command, Wait: sync.OnceValue(command.Wait)}
	command.Stderr = p
	stdout, err := command.StdoutPipe()
	Must(t, err)
	Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // it may have ended
		_ = p.Wait()
	})
	for lines := bufio.NewReader(stdout); !strings.Contains(p.Greeting, "/admin"); {
		line, err := lines.ReadString('\n')
		if p.Greeting += line; err != nil {
			t.Fatalf("the server did not start (%v): %s%s", p.Wait(), p.Greeting, p.Log())
		}
	}
	go func() { _, _ = io.Copy(p, stdout) }()
	p.Client = NewClient(t, "http://"+Between(p.Greeting, "listening on ", ". "))
	return p
}

// Write takes what the process logs.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(data)
}

// Log returns what the process has printed since its greeting.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// End sends the process a signal and waits for its end.
func (p *Process) End(signal syscall.Signal) error {
	Must(p.t, p.Command.Process.Signal(signal))
	return p.Wait()
}
