package remote_test

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
	"flavium/queue/remote"
)

// TestTheShippedConfiguration runs on the newest broker, and on the system's, which in Debian 12 is the oldest that the manual names.
func TestTheShippedConfiguration(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T, string) string{"module": startConfigured, "system": startInstalled} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need.Program(t, "openssl")
			dir := t.TempDir()
			setUp(t, dir, "ada")
			before := readFile(t, dir, "ada.env") + readFile(t, dir, "broker.pem")
			setUp(t, dir, "ada", "bob")
			rig.Equal(t, "a worker's files after adding another", readFile(t, dir, "ada.env")+readFile(t, dir, "broker.pem"), before)
			as := usersOf(t, dir, start(t, dir))
			workOn(t, as)
			checkPermissions(t, as)
			checkRefusals(t, as("ada"))
		})
	}
}

// usersOf returns how each user that setup.sh wrote into a directory reaches the broker at an address.
func usersOf(t *testing.T, dir, address string) func(user string) remote.Broker {
	return func(user string) remote.Broker {
		u := rig.Between(readFile(t, dir, user+".env"), "FLAVIUM_NATS=", "\n")
		return remote.Broker{URL: strings.Replace(u, "127.0.0.1:4222", address, 1), CA: filepath.Join(dir, "broker.pem")}
	}
}

func startShipped(t *testing.T, workers ...string) func(user string) remote.Broker {
	need.Program(t, "openssl")
	dir := t.TempDir()
	setUp(t, dir, workers...)
	return usersOf(t, dir, startConfigured(t, dir))
}

func readFile(t *testing.T, dir, name string) string {
	content, err := os.ReadFile(filepath.Join(dir, name))
	rig.Must(t, err)
	return string(content)
}

