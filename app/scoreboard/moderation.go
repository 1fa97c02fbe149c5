package scoreboard

import (
	"maps"

	"flavium/app/contest"
	"flavium/app/view"
)

// HideTicket takes all that a ticket has uploaded, or will, off the leaderboard.
func (s *Scoreboard) HideTicket(ticket int64, reason string) Decisions {
	d := s.facts.Decisions
	d.HiddenTickets = map[int64]string{}
	maps.Copy(d.HiddenTickets, s.facts.Decisions.HiddenTickets)
	d.HiddenTickets[ticket] = reason
	return d
}

// Restore returns the decisions under which a submission comes back once it is
// neither hidden nor withdrawn, or says why that would not bring it back.
func (s *Scoreboard) Restore(submission int64) (Decisions, error) {
	r := s.result(submission)
	if r == nil || s.barred(r) == "" {
		return Decisions{}, refuseRestoring("It is neither hidden nor withdrawn.")
	}
	restored, d := *r, s.facts.Decisions
	restored.Hidden, restored.Withdrawn = "", false
	d.HiddenTickets = maps.Clone(d.HiddenTickets)
	delete(d.HiddenTickets, r.Ticket)

	next := s.WithResults([]int64{submission}, []*Result{&restored}).WithDecisions(d)
	switch next.barred(&restored) {
	case view.Archived:
		return Decisions{}, refuseRestoring("It was archived after the contest changed. Rejudge it and apply the result.")
	case view.Late:
		return Decisions{}, refuseRestoring("It was uploaded after the close. Move the close later to let it count.")
	case view.ByStaff:
		return Decisions{}, refuseRestoring("Staff uploaded it outside the contest's time, so it never ranks.")
	default:
		return s.withholding(next), nil
	}
}

func refuseRestoring(why string) error {
	return contest.Conflict.RefuseInEnglish("not_restorable", "This submission cannot be restored. "+why)
}

// CanHoldRow reports whether a submission is one that its ticket could stand by.
func (s *Scoreboard) CanHoldRow(submission int64) bool {
	entry := s.staff.entryOf(s.result(submission))
	return entry != nil && entry.Ticket != 0
}

// choiceOf says whether a result is its ticket's choice, which a freeze does not keep from its owner.
func (s *Scoreboard) choiceOf(r *Result) view.Choice {
	switch {
	case s.facts.Contest.Kit.Ranking.Entry != contest.ChosenEntry || !s.CanHoldRow(r.ID):
		return view.NoChoice
	case r.Chosen > 0 && s.staff.byTicket[r.Ticket][0].ID == r.ID:
		return view.Chosen
	default:
		return view.Choosable
	}
}
