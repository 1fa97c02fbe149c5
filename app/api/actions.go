package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
)

// Action is one thing that staff can do. It is a POST to its path, both under
// /api/v1/admin with JSON and under /admin with a form.
type Action struct {
	Path string
	do   func(*arena.Staff, Params) (Done, error)
}

// Params hold whatever an action needs. Each action reads a few.
type Params struct {
	Contest     string  `json:"contest" form:"contest"`
	Number      int64   `json:"-" form:"-"` // from the path
	Submissions []int64 `json:"submissions" form:"submissions"`
	Reason      string  `json:"reason" form:"reason"`
	Participant bool    `json:"participant" form:"participant"`
	Text        string  `json:"text" form:"text"`
	Ticket      string  `json:"ticket" form:"ticket"`
	Name        string  `json:"name" form:"name"`
	Minutes     int32   `json:"minutes" form:"minutes"`
	Count       int     `json:"count" form:"count"`
	Step        *int    `json:"step" form:"step"`
}

// Done says what an action did.
type Done struct {
	Message string `json:"message"`
	Count   *int   `json:"count,omitempty"`
	ID      int64  `json:"id,omitempty"`
	Step    *int   `json:"step,omitempty"`
}

// Actions returns all actions.
func Actions() []Action {
	return []Action{
		onContest("/queue/pause", (*arena.Staff).Pause, "").then(queueState),
		onContest("/queue/resume", (*arena.Staff).Resume, "").then(queueState),
		{"/queue/cancel", func(s *arena.Staff, p Params) (Done, error) {
			return counted("Cancelled: %d.")(s.Cancel(p.Submissions...))
		}},
		{"/reload", reload},
		{"/announcements", func(s *arena.Staff, p Params) (Done, error) {
			id, err := s.Announce(p.Contest, p.Text)
			return Done{Message: "Announced.", ID: id}, err
		}},
		onNumber("/announcements/:number/retract", (*arena.Staff).Retract, "The announcement is taken down."),
		{"/sessions/:name/end", func(s *arena.Staff, p Params) (Done, error) {
			return Done{Message: "That browser is signed out."}, s.EndSession(p.Name)
		}},
		{"/staff/remove", func(s *arena.Staff, p Params) (Done, error) {
			return Done{Message: "The token is removed."}, s.Roster().Remove(p.Name)
		}},

		onContest("/contests/:contest/pause", (*arena.Staff).Pause, "").then(queueState),
		onContest("/contests/:contest/resume", (*arena.Staff).Resume, "").then(queueState),
		onContest("/contests/:contest/open", (*arena.Staff).Open, "").then(dates),
		onContest("/contests/:contest/close", (*arena.Staff).Close, "").then(dates),
		Action{"/contests/:contest/extend", extend}.then(dates),
		onContest("/contests/:contest/freeze", (*arena.Staff).Freeze, "").then(dates),
		onContest("/contests/:contest/unfreeze", (*arena.Staff).Unfreeze, "").then(dates),
		onContest("/contests/:contest/follow-schedule", (*arena.Staff).FollowSchedule, "").then(dates),
		onMany("/contests/:contest/cancel-waiting", (*arena.Staff).CancelWaiting, "Cancelled: %d."),
		onMany("/contests/:contest/retry-errors", (*arena.Staff).RetryErrors, "Queued again: %d.").then(pauses),
		Action{"/contests/:contest/rejudge", rejudgeAll}.then(pauses),
		onMany("/contests/:contest/rejudge/apply", (*arena.Staff).ApplyRejudge, "Results replaced: %d."),
		onContest("/contests/:contest/rejudge/discard", (*arena.Staff).DiscardRejudge, "The rejudge is discarded."),
		onMany("/contests/:contest/outdated/keep", (*arena.Staff).KeepOutdated, "Older results kept: %d."),
		onMany("/contests/:contest/outdated/archive", (*arena.Staff).ArchiveOutdated, "Older results archived: %d."),
		Action{"/contests/:contest/final", startFinal}.then(pauses),
		onMany("/contests/:contest/final/retry", (*arena.Staff).RetryFinal, "Finalists queued again: %d.").then(pauses),
		onContest("/contests/:contest/final/discard", (*arena.Staff).DiscardFinal, "The final is discarded."),
		{"/contests/:contest/reveal", startReveal},
		{"/contests/:contest/reveal/next", stepReveal(1)},
		{"/contests/:contest/reveal/back", stepReveal(-1)},
		onContest("/contests/:contest/reveal/end", (*arena.Staff).EndReveal, "The projectors show the leaderboard again.").then(dates),
		onContest("/contests/:contest/publish", (*arena.Staff).Publish, "The final leaderboard is public."),
		{"/contests/:contest/tickets/revoke", func(s *arena.Staff, p Params) (Done, error) {
			return Done{Message: "The ticket is revoked. Its results stay."}, s.RevokeTicket(p.Contest, p.Ticket)
		}},

		onWorker("/workers/:name/drain", (*arena.Staff).Drain, "It is drained, and gets no new job."),
		onWorker("/workers/:name/undrain", (*arena.Staff).Undrain, "It is no longer drained."),
		onWorker("/workers/:name/retry", (*arena.Staff).RetryBaselines, "It runs the baselines again when it is next free."),
		{"/contests/:contest/admit/:name", admit},

		{"/submissions/:number/cancel", func(s *arena.Staff, p Params) (Done, error) { return counted("Cancelled: %d.")(s.Cancel(p.Number)) }},
		onNumber("/submissions/:number/front", (*arena.Staff).MoveToFront, "It is first in the queue.").then(pauses),
		onNumber("/submissions/:number/retry", (*arena.Staff).Retry, "It is queued again.").then(pauses),
		onNumber("/submissions/:number/rejudge", (*arena.Staff).Rejudge, "It is queued behind new uploads. Apply the result on the contest's page.").then(pauses),
		{"/submissions/:number/hide", func(s *arena.Staff, p Params) (Done, error) {
			return Done{Message: "It is hidden from the leaderboard."}, s.Hide(p.Number, p.Reason, p.Participant)
		}},
		onNumber("/submissions/:number/restore", (*arena.Staff).Restore, "The entry is restored.").then(placing),
		onNumber("/submissions/:number/delete", (*arena.Staff).Delete, "The submission is deleted."),
	}
}

