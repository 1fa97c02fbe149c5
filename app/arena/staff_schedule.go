package arena

import (
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// reschedule changes the dates set by hand, which then override the configured ones.
func (s *Staff) reschedule(contestID, action string, change func(c view.Contest, o *contest.Overrides, now time.Time) error) error {
	a := s.arena
	a.managing.Lock()
	defer a.managing.Unlock()
	standings, err := a.standings(contestID)
	if err != nil {
		return err
	}
	overrides, err := a.store.Overrides(contestID)
	if err != nil {
		return err
	}
	c, now := a.describe(standings), a.now()
	if err := change(c, &overrides, now); err != nil {
		return err
	}
	if err := standings.mayReschedule(c.Schedule.With(overrides).Phase(now)); err != nil {
		return err
	}
	if err := a.store.SetOverrides(contestID, overrides); err != nil {
		return err
	}
	return s.did(a.rebuild(standings), action, "%s", contestID)
}

// rebuild shows a stored change to many of a contest's submissions.
func (a *Arena) rebuild(s *standings) error {
	defer a.changedAll()
	return s.reload(nil)
}

// Open lets a contest take uploads now. One that had closed stays open until it is closed again.
func (s *Staff) Open(contestID string) error {
	return s.reschedule(contestID, "open", func(c view.Contest, o *contest.Overrides, now time.Time) error {
		if c.Purged(now) {
			return refusePastPurge()
		}
		if now.Before(c.Dates.Opens) {
			o.Opens = &now
		}
		if c.Phase == contest.Closed {
			o.Closes = &time.Time{}
		}
		return nil
	})
}

// Close ends a contest now. What is in the queue still counts, and a freeze stays.
func (s *Staff) Close(contestID string) error {
	return s.reschedule(contestID, "close", func(c view.Contest, o *contest.Overrides, now time.Time) error {
		switch c.Phase {
		case contest.Upcoming:
			return contest.Conflict.RefuseInEnglish("not_open", "This contest has not opened yet, and closing it would publish its task. Change its dates in the configuration instead.")
		case contest.Open:
			o.Closes = &now
		}
		return nil
	})
}

// Extend moves the close later, counting from now or the opening if the contest has closed or has no closing date.
func (s *Staff) Extend(contestID string, by time.Duration) error {
	return s.reschedule(contestID, "extend by "+by.String(), func(c view.Contest, o *contest.Overrides, now time.Time) error {
		closes := slices.MaxFunc([]time.Time{now, c.Dates.Opens, c.Dates.Closes}, time.Time.Compare).Add(by)
		if c.Purged(closes) {
			return refusePastPurge()
		}
		o.Closes = &closes
		return nil
	})
}

func refusePastPurge() error {
	return contest.Conflict.RefuseInEnglish("past_purge", `A contest cannot run past its purge. Move "purges" in the configuration and reload.`)
}

// Freeze stops the public leaderboard now.
func (s *Staff) Freeze(contestID string) error {
	return s.reschedule(contestID, "freeze", func(c view.Contest, o *contest.Overrides, now time.Time) error {
		if !c.Frozen {
			o.Freezes = &now
		}
		return nil
	})
}

// Unfreeze publishes the contest's results, but not those of a final.
func (s *Staff) Unfreeze(contestID string) error {
	return s.reschedule(contestID, "unfreeze", func(c view.Contest, o *contest.Overrides, now time.Time) error {
		thaw(c.Contest, o, now)
		return nil
	})
}

// thaw ends a freeze. A configured one that is still to come stays due.
func thaw(c *contest.Contest, o *contest.Overrides, now time.Time) {
	if o.Freezes = nil; c.Schedule.Frozen(now) {
		o.Freezes = &time.Time{}
	}
}

// FollowSchedule drops the dates set by hand, so that the configured ones apply again.
func (s *Staff) FollowSchedule(contestID string) error {
	return s.reschedule(contestID, "follow the schedule", func(c view.Contest, o *contest.Overrides, _ time.Time) error {
		kept := contest.Overrides{}
		if c.Frozen && !c.Schedule.Frozen(c.Dates.Freezes) {
			kept.Freezes = o.Freezes // only Unfreeze publishes results
		}
		*o = kept
		return nil
	})
}

// Reload reads the configuration again. If it is faulty, the old one stays in force.
func (s *Staff) Reload() error {
	a := s.arena
	a.managing.Lock()
	defer a.managing.Unlock()
	loaded, err := a.options.Load()
	if err != nil {
		a.configFault.Store(new(err.Error()))
		a.changedAll()
		return contest.Invalid.RefuseInEnglish("bad_configuration", "The old configuration stays in force. Mend this and reload:\n"+err.Error())
	}
	a.configFault.Store(new(""))
	return s.did(a.apply(loaded), "reload", "")
}
