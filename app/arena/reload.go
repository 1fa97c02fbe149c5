package arena

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
)

// Reload reads the configuration again, and puts all of it in force or none.
// It names the contests whose freeze stays as it was, although their dates have moved.
func (s *Staff) Reload() (freezeKept []string, err error) {
	a := s.arena
	a.reloading.Lock()
	defer a.reloading.Unlock()
	defer a.pruneKits() // a reload that fails may have made some
	loaded, err := a.options.Load()
	if err != nil {
		return nil, a.refuseReload(contest.Invalid, "bad_configuration", err)
	}
	freezeKept, err = a.configure(loaded)
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
		return nil, a.refuseReload(refusal.Reason, refusal.Code, err)
	}
	if err == nil {
		a.configFault.Store(new(""))
	}
	return freezeKept, s.audited(err, "reload", "")
}

// refuseReload also tells the dashboard, since whoever sends a signal gets no answer.
func (a *Arena) refuseReload(reason contest.Reason, code string, cause error) error {
	a.configFault.Store(new(cause.Error()))
	a.staffChanged()
	return reason.RefuseInEnglish(code, "The old configuration stays in force. Mend this and reload:\n"+cause.Error())
}

// configure puts a configuration in force, or changes nothing if it returns an error.
func (a *Arena) configure(loaded *config.Config) (freezeKept []string, err error) {
	if freezeKept, err = a.switchTo(loaded); err != nil {
		return nil, err
	}
	a.dispatcher.Configure(loaded.Contests)
	a.changedAll()
	a.expire()
	a.enterBaselines()
	return freezeKept, nil
}

// switchTo is [Arena.change] for all contests at once. Nothing can fail after its one write.
func (a *Arena) switchTo(loaded *config.Config) (freezeKept []string, err error) {
	old := a.setup.Load()
	next := &setup{config: loaded, known: maps.Clone(old.known)}
	for _, c := range loaded.Contests {
		if next.known[c.ID] == nil {
			if next.known[c.ID], err = a.host(c); err != nil {
				return nil, fmt.Errorf("read the leaderboard of %s: %w", c.ID, err)
			}
		}
		next.contests = append(next.contests, next.known[c.ID])
	}

	configured := make([]store.Configured, len(loaded.Contests))
	for i, h := range next.contests {
		h.door.Lock()
		defer h.door.Unlock()
		if err := a.catchUp(h); err != nil {
			return nil, err
		}
		c, s := loaded.Contests[i], h.current.Load()
		decisions, err := s.Reconfigure(c, a.storedNow())
		if err != nil && old.known[c.ID] != nil {
			return nil, fmt.Errorf("the changes to %s cannot apply now. %w", c.ID, err)
		}
		if err != nil { // there is no old configuration to stay with
			slog.Warn("a contest keeps its dates, although the configuration has others", "contest", c.ID, "cause", err)
			decisions = s.KeepDates()
		} else if decisions.Overrides.Freezes != s.Facts().Decisions.Overrides.Freezes {
			freezeKept = append(freezeKept, c.ID)
		}
		configured[i] = store.Configured{Contest: c, Overrides: decisions.Overrides}
	}
	if err := a.store.Configure(configured); err != nil {
		return nil, fmt.Errorf("store the contests: %w", err)
	}

	for i, h := range next.contests {
		h.publishing.Lock()
		h.install(h.current.Load().WithContest(configured[i].Contest, configured[i].Overrides))
		h.publishing.Unlock()
		a.publish(h, touched{batches: old.known[h.id] == nil}) // storing may have completed a migration
	}
	a.setup.Store(next)
	return freezeKept, nil
}

// host reads a contest from the database, under the dates that it had when it was last in force.
func (a *Arena) host(c *contest.Contest) (*hosted, error) {
	then, err := a.store.AsLastConfigured(c)
	if err != nil {
		return nil, err
	}
	facts, err := a.store.Facts(then)
	h := &hosted{id: c.ID}
	h.install(scoreboard.Build(facts))
	return h, err
}
