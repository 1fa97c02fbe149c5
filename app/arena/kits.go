package arena

import (
	"log/slog"
	"slices"

	"flavium/app/contest"
)

// pruneKits removes the kits that neither a contest nor a running job uses. It needs the lock for a reload.
func (a *Arena) pruneKits() {
	loaded, inUse := a.setup.Load().config, a.queue.KitsInUse()
	a.oldKitInUse = slices.ContainsFunc(inUse, func(kit *contest.Kit) bool {
		return !slices.ContainsFunc(loaded.Contests, func(c *contest.Contest) bool { return c.Kit.Digest == kit.Digest })
	})
	if err := loaded.Prune(a.options.DataDir, inUse...); err != nil {
		slog.Warn("old copies of contests stay until the next reload", "error", err)
	}
}

// pruneFreedKits removes a kit that only a job kept, once that has ended. It leaves this to a reload that is under way.
func (a *Arena) pruneFreedKits() {
	if a.reloading.TryLock() {
		defer a.reloading.Unlock()
		if a.oldKitInUse {
			a.pruneKits()
		}
	}
}
