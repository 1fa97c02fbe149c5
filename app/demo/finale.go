package demo

import (
	"context"
	"slices"
	"time"

	"github.com/goccy/go-yaml"

	"flavium/app/arena"
	"flavium/app/source"
	"flavium/app/view"
	"flavium/examples"
)

const (
	// FinaleID names the contest that is played until it is ready for its reveal.
	FinaleID = "finale"
	// finaleExample is the example that it is a copy of.
	finaleExample = "tour"
	finalists     = 7
)

func finaleOf(chosen []examples.Example) (examples.Example, bool) {
	if i := slices.IndexFunc(chosen, func(e examples.Example) bool { return e.ID == finaleExample }); i >= 0 {
		return chosen[i], true
	}
	return examples.Example{}, false
}

// withFinal turns the example's settings into those of the finale.
func withFinal(settings yaml.MapSlice) yaml.MapSlice {
	own := yaml.MapSlice{
		{Key: "id", Value: FinaleID},
		{Key: "title", Value: "The Shortest Tour: Finale"},
		{Key: "finalInstances", Value: "final"},
		{Key: "keepUploadsUntil", Value: time.Now().AddDate(0, 1, 0).UTC().Format(time.RFC3339)},
		{Key: "timing", Value: map[string]int{"repeats": 1}}, // so that it is soon ready
	}
	return append(own, slices.DeleteFunc(settings, func(setting yaml.MapItem) bool {
		return slices.ContainsFunc(own, func(o yaml.MapItem) bool { return o.Key == setting.Key })
	})...)
}

// playFinale takes the finale through its uploads, its freeze, its close and its final.
func playFinale(ctx context.Context, a *arena.Arena, example examples.Example) error {
	staff, solutions := a.Console(), example.Solutions()
	upload := func(picks ...int) func() error {
		return func() error {
			for _, pick := range picks {
				submission, err := a.Submit(FinaleID, arena.Upload{Files: []source.File{{Content: solutions[pick].Source}}})
				for err == nil && submission.Unfinished() {
					if err = rest(ctx, finalePoll); err == nil {
						submission, err = a.Submission(submission.Secret)
					}
				}
				if err != nil {
					return err
				}
			}
			return nil
		}
	}
	for _, step := range []func() error{
		upload(1, 3, 1, 3, 4, 3, 3, 4),
		func() error { return staff.Freeze(FinaleID) },
		upload(4, 3, 0, 3, 4),
		func() error { return staff.Close(FinaleID) },
		func() error { return holdFinal(ctx, staff) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

const finalePoll = 50 * time.Millisecond

func holdFinal(ctx context.Context, staff *arena.Staff) error {
	for {
		finale, err := staff.Finale(FinaleID)
		if err == nil && finale.Final == view.NoFinal && finale.FinalObstacle == "" { // a visitor's upload may be in the way
			_, err = staff.StartFinal(FinaleID, finalists)
		}
		if err != nil || finale.Final == view.FinalEnded {
			return err
		}
		if err := rest(ctx, 10*finalePoll); err != nil {
			return err
		}
	}
}

// rest waits, or returns the context's error.
func rest(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
