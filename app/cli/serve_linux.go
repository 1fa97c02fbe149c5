package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"flavium/app"
	"flavium/app/api"
	"flavium/app/config"
	"flavium/runner/sandbox"
)

// dataFlag is shared by the commands that use a data directory.
type dataFlag struct {
	Data string `default:"flavium-data" placeholder:"DIR" help:"The data directory (default: ${default})."`
}

// sandboxFlags are shared by the commands that run students' code.
type sandboxFlags struct {
	Unconfined bool `help:"Start although confinement is not whole. Only for code that you trust."`
	cpusFlag
}

type cpusFlag struct {
	JobCPUs int `name:"job-cpus" env:"FLAVIUM_JOB_CPUS" placeholder:"N" help:"How many CPUs timed runs get to themselves (default: all but one; -1 reserves none)."`
}

// open returns a sandbox that is fit for strangers' code, unless staff have said that it need not be.
func (f sandboxFlags) open() (*sandbox.Sandbox, error) {
	box, err := sandbox.Open(sandbox.Options{CPUs: f.JobCPUs})
	if err != nil || box.Confinement().Whole() || f.Unconfined {
		return box, err
	}
	var refusal strings.Builder
	refusal.WriteString("confinement is not whole on this machine, so students' code would not be safe to run.\n")
	for _, finding := range box.Confinement().Findings {
		if !finding.Holds {
			fmt.Fprintf(&refusal, "  %s: %s\n    To mend it: %s\n", finding.Name, finding.Detail, finding.Remedy)
		}
	}
	refusal.WriteString(`"flavium doctor" tests it again. To run code that you trust anyway, add --unconfined.`)
	return nil, errors.Join(errors.New(refusal.String()), box.Close())
}

type serveCommand struct {
	Config string `default:"config.yaml" placeholder:"FILE" help:"The contests' configuration (default: ${default})."`
	dataFlag
	Listen       string   `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to listen on (default: ${default})."`
	BaseURL      string   `name:"base-url" placeholder:"URL" help:"The address at which visitors reach the arena through a proxy, such as https://example.edu/arena/."`
	TrustedProxy []string `placeholder:"CIDR" help:"A proxy whose X-Forwarded-For and X-Forwarded-Proto are believed. May be repeated."`
	LogBudget    string   `default:"4GiB" placeholder:"SIZE" help:"How much all stored logs may take, if the disk has as much again (default: ${default})."`
	brokerFlags
	WorkerDeadline time.Duration `default:"10s" placeholder:"TIME" help:"How long a worker may be silent before it loses its job (default: ${default})."`
	sandboxFlags
}

func (c serveCommand) Run(ctx context.Context, console Console) (err error) {
	hangups := catchHangups()
	defer signal.Stop(hangups)
	site, err := c.site()
	if err != nil {
		return err
	}
	if c.WorkerDeadline < time.Second {
		return fmt.Errorf("--worker-deadline %s would take jobs from healthy workers; give 1s or more", c.WorkerDeadline)
	}
	logBudget, err := config.ParseSize(c.LogBudget)
	if err != nil {
		return fmt.Errorf("--log-budget %q %w", c.LogBudget, err)
	}
	box, err := c.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	server, err := app.Open(ctx, app.Options{
		Config: c.Config, Data: c.Data, Listen: c.Listen, Site: site, Sandbox: box, AdminToken: os.Getenv("FLAVIUM_ADMIN_TOKEN"),
		Broker: c.broker(), WorkerDeadline: c.WorkerDeadline, Reloads: hangups, LogBudget: logBudget,
	})
	if err != nil {
		return unlessStopped(ctx, err)
	}
	return runServer(ctx, console, server, box)
}

func (c serveCommand) site() (site api.Site, err error) {
	if c.BaseURL != "" {
		site.BaseURL, err = url.Parse(strings.TrimRight(c.BaseURL, "/"))
		if u := site.BaseURL; err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery+u.Fragment != "" || u.Path != u.EscapedPath() {
			return site, fmt.Errorf("--base-url %q is not a plain web address; write one such as https://example.edu/arena/", c.BaseURL)
		}
	}
	for _, proxy := range c.TrustedProxy {
		prefix, err := netip.ParsePrefix(proxy)
		if address, notOne := netip.ParseAddr(proxy); notOne == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return site, fmt.Errorf("--trusted-proxy %q is not an address or a range; write one such as 127.0.0.1 or 10.0.0.0/8", proxy)
		}
		site.TrustedProxies = append(site.TrustedProxies, prefix)
	}
	return site, nil
}

// catchHangups comes first in a command, since SIGHUP ends a process that does not catch it.
func catchHangups() chan os.Signal {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	return hangups
}

// unlessStopped drops the error of a start that was broken off, so that a service manager sees a clean stop.
func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// softMemoryLimit makes the collector hurry, where it would let garbage double what a crowd holds.
const softMemoryLimit = 320 << 20

// runServer says where the arena is, and serves it until the context ends.
func runServer(ctx context.Context, console Console, server *app.Server, box *sandbox.Sandbox) error {
	var greeting strings.Builder
	fmt.Fprintf(&greeting, "Flavium is listening on %s. Confinement is %s.\n\n", server.Address(), box.Confinement().Summary())
	for _, contest := range server.Arena.Contests() {
		fmt.Fprintf(&greeting, "  %s\n    %s/%s/\n", contest.Title, server.URL, contest.ID)
	}
	code, err := server.Arena.FirstLink()
	if err != nil {
		slog.Error("no sign-in link could be made", "error", err)
	}
	if code == "" {
		fmt.Fprintf(&greeting, "  Staff\n    %s/admin\n", server.URL)
	} else {
		fmt.Fprintf(&greeting, "  Staff (this link signs in once)\n    %s/admin/sign-in?code=%s\n", server.URL, code)
	}
	fmt.Fprintln(console.Out, greeting.String())
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	return server.Run(ctx)
}
