// Package cli holds the commands, one to a file. Each is a struct of flags with
// a Run method, which may ask for a context.Context and a [Console].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"
	"golang.org/x/term"
)

// Console is where a command prints: results to Out, progress and logs to Err.
type Console struct {
	Out io.Writer
	Err io.Writer
}

// terminalColumns returns a terminal's width, or 0 for what is no terminal.
func terminalColumns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	columns, _, _ := term.GetSize(int(file.Fd())) // 0 on an error
	return max(columns, 0)
}

var (
	// errReported ends a command with exit code 1 when it has already said why.
	errReported = errors.New("reported")
	// errInterrupted does so with the code that shells give to Ctrl-C.
	errInterrupted = errors.New("interrupted")
)

type commandLine struct {
	commands
	Version kong.VersionFlag `help:"Print the version."`
}

func newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(&commandLine{}, append(options,
		kong.Name("flavium"),
		kong.Description("An arena for programming contests."),
		kong.Vars{"version": version()},
		kong.DefaultEnvars("FLAVIUM"),
		kong.PostBuild(func(k *kong.Kong) error { return kong.Visit(k.Model, limitEnvironment) }),
		kong.PostBuild(addExamples),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
	)...)
}

// limitEnvironment keeps a forgotten or empty variable from doing harm. Consent
// must be typed, FLAVIUM_VERSION is a name that install scripts use, and an empty
// FLAVIUM_LISTEN would mean every interface.
func limitEnvironment(node kong.Visitable, next kong.Next) error {
	if flag, ok := node.(*kong.Flag); ok {
		typedOnly := slices.Contains([]string{"version", "unconfined", "force", "yes"}, flag.Name)
		flag.Envs = slices.DeleteFunc(slices.Clone(flag.Envs), func(name string) bool {
			value, set := os.LookupEnv(name)
			return typedOnly || set && value == ""
		})
		flag.Tag.Envs = flag.Envs
	}
	return next(nil)
}

// Run carries out a command line and returns the exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	answered := false // by --help or --version
	parser := newParser(
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(Console{Out: stdout, Err: stderr}),
	)
	if len(args) == 0 || args[0] == "help" {
		args = append(slices.Clone(args[min(len(args), 1):]), "--help")
	}
	command, err := parser.Parse(args)
	if answered {
		return 0
	}
	if err != nil {
		help := "flavium"
		if failure, ok := errors.AsType[*kong.ParseError](err); ok && failure.Context.Selected() != nil {
			help = failure.Context.Selected().FullPath()
		}
		fmt.Fprintf(stderr, "flavium: %v\nRun \"%s --help\" to see how it is used.\n", err, help)
		return 2
	}
	switch err := command.Run(); {
	case err == nil:
		return 0
	case errors.Is(err, errInterrupted):
		return 130
	case !errors.Is(err, errReported):
		fmt.Fprintf(stderr, "flavium: %v\n", err)
	}
	return 1
}
