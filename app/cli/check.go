//go:build linux

package cli

import (
	"context"

	"flavium/runner/check"
	"flavium/runner/sandbox"
)

type checkCommand struct {
	Config string `default:"config.yaml" placeholder:"FILE" help:"The contests to check."`
}

func (c *checkCommand) Run(ctx context.Context, console Console) error {
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		return err
	}
	defer box.Close()

	printer := newCheckPrinter(console)
	err = check.Run(ctx, box, c.Config, printer)
	printer.eraseBar()
	if err != nil {
		return err
	}
	if printer.conclude(); printer.faults > 0 {
		return errReported
	}
	return nil
}
