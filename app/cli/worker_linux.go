package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"flavium/queue/remote"
	"flavium/runner"
)

// brokerFlags are shared by the server and its workers.
type brokerFlags struct {
	NATS   string `name:"nats" placeholder:"URL" help:"The NATS broker between the server and its workers, such as tls://USER:PASSWORD@HOST:4222."`
	NATSCA string `name:"nats-ca" placeholder:"FILE" help:"The certificate that signed the broker's (default: the system's)."`
}

func (f brokerFlags) broker() remote.Broker { return remote.Broker{URL: f.NATS, CA: f.NATSCA} }

type workerCommand struct {
	brokerFlags
	Name  string `placeholder:"NAME" help:"The worker's name (default: the user in --nats, or else the host's name)."`
	Cache string `env:"FLAVIUM_CACHE,FLAVIUM_DATA" placeholder:"DIR" help:"Where contests' files are kept while the worker runs (default: ~/.cache/flavium)."`
	sandboxFlags
}

func (c workerCommand) Run(ctx context.Context, console Console) (err error) {
	if c.NATS == "" {
		return errors.New("a worker needs the server's broker; give --nats URL or set FLAVIUM_NATS")
	}
	name, err := c.name()
	if err != nil {
		return err
	}
	cache, err := c.claimCache(name)
	if err != nil {
		return err
	}
	defer cache.Close()
	box, err := c.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	worker, err := remote.Join(c.broker(), remote.WorkerOptions{
		Name: name, Machine: box.Machine(), Cache: filepath.Join(cache.Name(), "kits"), Evaluate: runner.New(box).Evaluate,
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(console.Out, "The worker %s (%s) takes jobs from %s. Confinement is %s.\nThe server's page /admin/workers shows its state.\n",
		name, box.Machine(), c.broker().Address(), box.Confinement().Summary())
	return worker.Run(ctx)
}

func (c workerCommand) name() (name string, err error) {
	if name = c.Name; name == "" {
		name = c.broker().User()
	}
	if name == "" {
		host, _ := os.Hostname() // an empty name is refused below
		name, _, _ = strings.Cut(host, ".")
	}
	return name, remote.CheckName(name)
}

// claimCache returns a private directory that is this worker's until it is closed.
func (c workerCommand) claimCache(name string) (*os.File, error) {
	base := c.Cache
	if base == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; name a directory for contests' files with --cache", err)
		}
		base = filepath.Join(home, "flavium")
	}
	path, err := filepath.Abs(filepath.Join(base, "worker-"+name))
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	var dir *os.File
	if err == nil {
		dir, err = os.Open(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; name another directory for contests' files with --cache", err)
	}
	if syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return nil, errors.Join(fmt.Errorf("a worker named %s already runs on this machine; stop it, or choose another name with --name", name), dir.Close())
	}
	return dir, nil
}
