// Flavium is an arena for programming contests.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"flavium/app/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
