package scoreboard

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"flavium/app/contest"
)

// off switches a date off.
var off = &time.Time{}

// datesInForce lays the dates set by hand over the configured ones.
func datesInForce(c *contest.Contest, o Overrides) contest.Schedule {
	dates := contest.Schedule{
		Opens:   *cmp.Or(o.Opens, &c.Schedule.Opens),
		Freezes: *cmp.Or(o.Freezes, &c.Schedule.Freezes),
		Closes:  *cmp.Or(o.Closed, o.Closes, &c.Schedule.Closes),
	}
	if !c.Purges.IsZero() && dates.Counts(c.Purges) {
		dates.Closes = c.Purges
	}
	if o.Freezes == nil && !dates.Closes.IsZero() && dates.Freezes.After(dates.Closes) {
		dates.Freezes = time.Time{} // the contest was over before its freeze came
	}
	return dates
}

// redate is the one way to other dates, apart from freezing and unfreezing. It
// refuses those that would upset a finale, and keeps the freeze where it is if
// the new dates would publish a frozen result or hide a public one.
func (s *Scoreboard) redate(c *contest.Contest, o Overrides, now time.Time) (Decisions, error) {
	next := datesInForce(c, o)
	if next.Phase(now) != s.dates.Phase(now) || s.anUploadDiffers(next, contest.Schedule.Counts) {
		if err := s.Allows(MoveDeadline, now); err != nil {
			return Decisions{}, err
		}
	}
	if s.anUploadDiffers(next, contest.Schedule.Frozen) {
		switch {
		case s.dates.Frozen(now):
			o.Freezes = new(s.dates.Freezes)
		case next.Phase(now) == contest.Closed:
			o.Freezes = off
		default:
			o.Freezes = &now
		}
	}
	return s.withOverrides(o), nil
}

// anUploadDiffers reports whether other dates would answer a question otherwise for any student's upload.
func (s *Scoreboard) anUploadDiffers(other contest.Schedule, question func(contest.Schedule, time.Time) bool) bool {
	return slices.ContainsFunc(s.facts.Results, func(r *Result) bool {
		return r.Role == contest.ByStudent && question(s.dates, r.Uploaded) != question(other, r.Uploaded)
	})
}

func (s *Scoreboard) withOverrides(o Overrides) Decisions {
	d := s.facts.Decisions
	d.Overrides = o
	return d
}

// Reconfigure returns the decisions under which another configuration of the contest takes effect, or refuses it.
func (s *Scoreboard) Reconfigure(c *contest.Contest, now time.Time) (Decisions, error) {
	if was := s.facts.Contest.Kit; c.Kit.Revision != was.Revision || c.Kit.FinalRevision != was.FinalRevision {
		if err := s.Allows(ChangeRules, now); err != nil {
			return Decisions{}, err
		}
	}
	if c.Kit.Ranking != s.facts.Contest.Kit.Ranking {
		if err := s.Allows(ChangeRanking, now); err != nil {
			return Decisions{}, err
		}
	}
	return s.redate(c, s.facts.Decisions.Overrides, now)
}

// KeepDates is Reconfigure for a configuration that cannot be refused, because the
// server starts with it. It sets the dates in force as if by hand.
func (s *Scoreboard) KeepDates() Decisions {
	return s.withOverrides(Overrides{Opens: new(s.dates.Opens), Freezes: new(s.dates.Freezes), Closes: new(s.dates.Closes)})
}

// Open lets the contest take uploads now. A deadline that is still ahead applies, and otherwise there is none.
func (s *Scoreboard) Open(now time.Time) (Decisions, error) {
	c, o := s.facts.Contest, s.facts.Decisions.Overrides
	if c.Purged(now) {
		return Decisions{}, refusePastPurge()
	}
	if now.Before(s.dates.Opens) {
		o.Opens = &now
	}
	o.Closed = nil
	for _, deadline := range []*time.Time{o.Closes, nil, off} {
		if o.Closes = deadline; datesInForce(c, o).Phase(now) == contest.Open {
			break
		}
	}
	return s.redate(c, o, now)
}

// Close ends the contest now. What is in the queue still counts, and a freeze stays.
func (s *Scoreboard) Close(now time.Time) (Decisions, error) {
	o := s.facts.Decisions.Overrides
	if s.dates.Phase(now) == contest.Open {
		o.Closed = &now
	}
	return s.redate(s.facts.Contest, o, now)
}

// Extend moves the close later, counting from now or the opening if the contest has closed or has no closing date.
func (s *Scoreboard) Extend(by time.Duration, now time.Time) (Decisions, error) {
	closes := slices.MaxFunc([]time.Time{now, s.dates.Opens, s.dates.Closes}, time.Time.Compare).Add(by)
	if s.facts.Contest.Purged(closes) {
		return Decisions{}, refusePastPurge()
	}
	o := s.facts.Decisions.Overrides
	o.Closes, o.Closed = &closes, nil
	return s.redate(s.facts.Contest, o, now)
}

func refusePastPurge() error {
	return contest.Conflict.RefuseInEnglish("past_purge", `A contest cannot run past its purge. Move "purges" in the configuration and reload.`)
}

// FollowSchedule drops the dates set by hand. It neither begins nor ends a freeze.
func (s *Scoreboard) FollowSchedule(now time.Time) (Decisions, error) {
	return s.redate(s.facts.Contest, s.beyondSchedule(now), now)
}

// beyondSchedule returns what is left of the dates set by hand once the configured ones apply again.
func (s *Scoreboard) beyondSchedule(now time.Time) (kept Overrides) {
	configured := datesInForce(s.facts.Contest, Overrides{})
	switch frozen := s.dates.Frozen(now); {
	case frozen && !configured.Freezes.Equal(s.dates.Freezes):
		kept.Freezes = new(s.dates.Freezes)
	case !frozen && configured.Frozen(now):
		kept.Freezes = off
	}
	return kept
}

// Overridden reports whether FollowSchedule would drop a date that was set by hand.
func (s *Scoreboard) Overridden(now time.Time) bool {
	o := s.facts.Decisions.Overrides
	return o != Overrides{} && !reflect.DeepEqual(o, s.beyondSchedule(now))
}

// Freeze stops the public leaderboard now.
func (s *Scoreboard) Freeze(now time.Time) (Decisions, error) {
	o := s.facts.Decisions.Overrides
	if !s.dates.Frozen(now) {
		o.Freezes = &now
	}
	return s.withOverrides(o), nil
}

// Unfreeze publishes the contest's results, but not those of a final. A configured freeze that is still to come stays due.
func (s *Scoreboard) Unfreeze(now time.Time) (Decisions, error) {
	o := s.facts.Decisions.Overrides
	if o.Freezes = nil; s.facts.Contest.Schedule.Frozen(now) {
		o.Freezes = off
	}
	return s.withOverrides(o), nil
}
