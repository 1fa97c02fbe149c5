package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"flavium/app/arena"
	"flavium/app/store"
)

type staffCommand struct {
	Add    staffAdd    `cmd:"" help:"Make a token and print it, once."`
	List   staffList   `cmd:"" help:"List the tokens' names."`
	Remove staffRemove `cmd:"" help:"Delete a token, and sign out whoever uses it."`
}

// use opens the database of a data directory that exists, beside its server if that runs.
func (f dataFlag) use(ctx context.Context, do func(*store.Store) error) error {
	if _, err := os.Stat(filepath.Join(f.Data, store.FileName)); err != nil {
		return fmt.Errorf("%w; name the server's data directory with --data", err)
	}
	return f.create(ctx, do)
}

// create is use for a data directory that may be new.
func (f dataFlag) create(ctx context.Context, do func(*store.Store) error) error {
	s, err := store.Open(ctx, f.Data)
	if err != nil {
		return err
	}
	return errors.Join(do(s), s.Close())
}

type staffAdd struct {
	Name string `arg:"" help:"Who holds it, for the audit log."`
	dataFlag
}

func (c staffAdd) Run(ctx context.Context, console Console) error {
	return c.create(ctx, func(s *store.Store) error {
		token, err := arena.ConsoleRoster(s).Add(c.Name)
		if err == nil {
			fmt.Fprintf(console.Err, "The token of %s, for the server that uses %s. It cannot be shown again.\n", c.Name, c.Data)
			fmt.Fprintln(console.Out, token)
		}
		return err
	})
}

type staffList struct{ dataFlag }

func (c staffList) Run(ctx context.Context, console Console) error {
	return c.use(ctx, func(s *store.Store) error {
		members, err := arena.ConsoleRoster(s).List()
		for _, member := range members {
			fmt.Fprintf(console.Out, "%s\t%s\n", member.Name, member.Added.Format(time.DateOnly))
		}
		return err
	})
}

type staffRemove struct {
	Name string `arg:"" help:"The token's name."`
	dataFlag
}

func (c staffRemove) Run(ctx context.Context) error {
	return c.use(ctx, func(s *store.Store) error { return arena.ConsoleRoster(s).Remove(c.Name) })
}
