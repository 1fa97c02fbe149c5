package remote_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"flavium/app"
	"flavium/app/e2e/rig"
	"flavium/queue/remote"
	"flavium/runner"
	"flavium/runner/sandbox"
)

const (
	// short is the deadline of tests that wait for it to pass.
	short = 5 * time.Second
	// long is that of the others, which no load on the machine should reach.
	long = time.Minute
)

// broker is a nats-server in the test's process.
type broker struct {
	t       testing.TB
	options *server.Options
	server  *server.Server
	URL     string
}

func startBroker(t testing.TB, adjust ...func(*server.Options)) *broker {
	b := &broker{t: t, options: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true,
	}}
	for _, change := range adjust {
		change(b.options)
	}
	b.start()
	t.Cleanup(b.stop)
	return b
}

func (b *broker) start() {
	var err error
	b.server, err = server.NewServer(b.options.Clone())
	rig.Must(b.t, err)
	if b.server.Start(); !b.server.ReadyForConnections(rig.Patience) {
		b.t.Fatal("the broker did not start")
	}
	b.options.Port, b.URL = b.server.Addr().(*net.TCPAddr).Port, b.server.ClientURL()
}

func (b *broker) stop() {
	b.server.Shutdown()
	b.server.WaitForShutdown()
}

// serve starts a server that leaves all jobs to its workers.
func serve(t testing.TB, folder *rig.Folder, broker remote.Broker, deadline time.Duration) *rig.Arena {
	a := serveAndWork(folder, broker, deadline)
	awaitCrew(t, a.Client, "the server is at work", func(c crew) bool { return len(c.Workers) > 0 && c.Workers[0].Name == "server" })
	a.Act("/workers/server/drain")
	return a
}

func serveAndWork(folder *rig.Folder, broker remote.Broker, deadline time.Duration) *rig.Arena {
	return folder.Start(func(o *app.Options) { o.Broker, o.WorkerDeadline = broker, deadline })
}

func (b *broker) serve(deadline time.Duration, contests ...string) *rig.Arena {
	return serve(b.t, rig.NewFolder(b.t, contests...), remote.Broker{URL: b.URL}, deadline)
}

// process is "flavium worker".
type process struct {
	*exec.Cmd
	t     testing.TB
	cache string
	wait  func() error

	mu  sync.Mutex
	log strings.Builder
}

func workerCommand(t testing.TB, args ...string) *process {
	p := &process{t: t, cache: t.TempDir()}
	p.Cmd = rig.Command(t, append([]string{"worker", "--unconfined", "--job-cpus=-1", "--cache", p.cache}, args...)...)
	p.Stdout, p.Stderr, p.wait = p, p, sync.OnceValue(p.Wait)
	return p
}

func (p *process) start() *process {
	rig.Must(p.t, p.Start())
	p.t.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGCONT) // it may have ended
		_ = p.Process.Signal(syscall.SIGTERM)
		if _ = p.wait(); p.t.Failed() {
			p.t.Logf("%v printed:\n%s", p.Args, p.printed())
		}
	})
	return p
}

func startWorker(t testing.TB, url, name string) *process {
	return workerCommand(t, "--nats", url, "--name", name).start()
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(data)
}

func (p *process) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

func (p *process) signal(signal syscall.Signal) { rig.Must(p.t, p.Process.Signal(signal)) }

// embed runs a worker in the test's process, so that the test can say what it is.
func embed(t testing.TB, url, name string, adjust func(*remote.WorkerOptions)) (stop func()) {
	box, err := sandbox.Open(sandbox.Options{CPUs: -1})
	rig.Must(t, err)
	options := remote.WorkerOptions{Name: name, Machine: box.Machine(), Cache: t.TempDir(), Evaluate: runner.New(box).Evaluate}
	adjust(&options)
	worker, err := remote.Join(remote.Broker{URL: url}, options)
	rig.Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- worker.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		rig.Must(t, <-ended)
		rig.Must(t, box.Close())
	})
	t.Cleanup(stop)
	return stop
}

type crew struct {
	Broker struct {
		Fault   string
		Ignored []string
	}
	Workers []member
	Stalls  []struct {
		Contest string
		FinalOn string `json:"final_on"`
	}
}

type member struct {
	Name, Machine, State, Trouble string
	Done                          int
	Contests                      []struct {
		Fit, Fault  string
		TimeMS      float64 `json:"time_ms"`
		ReferenceMS float64 `json:"reference_ms"`
	}
}

func readCrew(c *rig.Client) crew {
	return rig.Decode[crew](c.Staff(http.MethodGet, "/workers", "").Is(http.StatusOK))
}

func awaitCrew(t testing.TB, c *rig.Client, what string, holds func(crew) bool) (now crew) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the workers are %+v", now)
		}
	}()
	rig.Eventually(t, what, func() bool {
		now = readCrew(c)
		return holds(now)
	})
	return now
}

func (c crew) member(name string) member {
	if i := slices.IndexFunc(c.Workers, func(m member) bool { return m.Name == name }); i >= 0 {
		return c.Workers[i]
	}
	return member{}
}

// awaitFit waits until a worker is idle and stands with the contests as given.
func awaitFit(t testing.TB, c *rig.Client, name string, fits ...string) member {
	t.Helper()
	return awaitCrew(t, c, name+" is "+strings.Join(fits, ", "), func(c crew) bool {
		m := c.member(name)
		for i, contest := range m.Contests {
			if contest.Fit != fits[i] {
				return false
			}
		}
		return m.State == "idle"
	}).member(name)
}

func awaitState(t testing.TB, c *rig.Client, name, state string) member {
	t.Helper()
	return awaitCrew(t, c, name+" is "+state, func(c crew) bool { return c.member(name).State == state }).member(name)
}

func awaitOutput(c *rig.Client, s rig.Submission, text string) rig.Submission {
	return c.AwaitThat(s, func(s rig.Submission) bool { return strings.Contains(s.Stdout, text) })
}

func workerOf(c *rig.Client, s rig.Submission) string {
	return rig.Decode[struct{ Worker string }](c.Staff(http.MethodGet, c.StaffPath(s), "").Is(http.StatusOK)).Worker
}

func counted(c *rig.Client) int {
	return rig.Decode[struct{ Workers int }](c.Staff(http.MethodGet, "/dashboard", "").Is(http.StatusOK)).Workers
}

// cable carries connections to a broker until it is cut.
func cable(t testing.TB, b *broker) (url string, cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	whole, cut := context.WithCancel(t.Context())
	target := b.server.Addr().String()
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := new(net.Dialer).DialContext(whole, "tcp", target)
			if err != nil {
				near.Close()
				continue
			}
			context.AfterFunc(whole, func() { near.Close(); far.Close() })
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
	}()
	return "nats://" + listener.Addr().String(), cut
}
