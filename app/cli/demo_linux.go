package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"

	"flavium/app"
	"flavium/app/api"
	"flavium/app/demo"
	"flavium/examples"
)

type demoCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to listen on (default: ${default})."`
	sandboxFlags
}

func (c demoCommand) Run(ctx context.Context, console Console) (err error) {
	hangups := catchHangups()
	defer signal.Stop(hangups)
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; give --listen a host and a port, such as 127.0.0.1:8080", err)
	}
	// On loopback only this machine's own users can upload, so any confinement will do.
	local := address.IP.IsLoopback()
	c.Unconfined = c.Unconfined || local
	box, err := c.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()

	var chosen []examples.Example
	for _, example := range examples.All() {
		if missing := example.Missing(); missing != "" {
			fmt.Fprintf(console.Out, "The example %q is left out. It needs %s.\n", example.ID, missing)
		} else {
			chosen = append(chosen, example)
		}
	}
	dir, err := os.MkdirTemp("", "flavium-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file, err := demo.Write(filepath.Join(dir, "contests"), chosen)
	if err != nil {
		return err
	}
	server, err := app.Open(ctx, app.Options{
		Config: file, Data: filepath.Join(dir, "data"), Listen: c.Listen, Site: api.Site{LocalOnly: local},
		Sandbox: box, AdminToken: os.Getenv("FLAVIUM_ADMIN_TOKEN"), Reloads: hangups,
	})
	if err != nil {
		return unlessStopped(ctx, err)
	}
	var crowd sync.WaitGroup
	defer crowd.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	crowd.Go(func() { demo.Crowd(ctx, server.Arena, chosen) })
	return runServer(ctx, console, server, box)
}
