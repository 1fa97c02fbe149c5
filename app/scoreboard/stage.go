package scoreboard

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// Stage is where a contest is in its life.
type Stage int

// The stages. A contest that is published without a final is closed, and no longer frozen.
const (
	Upcoming Stage = iota
	Open
	Closed
	Final     // it has a final, which only staff know
	Reveal    // a reveal is on, with or without a final
	Published // its final is public
	stages
)

// Stage returns the contest's stage at a given time.
func (s *Scoreboard) Stage(now time.Time) Stage {
	switch phase := s.dates.Phase(now); {
	case s.reveal.Stage != contest.NoReveal:
		return Reveal
	case s.secretFinal():
		return Final
	case s.final.state != view.NoFinal:
		return Published
	case phase == contest.Upcoming:
		return Upcoming
	case phase == contest.Open:
		return Open
	default:
		return Closed
	}
}

// Action is something that can change a scoreboard.
type Action int

// The actions.
const (
	Upload Action = iota
	UploadAsStaff
	TakeTicket
	Withdraw
	Choose   // the result that holds a ticket's row
	Moderate // hide, restore or delete a submission
	Retry
	QueueRejudge // or discard one
	ApplyRejudge
	KeepOutdated
	ArchiveOutdated
	SetDates     // by hand, the freeze included
	CloseNow     // ahead of the deadline
	MoveDeadline // by hand or by a reload, so that other uploads count
	ChangeRules  // scripts, instances or limits, by a reload
	ChangeRanking
	StartFinal
	RetryFinal
	DiscardFinal
	StartReveal // or publish without one
	StepReveal  // or end it
	actions
)

// A rule allows an action by returning nil.
type rule func(s *Scoreboard, now time.Time) error

// rules says what may happen when.
var rules = [actions][stages]rule{
	// upcoming, open, closed, final, reveal, published
	Upload:          {notOpened, ok, over, over, over, over},
	UploadAsStaff:   {unlessPurged, unlessPurged, unlessPurged, unlessPurged, unlessPurged, unlessPurged},
	TakeTicket:      {selfService, selfService, noTickets, noTickets, noTickets, noTickets},
	Withdraw:        {ok, ok, ok, tooLateToWithdraw, tooLateToWithdraw, tooLateToWithdraw},
	Choose:          {choosable, choosable, tooLateToChoose, tooLateToChoose, tooLateToChoose, tooLateToChoose},
	Moderate:        {ok, ok, ok, ok, ok, ok},
	Retry:           {ok, ok, ok, finalistsChosen, revealing, finalistsChosen},
	QueueRejudge:    {ok, ok, ok, ok, ok, ok},
	ApplyRejudge:    {rejudged, rejudged, rejudged, finalistsChosen, revealing, rejudged},
	KeepOutdated:    {ok, ok, ok, ok, ok, ok},
	ArchiveOutdated: {ok, ok, ok, finalistsChosen, revealing, finalistsChosen},
	SetDates:        {ok, ok, ok, ok, revealing, ok},
	CloseNow:        {wouldShowTask, ok, ok, ok, revealing, ok},
	MoveDeadline:    {ok, ok, ok, deadlineStands, revealing, deadlineStands},
	ChangeRules:     {ok, ok, ok, ok, revealing, ok},
	ChangeRanking:   {ok, ok, ok, finalistsChosen, revealing, finalistsChosen},
	StartFinal:      {withFinal(notClosed), withFinal(notClosed), withFinal(readyForFinal), finalExists, withFinal(revealing), finalExists},
	RetryFinal:      {noRetry, noRetry, noRetry, finalistsUnsettled, revealing, noRetry},
	DiscardFinal:    {ok, ok, ok, ok, revealing, ok},
	StartReveal:     {notClosed, notClosed, freezeToReveal, finalToReveal, revealing, freezeToReveal},
	StepReveal:      {noReveal, noReveal, noReveal, noReveal, ok, noReveal},
}

// Allows returns nil if an action may be taken now, and otherwise a refusal that says what to do first.
func (s *Scoreboard) Allows(action Action, now time.Time) error {
	return rules[action][s.Stage(now)](s, now)
}

func ok(*Scoreboard, time.Time) error { return nil }

func conflict(code, message string) rule {
	return func(*Scoreboard, time.Time) error { return contest.Conflict.RefuseInEnglish(code, message) }
}

var (
	revealing       = conflict("revealing", "A reveal is on. End it first, on the contest's Finale page.")
	noReveal        = conflict("no_reveal", "No reveal is on. Start one on the contest's Finale page.")
	notClosed       = conflict("not_closed", "The contest has not closed, so its top can still change. Close it first.")
	wouldShowTask   = conflict("not_open", "This contest has not opened yet, and closing it would publish its task. Change its dates in the configuration instead.")
	finalExists     = conflict("final_exists", "This contest has a final already. Discard it to run another.")
	finalistsChosen = conflict("final_exists", "The finalists were chosen by the results as they stand. Discard the final first.")
	deadlineStands  = conflict("final_exists", "The finalists were chosen from the uploads up to the close, so it cannot move. Discard the final first.")
	noRetry         = conflict("nothing_to_retry", "Only finalists without a result can run again, once the final has ended and before it is published.")
	finalOutdated   = conflict("final_outdated", "The contest's scripts, instances or limits have changed since the final ran. Discard it and run it again, or undo the change.")
)

// NotOpened refuses what students may do only once the contest has opened.
func NotOpened() error {
	return contest.Forbidden.Refuse("contest_not_open", "This contest has not opened yet. Its page counts down to the opening.")
}

func notOpened(*Scoreboard, time.Time) error { return NotOpened() }

