package arena

import (
	"fmt"
	"testing"

	"flavium/app/view"
)

func TestFailingAnInstanceDoesNotDodgeItsNegativeScore(t *testing.T) {
	h := newHall(t)
	h.judge("-5 x")
	h.judge("-5 -5")
	h.shows("at once", "1:-10 2:-5")
	h.restart()
	h.shows("after a restart", "1:-10 2:-5")
}

func TestTheWinnerOfAFinalCannotBeWithdrawn(t *testing.T) {
	h := newHall(t)
	leader, winner := h.judge("9|1"), h.judge("5|7")
	own, err := h.WatchOwn(id, func() []string { return []string{leader.secret, winner.secret} }, "")
	must(t, err)

	must(t, errorOf(own.WithdrawWeaker()))
	h.shows("after withdrawing", "1:9")
	must(t, h.staff.Restore(winner.number))
	h.shows("after restoring", "1:9 2:5")
	h.refused(h.staff.Restore(winner.number), "not_restorable")

	must(t, h.staff.Close(id))
	h.runFinal(0)
	h.refused(errorOf(own.WithdrawWeaker()), "results_final")
	must(t, h.staff.Publish(id))
	h.shows("in the end", "1:7 2:1")
}

func TestHidingInARevealUncoversNothing(t *testing.T) {
	begin := func() (h *hall, early, late sent) {
		h = newHall(t, withTickets)
		ticket := h.ticket()
		early = h.judge("147", ticket)
		must(t, h.staff.Freeze(id))
		late = h.judge("150", ticket)
		for _, score := range []string{"149", "148", "146"} {
			h.judge(score, h.ticket())
		}
		must(t, h.staff.Close(id))
		must(t, h.staff.StartReveal(id, 0))
		h.step(3)
		h.shows("before hiding", "? ? 3:148 4:146")
		return h, early, late
	}

	for _, remove := range []func(*hall, sent) error{
		func(h *hall, s sent) error { return h.staff.Hide(s.number, "a copy", false) },
		func(h *hall, s sent) error { return h.staff.Delete(s.number) },
	} {
		h, early, late := begin()
		must(t, remove(h, late))
		h.shows("without one upload", "? ? 3:148 4:146")
		if got := h.placing(early).Unranked; got != view.Contending {
			t.Errorf("the other upload is %q", got)
		}
		h.step(1)
		h.shows("at its turn", "? 2:148 3:147 4:146")
	}

	h, early, late := begin()
	must(t, h.staff.Hide(late.number, "a copy", true))
	h.restart()
	h.shows("without the participant", "? 2:148 3:146")
	if got := h.placing(early); got.Unranked != view.Hidden || got.Reason != "a copy" {
		t.Errorf("the other upload has %+v", got)
	}
	h.step(1)
	must(t, h.staff.Restore(early.number))
	h.shows("when the participant is back", "? 2:149 3:148 4:146")
}

func TestAHiddenTicketsLaterUploadsAreHiddenToo(t *testing.T) {
	h := newHall(t, withTickets)
	ticket := h.ticket()
	must(t, h.staff.Hide(h.judge("1", ticket).number, "a tutor", true))
	h.judge("2", ticket)
	h.shows("afterwards", "")
}

func TestARevealStaysAtItsStepWhenAContenderIsHidden(t *testing.T) {
	h := newHall(t)
	must(t, h.staff.Freeze(id))
	var best sent
	for score := range 12 {
		best = h.judge(fmt.Sprint(score + 1))
	}
	must(t, h.staff.Close(id))
	must(t, h.staff.StartReveal(id, 0))
	h.step(1)
	must(t, h.staff.Hide(best.number, "a copy", false))

	p, err := h.Projection(id)
	must(t, err)
	if h.shows("after hiding", "? ? ? ? ? ? ? ? ? 10:2 11:1"); p.Reveal.Step() != 1 || p.Latest.Entry != nil {
		t.Errorf("it is at step %d, and names %v", p.Reveal.Step(), p.Latest.Entry)
	}
}

func TestRestoringABetterEntryTakesARevealedPlaceBack(t *testing.T) {
	h := newHall(t, withTickets)
	must(t, h.staff.Freeze(id))
	ticket := h.ticket()
	h.judge("1", ticket)
	hidden := h.judge("9", ticket)
	h.judge("5", h.ticket())
	must(t, h.staff.Hide(hidden.number, "under review", false))
	must(t, h.staff.Close(id))
	must(t, h.staff.StartReveal(id, 0))
	h.step(2)
	h.shows("before", "? 2:1")
	must(t, h.staff.Restore(hidden.number))
	h.shows("after", "? ?")
}

func TestOpenSystemErrorsHoldUpTheFinal(t *testing.T) {
	h := newHall(t)
	h.judge("1|1")
	failed, hidden := h.judge("!2|2"), h.judge("!3|3")
	must(t, h.staff.Close(id))
	h.refused(errorOf(h.staff.StartFinal(id, 0)), "system_errors")

	h.checker = func(upload string) string { return upload[len(upload)-3:] }
	must(t, h.staff.Retry(failed.number))
	h.refused(errorOf(h.staff.StartFinal(id, 0)), "uploads_waiting")
	h.drain()
	must(t, h.staff.Hide(hidden.number, "not a solution", false))
	h.runFinal(0)
	h.refused(h.staff.Retry(hidden.number), "final_exists")
	must(t, h.staff.Publish(id))
	h.shows("in the end", "1:2 2:1")
}

func TestAFinalIsOutdatedIfAnyRunHadOtherRules(t *testing.T) {
	h := newHall(t)
	h.judge("1|1")
	h.judge("2|2")
	must(t, h.staff.Close(id))
	must(t, errorOf(h.staff.StartFinal(id, 0)))
	h.work()
	for _, revision := range []string{"second", "first"} {
		h.revise(revision)
		must(t, h.reload())
		h.drain()
	}
	h.refused(h.staff.Publish(id), "final_outdated")
}

func TestThereIsNoRaceIfEveryFinalistFails(t *testing.T) {
	h := newHall(t)
	h.judge("1|x")
	must(t, h.staff.Close(id))
	h.runFinal(0)
	must(t, h.staff.StartReveal(id, 0))
	podium := h.step(3)
	if back, err := h.staff.StepReveal(id, -1, nil); err != nil || podium != 4 || back != 2 {
		t.Errorf("the steps after and before the race are %d and %d, %v", podium, back, err)
	}
}
