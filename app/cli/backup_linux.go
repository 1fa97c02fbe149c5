package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"flavium/app/config"
	"flavium/app/store"
)

// serverFlags name a server's files, for the commands that work beside it.
type serverFlags struct {
	Config string `placeholder:"FILE" help:"The server's configuration (default: the one that it was last started with)."`
	dataFlag
}

// load reads the configuration, and adds nothing to the data directory: files that root left there would stop the server.
func (f serverFlags) load(ctx context.Context) (*config.Config, error) {
	return config.Load(ctx, cmp.Or(f.Config, store.NotedConfig(f.Data), "config.yaml"), config.Options{DataDir: f.Data, ReadOnly: true})
}

type backupCommand struct {
	File string `arg:"" help:"The new file to write."`
	serverFlags
}

func (c backupCommand) Run(ctx context.Context, console Console) error {
	if _, err := os.Stat(filepath.Join(c.Data, store.FileName)); err != nil {
		return fmt.Errorf("%w; name the server's data directory with --data", err)
	}
	if err := c.checkPlace(ctx); err != nil {
		return err
	}
	if err := store.Backup(ctx, c.Data, c.File); err != nil {
		return err
	}
	fmt.Fprintf(console.Out, "The backup is in %s. It holds the students' secret links and the key that signs receipts, so keep it private.\n", c.File)
	return nil
}

// checkPlace refuses a place that a step can see.
func (c backupCommand) checkPlace(ctx context.Context) error {
	folder, _ := os.Stat(filepath.Dir(c.File)) // if it is missing, the backup says so
	if data, err := os.Stat(c.Data); err == nil && os.SameFile(folder, data) {
		return nil
	}
	loaded, err := c.load(ctx)
	if err != nil {
		return fmt.Errorf("%w\nThe configuration says where jobs could read a backup. Name it with --config, or write the backup into %s", err, c.Data)
	}
	return loaded.CheckBackupPath(c.File)
}

type restoreCommand struct {
	File string `arg:"" help:"The backup."`
	dataFlag
}

func (c restoreCommand) Run(ctx context.Context, console Console) error {
	replaced, err := store.Restore(ctx, c.Data, c.File, time.Now())
	if replaced != "" {
		fmt.Fprintf(console.Out, "The data that was there is now in %s, which can be restored in turn.\n"+
			"No date erases anything in that folder, so delete it once all is well.\n", replaced)
	}
	if err == nil {
		fmt.Fprintf(console.Out, "%s is restored to %s. Start the server again.\n", c.File, c.Data)
	}
	return err
}
