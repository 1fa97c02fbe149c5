package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/export"
	"flavium/app/store"
	"flavium/app/view"
)

type receiptsCommand struct {
	Paths      []string `arg:"" name:"path" sep:"none" help:"A ZIP, a folder or a file that students have handed in."`
	Contest    string   `placeholder:"ID" help:"The contest that the receipts must be for, if there are several."`
	Semicolons bool     `help:"Write semicolons and decimal commas, for a spreadsheet that expects those."`
	serverFlags
}

func (c receiptsCommand) Run(ctx context.Context, console Console) error {
	return c.use(ctx, func(db *store.Store) error {
		target, err := c.contest(ctx)
		if err != nil {
			return err
		}
		var finder export.ReceiptFinder
		for _, path := range c.Paths {
			if err := finder.AddPath(path); err != nil {
				return err
			}
		}
		handIns, err := finder.HandIns()
		if err != nil {
			return err
		}
		if err := arena.ConsoleCheckReceipts(db, target, handIns); err != nil {
			return err
		}
		dialect := export.Commas
		if c.Semicolons {
			dialect = export.Semicolons
		}
		if err := export.Check(console.Out, handIns, dialect); err != nil {
			return err
		}
		fmt.Fprintln(console.Err, tally(handIns))
		return nil
	})
}

func (c receiptsCommand) contest(ctx context.Context) (*contest.Contest, error) {
	loaded, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, candidate := range loaded.Contests {
		if candidate.ID == c.Contest || c.Contest == "" && len(loaded.Contests) == 1 {
			return candidate, nil
		}
		ids = append(ids, candidate.ID)
	}
	return nil, fmt.Errorf("say with --contest which contest the receipts must be for; %s has %s", loaded.File, strings.Join(ids, ", "))
}

func tally(handIns []view.HandIn) string {
	counts := map[view.ReceiptStatus]int{}
	for _, h := range handIns {
		counts[h.Status]++
	}
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", status, counts[status]))
	}
	return strings.Join(parts, ", ")
}
