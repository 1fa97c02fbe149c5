// Package cli holds the commands, one to a file. Each is a struct of flags with
// a Run method, which may ask for a context.Context and a [Console].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/alecthomas/kong"
)

// Console is where a command prints: results to Out, progress and logs to Err.
type Console struct {
	Out io.Writer
	Err io.Writer
}

// errReported ends a command with exit code 1 when it has already said why.
var errReported = errors.New("reported")

// Run carries out a command line and returns the exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	parser := kong.Must(&commands{},
		kong.Name("flavium"),
		kong.Description("An arena for programming contests."),
		kong.DefaultEnvars("FLAVIUM"),
		kong.Writers(stdout, stderr),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(Console{Out: stdout, Err: stderr}),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(stderr, "flavium: %v\nRun \"flavium --help\" to see the commands and their flags.\n", err)
		return 2
	}
	if err := command.Run(); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintf(stderr, "flavium: %v\n", err)
		}
		return 1
	}
	return 0
}