func over(s *Scoreboard, _ time.Time) error {
	return contest.Forbidden.Refuse("contest_closed", "This contest closed on %s and takes no more uploads. Ask the staff if you think that is wrong.",
		s.dates.Closes.In(s.facts.Contest.Zone).Format("2006-01-02 15:04:05 MST"))
}

func unlessPurged(s *Scoreboard, now time.Time) error {
	if s.facts.Contest.Purged(now) {
		return over(s, now)
	}
	return nil
}

func noTickets(*Scoreboard, time.Time) error {
	return contest.Forbidden.Refuse("no_self_service", "This contest hands out no tickets here. Ask the staff if you need one.")
}

func selfService(s *Scoreboard, now time.Time) error {
	if s.facts.Contest.Tickets != contest.SelfServiceTickets {
		return noTickets(s, now)
	}
	return nil
}

func choosable(s *Scoreboard, _ time.Time) error {
	if s.facts.Contest.Kit.Ranking.Entry != contest.ChosenEntry {
		return contest.Conflict.Refuse("no_choice", "In this contest the rules say which result holds your row, so there is nothing to choose.")
	}
	return nil
}

func tooLateToChoose(s *Scoreboard, now time.Time) error {
	return cmp.Or[error](choosable(s, now), contest.Forbidden.Refuse("contest_closed", "This contest has closed, so your choice stands as it was."))
}

func tooLateToWithdraw(*Scoreboard, time.Time) error {
	return contest.Conflict.Refuse("results_final", "The winners are being decided, so entries can no longer be withdrawn. You can still delete one on its page.")
}

func rejudged(s *Scoreboard, _ time.Time) error {
	switch rejudge := s.facts.Batches.Rejudge; {
	case rejudge.Running:
		return contest.Conflict.RefuseInEnglish("rejudge_running", "The rejudge is still running. Wait for its end, or discard it.")
	case slices.ContainsFunc(rejudge.Revisions, func(revision string) bool { return revision != s.facts.Contest.Kit.Revision }):
		return contest.Conflict.RefuseInEnglish("rejudge_outdated", "The contest has changed again since this rejudge ran, so its results are outdated too. Discard it and rejudge again.")
	default:
		return nil
	}
}

// settled refuses while anything could still change who is on top.
func settled(s *Scoreboard) error {
	refuse := func(code, format string, n int) error {
		return contest.Conflict.RefuseInEnglish(code, fmt.Sprintf(format, n))
	}
	switch {
	case s.facts.Batches.Rejudge.Exists:
		return contest.Conflict.RefuseInEnglish("rejudge_pending", "A rejudge could still change the ranking. Apply or discard it first, on the contest's Results page.")
	case s.unfinished > 0:
		return refuse("uploads_waiting", "Uploads still to be judged: %d. Wait for them, or cancel them.", s.unfinished)
	case s.final.state != view.NoFinal: // the rest cannot change who the finalists are
		return nil
	case s.outdated > 0:
		return refuse("results_outdated", "Results from before the contest changed: %d. Keep, rejudge or archive them first, on the contest's Results page.", s.outdated)
	case s.systemErrors > 0:
		return refuse("system_errors", "Uploads that stand at a system error, and could still win: %d. Retry or hide them first.", s.systemErrors)
	default:
		return nil
	}
}

// Settled reports whether the public leaderboard is the last word: the contest has closed, and nothing is still to come or to be revealed.
func (s *Scoreboard) Settled(now time.Time) bool {
	dates := s.Dates()
	return dates.Phase(now) == contest.Closed && !dates.Frozen(now) && s.unfinished == 0 && !s.facts.Batches.Rejudge.Exists &&
		(s.reveal.Stage == contest.Podium || s.reveal.Stage == contest.NoReveal && !s.secretFinal())
}

func withFinal(then rule) rule {
	return func(s *Scoreboard, now time.Time) error {
		if len(s.facts.Contest.Kit.FinalInstances) == 0 {
			return contest.Conflict.RefuseInEnglish("no_final_instances", "This contest has no final. Set finalInstances and keepUploadsUntil in the configuration, and reload.")
		}
		return then(s, now)
	}
}

func readyForFinal(s *Scoreboard, _ time.Time) error {
	if err := settled(s); err != nil || len(s.staff.rows) > 0 {
		return err
	}
	return contest.Conflict.RefuseInEnglish("no_entries", "Nobody has scored, so there is nobody to run in a final.")
}

func finalistsUnsettled(s *Scoreboard, now time.Time) error {
	switch {
	case len(s.final.unsettled) == 0:
		return noRetry(s, now)
	case s.final.outdated:
		return finalOutdated(s, now)
	default:
		return nil
	}
}

func freezeToReveal(s *Scoreboard, now time.Time) error {
	if err := settled(s); err != nil || s.dates.Frozen(now) {
		return err
	}
	return contest.Conflict.RefuseInEnglish("nothing_to_reveal", "The public sees the true leaderboard already. A reveal follows a freeze or a final.")
}

func finalToReveal(s *Scoreboard, now time.Time) error {
	switch err := settled(s); {
	case err != nil:
		return err
	case s.final.state == view.FinalRunning:
		return contest.Conflict.RefuseInEnglish("final_running", "The final is still running. Wait for its end, or discard it.")
	case len(s.final.unsettled) > 0:
		return contest.Conflict.RefuseInEnglish("final_unsettled", fmt.Sprintf(
			"Finalists without a result, through no fault of theirs: %d. Run them again, hide their entries, or discard the final.", len(s.final.unsettled)))
	case s.final.outdated:
		return finalOutdated(s, now)
	default:
		return nil
	}
}
