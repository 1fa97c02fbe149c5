package scoreboard

import (
	"errors"
	"strings"
	"testing"
	"time"

	"flavium/app/contest"
)

// at returns a settled contest with one frozen result, at a stage.
func at(stage Stage) (Facts, time.Time) {
	facts := newFacts(contest.Highest, judged(1, 0, accepted(1, 1)), judged(70, 0, accepted(2, 1)))
	if stage >= Final {
		facts.Batches.Final = []Run{finalRun(70, accepted(3, 1))}
	}
	switch stage {
	case Upcoming:
		return facts, minute(-1)
	case Open:
		return facts, minute(80)
	case Reveal:
		facts.Decisions.Finale = Finale{Top: 2}
	case Published:
		facts.Decisions = Decisions{Finale: Finale{Published: true}, Overrides: Overrides{Freezes: off}}
	}
	return facts, minute(120)
}

func codeOf(err error) string {
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
		return refusal.Code
	}
	return "ok"
}

func TestWhatEachStageAllows(t *testing.T) {
	// upcoming, open, closed, final, reveal, published
	want := [actions]string{
		Upload:          "contest_not_open ok contest_closed contest_closed contest_closed contest_closed",
		UploadAsStaff:   "ok ok ok ok ok ok",
		TakeTicket:      "ok ok no_self_service no_self_service no_self_service no_self_service",
		Withdraw:        "ok ok ok results_final results_final results_final",
		Choose:          "no_choice no_choice no_choice no_choice no_choice no_choice",
		Moderate:        "ok ok ok ok ok ok",
		Retry:           "ok ok ok final_exists revealing final_exists",
		QueueRejudge:    "ok ok ok ok ok ok",
		ApplyRejudge:    "ok ok ok final_exists revealing ok",
		KeepOutdated:    "ok ok ok ok ok ok",
		ArchiveOutdated: "ok ok ok final_exists revealing final_exists",
		SetDates:        "ok ok ok ok revealing ok",
		CloseNow:        "not_open ok ok ok revealing ok",
		MoveDeadline:    "ok ok ok final_exists revealing final_exists",
		ChangeRules:     "ok ok ok ok revealing ok",
		ChangeRanking:   "ok ok ok final_exists revealing final_exists",
		StartFinal:      "not_closed not_closed ok final_exists revealing final_exists",
		RetryFinal:      "nothing_to_retry nothing_to_retry nothing_to_retry nothing_to_retry revealing nothing_to_retry",
		DiscardFinal:    "ok ok ok ok revealing ok",
		StartReveal:     "not_closed not_closed ok ok revealing nothing_to_reveal",
		StepReveal:      "no_reveal no_reveal no_reveal no_reveal ok no_reveal",
	}
	for action := range actions {
		var got []string
		for stage := range stages {
			facts, now := at(stage)
			s := Build(facts)
			if s.Stage(now) != stage {
				t.Fatalf("got stage %d, want %d", s.Stage(now), stage)
			}
			got = append(got, codeOf(s.Allows(action, now)))
		}
		if strings.Join(got, " ") != want[action] {
			t.Errorf("action %d: got %v, want %s", action, got, want[action])
		}
	}
}

func TestWhatHoldsAnActionUpWithinItsStage(t *testing.T) {
	first := func(change func(*Result)) func(*Facts) { return func(f *Facts) { change(f.Results[0]) } }
	run := func(change func(*Run)) func(*Facts) { return func(f *Facts) { change(&f.Batches.Final[0]) } }
	choice := func(f *Facts) { f.Contest.Kit.Ranking.Entry = contest.ChosenEntry }
	rejudge := func(r Rejudge) func(*Facts) { return func(f *Facts) { f.Batches.Rejudge = r } }
	for _, test := range []struct {
		stage  Stage
		action Action
		change func(*Facts)
		want   string
	}{
		{Closed, StartFinal, first(func(r *Result) { r.Outcome = Unfinished }), "uploads_waiting"},
		{Closed, StartFinal, first(func(r *Result) { r.Outcome = SystemError }), "system_errors"},
		{Closed, StartReveal, first(func(r *Result) { r.Outcome = SystemError }), "system_errors"},
		{Closed, StartFinal, first(func(r *Result) { r.Outcome, r.Hidden = SystemError, "a copy" }), "ok"},
		{Closed, StartFinal, first(func(r *Result) { r.Outcome = Cancelled }), "ok"},
		{Closed, StartFinal, first(func(r *Result) { r.Revision = "earlier" }), "results_outdated"},
		{Closed, StartFinal, first(func(r *Result) { r.Revision, r.Outcome = "earlier", Failed }), "results_outdated"},
		{Closed, StartFinal, rejudge(Rejudge{Exists: true}), "rejudge_pending"},
		{Closed, StartFinal, func(f *Facts) { f.Results = nil }, "no_entries"},
		{Closed, StartFinal, func(f *Facts) { f.Contest.Kit.FinalInstances = nil }, "no_final_instances"},
		{Closed, StartReveal, func(f *Facts) { f.Decisions.Overrides.Freezes = off }, "nothing_to_reveal"},
		{Closed, UploadAsStaff, func(f *Facts) { f.Contest.Purges = minute(110) }, "contest_closed"},
		{Open, Choose, choice, "ok"},
		{Closed, Choose, choice, "contest_closed"},
		{Final, Choose, choice, "contest_closed"},
		{Open, TakeTicket, func(f *Facts) { f.Contest.Tickets = contest.IssuedTickets }, "no_self_service"},
		{Open, ApplyRejudge, rejudge(Rejudge{Exists: true, Running: true}), "rejudge_running"},
		{Open, ApplyRejudge, rejudge(Rejudge{Exists: true, Revisions: []string{"now", "earlier"}}), "rejudge_outdated"},
		{Final, StartReveal, run(func(r *Run) { r.State = contest.Waiting }), "final_running"},
		{Final, StartReveal, run(func(r *Run) { r.Verdict = contest.SystemError }), "final_unsettled"},
		{Final, RetryFinal, run(func(r *Run) { r.State = contest.Cancelled }), "ok"},
		{Final, StartReveal, run(func(r *Run) { r.Revision = "final earlier" }), "final_outdated"},
		{Final, StartReveal, func(f *Facts) { f.Contest.Kit.Digest = "of another version" }, "ok"},
	} {
		facts, now := at(test.stage)
		test.change(&facts)
		if got := codeOf(Build(facts).Allows(test.action, now)); got != test.want {
			t.Errorf("action %d in stage %d: got %s, want %s", test.action, test.stage, got, test.want)
		}
	}
}
