package components

import (
	"context"
	"strings"
)

func formID(path string) string {
	return "do" + strings.ReplaceAll(strings.TrimPrefix(path, "/admin"), "/", "-")
}

// seen is the state in which a staff page shows the contest or the submission that it is about.
type seen struct{ path, state string }

type seenKey struct{}

// showing has the actions beneath a path say in what state their object was seen.
func showing(ctx context.Context, path, state string) context.Context {
	return context.WithValue(ctx, seenKey{}, seen{path, state})
}

// stateSeen returns the state of an action's object, or "" if the page does not show it.
func stateSeen(ctx context.Context, action string) string {
	if s, ok := ctx.Value(seenKey{}).(seen); ok && strings.HasPrefix(action, s.path) {
		return s.state
	}
	return ""
}

// Deleted is what a student reads after deleting a submission.
func Deleted(ctx context.Context) string {
	return t(ctx, "The submission is deleted, with its place on the leaderboard.")
}

// Withdrawn is what a student reads after withdrawing entries.
func Withdrawn(ctx context.Context, entries int) string {
	return t(ctx, "Entries withdrawn: %d. Your best one stays on the leaderboard.", entries)
}