func extend(s *arena.Staff, p Params) (Done, error) {
	const year = 365 * 24 * 60
	if p.Minutes < 1 || p.Minutes > year {
		return Done{}, contest.Invalid.RefuseInEnglish("bad_duration", fmt.Sprintf("Give minutes from 1 to %d. To end the contest early, close it.", year))
	}
	return Done{}, s.Extend(p.Contest, time.Duration(p.Minutes)*time.Minute)
}

func reload(s *arena.Staff, _ Params) (Done, error) {
	freezeKept, err := s.Reload()
	done := Done{Message: "The configuration is reloaded."}
	for _, id := range freezeKept {
		done.Message += " In " + id + ", frozen results stay frozen and public ones stay public, whatever the new dates say. Freeze or unfreeze it to change that."
	}
	return done, err
}

func rejudgeAll(s *arena.Staff, p Params) (Done, error) {
	queued, erased, err := s.RejudgeAll(p.Contest)
	done := Done{Message: fmt.Sprintf("Queued behind new uploads: %d of %d.", queued, queued+erased), Count: &queued}
	if erased > 0 {
		done.Message += fmt.Sprintf(" The other %d keep their old results, because their uploads are erased.", erased)
	}
	done.Message += " Nothing changes until you apply the results."
	return done, err
}

func onContest(path string, do func(*arena.Staff, string) error, message string) Action {
	return Action{path, func(s *arena.Staff, p Params) (Done, error) { return Done{Message: message}, do(s, p.Contest) }}
}

func onNumber(path string, do func(*arena.Staff, int64) error, message string) Action {
	return Action{path, func(s *arena.Staff, p Params) (Done, error) { return Done{Message: message}, do(s, p.Number) }}
}

func onMany(path string, do func(*arena.Staff, string) (int, error), format string) Action {
	return Action{path, func(s *arena.Staff, p Params) (Done, error) { return counted(format)(do(s, p.Contest)) }}
}

func counted(format string) func(int, error) (Done, error) {
	return func(n int, err error) (Done, error) { return Done{Message: fmt.Sprintf(format, n), Count: &n}, err }
}

// Do carries the action out. What the request's path says goes before the given params.
func (a Action) Do(c *fiber.Ctx, staff *arena.Staff, params Params) (Done, error) {
	params.Contest, params.Number = c.Params("contest", params.Contest), Number(c)
	params.Name = c.Params("name", params.Name)
	return a.do(staff, params)
}

// Number returns the number in a request's path, or 0, which nothing has.
func Number(c *fiber.Ctx) int64 {
	number, _ := strconv.ParseInt(c.Params("number"), 10, 64)
	return number
}

func (a Action) serveJSON(c *fiber.Ctx, staff *arena.Staff) error {
	params, err := readParams(c)
	if err != nil {
		return err
	}
	done, err := a.Do(c, staff, params)
	if err != nil {
		return err
	}
	return c.JSON(done)
}

func readParams(c *fiber.Ctx) (params Params, err error) {
	body := bytes.TrimSpace(c.Request().Body())
	if len(body) == 0 {
		return params, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields() // a misspelt "contest" must not mean all contests
	if err := decoder.Decode(&params); err != nil {
		return params, contest.Invalid.RefuseInEnglish("bad_json", fmt.Sprintf(`The body could not be read (%v). Send a JSON object, such as {"count": 30}.`, err))
	}
	return params, nil
}
