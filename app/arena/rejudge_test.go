package arena

import (
	"strings"
	"sync"
	"testing"
	"time"

	"flavium/app/view"
)

func (h *hall) rejudgeAll() (queued, erased int) {
	h.t.Helper()
	queued, erased, err := h.staff.RejudgeAll(id)
	must(h.t, err)
	return queued, erased
}

func TestAnOutdatedRejudgeCannotBeApplied(t *testing.T) {
	h := newHall(t)
	h.judge("1")
	mend := func(revision, suffix string) {
		h.revise(revision)
		h.checker = func(upload string) string { return upload + suffix }
		must(t, h.reload())
	}
	mend("second", "0")
	h.rejudgeAll()
	h.drain()
	mend("third", "00")
	h.refused(errorOf(h.staff.ApplyRejudge(id)), "rejudge_outdated")
	h.shows("after the refusal", "1:1")

	h.rejudgeAll()
	h.drain()
	must(t, errorOf(h.staff.ApplyRejudge(id)))
	h.shows("after another rejudge", "1:100")
}

func TestFailedResultsBecomeOutdatedToo(t *testing.T) {
	h := newHall(t)
	h.checker = func(string) string { return "x" }
	s := h.judge("1")
	h.revise("mended")
	must(t, h.reload())

	summary, _ := h.staff.Summary(id)
	if submission, _ := h.Submission(s.secret); summary.Outdated != 1 || !submission.Outdated {
		t.Errorf("staff are told of %d, and the student: %v", summary.Outdated, submission.Outdated)
	}
	if kept, err := h.staff.KeepOutdated(id); kept != 1 || err != nil {
		t.Errorf("kept %d, %v", kept, err)
	}
}

func TestARejudgeAccountsForEveryResult(t *testing.T) {
	h := newHall(t)
	var last sent
	for i := range 21 {
		if i == 0 || i == 11 {
			h.contest.KeepUploadsUntil = time.Unix(int64(i)<<32, 0)
			must(t, h.reload())
		}
		last = h.judge("1")
	}
	if queued, erased := h.rejudgeAll(); queued != 10 || erased != 11 {
		t.Errorf("queued %d, erased %d", queued, erased)
	}
	must(t, errorOf(h.staff.Cancel(last.number)))
	h.drain()
	if got, err := h.staff.RejudgeState(id); err != nil || [...]int{got.Finished, got.Unfinished, got.Stopped, got.LeftOut} != [...]int{9, 0, 1, 11} {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFinalThatStartsDuringARejudgeHasTheNewTop(t *testing.T) {
	for range 20 {
		h := newHall(t)
		h.judge("1|1")
		h.judge("2|2")
		must(t, h.staff.Close(id))
		h.checker = func(upload string) string { return strings.Replace(upload, "1|", "3|", 1) }
		h.rejudgeAll()
		h.drain()

		var applying sync.WaitGroup
		applying.Go(func() {
			if _, err := h.staff.ApplyRejudge(id); err != nil {
				t.Error(err)
			}
		})
		for _, err := h.staff.StartFinal(id, 1); err != nil; _, err = h.staff.StartFinal(id, 1) {
			if h.refused(err, "rejudge_pending"); t.Failed() {
				break
			}
		}
		applying.Wait()
		if finale, err := h.staff.Finale(id); err != nil || finale.Final != view.FinalRunning || finale.Finalists[0].Score != 3 {
			t.Fatalf("got %+v, %v", finale, err)
		}
	}
}