func setUp(t *testing.T, dir string, workers ...string) {
	if output, err := exec.Command("../../examples/deploy/nats/setup.sh", append([]string{dir, "127.0.0.1"}, workers...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// startConfigured makes the paths absolute, since this broker shares the test's working directory.
func startConfigured(t *testing.T, dir string) (address string) {
	path := filepath.Join(dir, "nats-server.conf")
	text := strings.NewReplacer(`"broker.`, `"`+dir+`/broker.`, `"."`, `"`+dir+`"`).Replace(readFile(t, dir, "nats-server.conf"))
	rig.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return startBroker(t, func(o *server.Options) {
		o.StoreDir = ""
		rig.Must(t, o.ProcessConfigFile(path))
		o.Host, o.Port = "127.0.0.1", server.RANDOM_PORT
	}).server.Addr().String()
}

func startInstalled(t *testing.T, dir string) (address string) {
	command := exec.Command(need.Program(t, "nats-server"), "-c", "nats-server.conf", "--addr", "127.0.0.1", "--port", "-1")
	p := &process{t: t, Cmd: command, wait: command.Wait}
	p.Dir, p.Stderr = dir, p
	p.start()
	rig.Eventually(t, "the broker is ready", func() bool { return strings.Contains(p.printed(), "Server is ready") })
	t.Log("nats-server", strings.TrimSpace(rig.Between(p.printed(), "Version:", "\n")))
	return rig.Between(p.printed(), "client connections on ", "\n")
}

// workOn takes a large job through a stop, a lost worker and a lease that has to be renewed.
func workOn(t *testing.T, as func(string) remote.Broker) {
	folder := rig.NewFolder(t, rig.Shell("c", "limits: {upload: 8MiB}", "workFolder: work")).Write("work/data", strings.Repeat("x", 12<<20))
	a := serve(t, folder, as("server"), short)
	start := func(name string) *process {
		return workerCommand(t, "--nats", as(name).URL, "--nats-ca", as(name).CA).start()
	}
	ada := start("ada")
	stopped := awaitOutput(a.Client, a.Submit("c", gated(9)), "begun")
	a.Act(a.StaffPath(stopped) + "/cancel")
	large := awaitOutput(a.Client, a.Submit("c", "echo begun\n"+rig.Gate("go")+"echo score $(wc -c <data); exit\n"+strings.Repeat("#\n", 1<<20)), "begun")
	bob := start("bob")
	other := awaitOutput(a.Client, a.Submit("c", gated(1)), "begun")

	ada.signal(syscall.SIGKILL)
	awaitState(t, a.Client, "ada", "gone")
	a.OpenGate("go")
	rig.Equal(t, "the other job", a.Await(other).Score, 1)
	rig.Equal(t, "the lost job", a.Await(large).Score, 12<<20)
	rig.Lacks(t, ada.printed()+bob.printed(), "Violation", "violation")
}

func checkPermissions(t *testing.T, as func(string) remote.Broker) {
	publish := func(subject string) func(*nats.Conn) error {
		return func(c *nats.Conn) error { return c.Publish(subject, nil) }
	}
	subscribe := func(subject string) func(*nats.Conn) error {
		return func(c *nats.Conn) error { _, err := c.SubscribeSync(subject); return err }
	}
	for _, test := range []struct {
		user, what string
		try        func(*nats.Conn) error
		allowed    bool
	}{
		{"ada", "report as itself", publish("flavium.report.ada"), true},
		{"ada", "report as another", publish("flavium.report.bob"), false},
		{"ada", "read another's output", subscribe("flavium.report.bob"), false},
		{"ada", "read another's inbox", subscribe("flavium.inbox.bob.>"), false},
		{"ada", "read another's upload", publish("$JS.API.CONSUMER.CREATE.OBJ_flavium-job-bob.x"), false},
		{"ada", "fetch another's upload", publish("$JS.API.DIRECT.GET.OBJ_flavium-job-bob.$O.flavium-job-bob.job.0"), false},
		{"ada", "take another's order", publish("$JS.API.CONSUMER.MSG.NEXT.flavium-orders.bob"), false},
		{"ada", "stop another", publish("flavium.stop.bob"), false},
		{"ada", "give an order", publish("flavium.order.bob"), false},
		{"ada", "change a kit", publish("$O.flavium-kits.x.0"), false},
		{"ada", "delete a stream", publish("$JS.API.STREAM.DELETE.flavium-orders"), false},
		{"server", "report a result", publish("flavium.report.ada"), false},
	} {
		broker := as(test.user)
		conn, err := nats.Connect(broker.URL, nats.RootCAs(broker.CA), nats.Timeout(rig.Patience), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
		rig.Must(t, err)
		rig.Must(t, errors.Join(test.try(conn), conn.FlushTimeout(rig.Patience)))
		rig.Equal(t, fmt.Sprintf("%s may %s", test.user, test.what), !errors.Is(conn.LastError(), nats.ErrPermissionViolation), test.allowed)
		conn.Close()
	}
}

func checkRefusals(t *testing.T, good remote.Broker) {
	parsed, err := url.Parse(good.URL)
	rig.Must(t, err)
	password, _ := parsed.User.Password()
	_, port, _ := net.SplitHostPort(parsed.Host)
	for want, args := range map[string][]string{
		"check the user and password":    {"--nats", strings.Replace(good.URL, password, password+"0", 1), "--nats-ca", good.CA},
		"with --nats-ca":                 {"--nats", good.URL},
		"no such file":                   {"--nats", good.URL, "--nats-ca", good.CA + ".missing"},
		"is not a broker's address":      {"--nats", "https://ada:" + password + "@127.0.0.1:" + port},
		"a worker needs the server's":    {},
		`a worker cannot be named "a.b"`: {"--nats", good.URL, "--name", "a.b"},
	} {
		worker := workerCommand(t, args...).start()
		if worker.wait() == nil {
			t.Errorf("%q: the worker did not fail", want)
		}
		rig.Contains(t, worker.printed(), want)
		rig.Lacks(t, worker.printed(), password)
	}
}
