package arena

import (
	"strings"
	"testing"
	"time"

	"flavium/app/contest"
)

// frozenHall has 1 from before its freeze and 2 from within it, and is still open.
func frozenHall(t *testing.T) *hall {
	h := newHall(t, withDates(60, 100))
	h.judge("1|9")
	h.clock = minute(70)
	h.judge("2|8")
	return h
}

func TestMovingTheFreezePublishesNothing(t *testing.T) {
	for name, takeEffect := range map[string]func(*hall){"reload": func(h *hall) { must(t, h.reload()) }, "restart": (*hall).restart} {
		for _, freezes := range []time.Time{minute(90), {}, minute(0)} {
			h := frozenHall(t)
			h.contest.Schedule.Freezes = freezes
			takeEffect(h)
			h.shows(name, "1:1")
			must(t, h.staff.FollowSchedule(id))
			h.shows(name+", then back to the configured dates", "1:1")
			must(t, h.staff.Unfreeze(id))
			h.shows(name+", then unfrozen", "1:2 2:1")
		}
	}
}

func TestAFreezeThatIsConfiguredTooLateHidesNothingPublic(t *testing.T) {
	h := newHall(t)
	h.judge("1")
	h.contest.Schedule.Freezes = minute(0)
	if kept, err := h.staff.Reload(); err != nil || len(kept) != 1 {
		t.Errorf("staff are told of %v, %v", kept, err)
	}
	h.judge("2")
	h.shows("after the reload", "1:1")
}

func TestLastYearsDatesCanBeReplaced(t *testing.T) {
	h := newHall(t, withDates(-20, -10))
	withDates(60, 100)(&h.contest)
	must(t, h.reload())
	h.judge("1")
	h.shows("under the new dates", "1:1")
}

func TestARevealCannotBeReopened(t *testing.T) {
	h := frozenHall(t)
	h.clock = minute(110)
	must(t, h.staff.StartReveal(id, 0))
	h.step(2)

	h.contest.Schedule.Closes, h.other.Title = minute(200), "Renamed"
	err := h.reload()
	if h.refused(err, "revealing"); !strings.Contains(err.Error(), id) || h.Contests()[1].Title != "" {
		t.Errorf("got %q, and the title %q", err, h.Contests()[1].Title)
	}
	for _, when := range []string{"after the reload", "after a restart"} {
		_, err := h.tryUpload("3", "")
		h.refused(err, "contest_closed")
		h.shows(when, "? 2:1")
		h.restart()
	}

	h.revise("second")
	h.refused(h.reload(), "revealing")
}

func TestAFinalKeepsItsDeadline(t *testing.T) {
	for _, closes := range []int{65, 200} {
		h := frozenHall(t)
		h.clock = minute(110)
		h.runFinal(0)
		h.contest.Schedule.Closes = minute(closes)
		h.refused(h.reload(), "final_exists")
		h.refused(h.staff.Extend(id, time.Minute), "final_exists")
	}
}

func TestWhatIsPublishedStaysSoUnderTheConfiguredDates(t *testing.T) {
	h := frozenHall(t)
	h.clock = minute(110)
	must(t, h.staff.Publish(id))
	must(t, h.staff.FollowSchedule(id))
	h.shows("afterwards", "1:2 2:1")
	if summary, _ := h.staff.Summary(id); summary.Frozen || summary.Overridden {
		t.Errorf("frozen: %v; dates to drop: %v", summary.Frozen, summary.Overridden)
	}
}

func TestAContestThatEndedByHandDoesNotFreezeLater(t *testing.T) {
	h := newHall(t, withDates(60, 100))
	must(t, h.staff.Freeze(id))
	h.judge("1")
	must(t, h.staff.Close(id))
	must(t, h.staff.Unfreeze(id))
	h.clock = minute(70)
	if h.shows("after the configured freeze", "1:1"); h.describeNow().Frozen {
		t.Error("it is frozen again")
	}
}

func TestReopeningBringsTheDeadlineBack(t *testing.T) {
	h := newHall(t, withDates(60, 100))
	reopened := func(at int, want time.Time) {
		t.Helper()
		must(t, h.staff.Close(id))
		h.clock = minute(at)
		must(t, h.staff.Open(id))
		if c := h.describeNow(); c.Phase != contest.Open || !c.Dates.Closes.Equal(want) {
			t.Errorf("at minute %d it is %s until %v, want %v", at, c.Phase, c.Dates.Closes, want)
		}
	}
	reopened(10, minute(100))
	must(t, h.staff.Extend(id, 20*time.Minute))
	reopened(20, minute(120))
	reopened(130, time.Time{})
}

func TestAReloadThatCannotBeStoredChangesNothing(t *testing.T) {
	h := newHall(t)
	h.judge("1")
	h.sql("CREATE TRIGGER failing BEFORE UPDATE ON contests WHEN new.id = 'other' BEGIN SELECT raise(ABORT, 'disk I/O error'); END")
	h.revise("second")
	h.contest.Title, h.contest.Schedule.Closes = "Renamed", minute(0)
	if h.reload() == nil {
		t.Fatal("the reload went through")
	}
	stored, err := h.store.AsLastConfigured(&h.contest)
	must(t, err)
	if c := h.describeNow(); c.Title != "" || c.Phase != contest.Open || c.Kit.Revision != "first" || !stored.Schedule.Closes.IsZero() {
		t.Errorf("half of it is in force: %+v, stored %v", c, stored.Schedule)
	}
	h.sql("DROP TRIGGER failing")
	must(t, h.reload())
	h.shows("once it can be stored", "")
}
