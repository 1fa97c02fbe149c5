package arena

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
)

// OwnWatch follows the submissions and the ticket that one browser has in a contest. Like
// a [Watch], it reads the database only after a change, and is not safe for concurrent use.
type OwnWatch struct {
	arena   *Arena
	contest *hosted
	secrets func() []string
	code    string

	loaded   bool
	read     uint64
	day      time.Time
	records  []store.Judged
	ticketID int64
	ticket   *view.Ticket
	refusal  contest.Text // why the code is no ticket
}

// WatchOwn starts to follow the submissions behind some secrets and a ticket's code.
// A secret or code that stands for nothing is ignored. The secrets are asked for when needed, since they may be many.
func (a *Arena) WatchOwn(contestID string, secrets func() []string, code string) (*OwnWatch, error) {
	h, err := a.find(contestID)
	return &OwnWatch{arena: a, contest: h, secrets: secrets, code: code}, err
}

// Now returns the submissions, their rows and the ticket.
func (w *OwnWatch) Now() (view.Own, error) {
	a, c := w.arena, w.contest.current.Load().Contest()
	snapshot := a.queue.Snapshot()
	stale := !w.loaded || slices.ContainsFunc(w.records, func(r store.Judged) bool { return a.stale(r, w.read, snapshot) }) ||
		w.ticket != nil && (a.changes.since(w.read, ticketKey(w.ticketID)) || !c.DayStart(a.now()).Equal(w.day))
	if stale {
		if err := w.load(c); err != nil {
			return view.Own{}, err
		}
	}

	s := w.contest.current.Load()
	own := view.Own{Ticket: w.ticket, TicketRefused: w.refusal, Submissions: make([]view.Submission, len(w.records))}
	for i, record := range w.records {
		if own.Submissions[i] = show(s, record, snapshot); own.Submissions[i].Placing.Rank > 0 {
			own.Rows = append(own.Rows, s.For(scoreboard.Public).Row(own.Submissions[i].Placing.Place))
		}
	}
	slices.SortFunc(own.Rows, func(x, y view.Row) int { return cmp.Compare(x.Place, y.Place) })
	return own, nil
}

func (w *OwnWatch) load(c *contest.Contest) error {
	a := w.arena
	w.read, w.day, w.ticket, w.ticketID, w.refusal = a.changes.clock.Load(), c.DayStart(a.now()), nil, 0, contest.Text{}
	if w.code != "" && c.Tickets != contest.NoTickets {
		ticket, err := a.ticket(c, w.code)
		if err == nil {
			w.ticketID, w.ticket = ticket.ID, &view.Ticket{Code: contest.FormatTicketCode(w.code), Pseudonym: ticket.Pseudonym}
			w.ticket.Renews = w.day.AddDate(0, 0, 1)
			w.ticket.UsedToday, err = a.store.TicketUses(ticket.ID, w.day)
		}
		if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
			w.refusal = refusal.Message
		} else if err != nil {
			return err
		}
	}
	var err error
	if w.records, err = a.store.Owned(c.ID, w.secrets(), w.ticketID); err != nil {
		return err
	}
	w.loaded = true
	return nil
}

// WithdrawWeaker takes all of the browser's rows but the best off the leaderboard, and returns how many.
// It goes by the public leaderboard, so that it gives nothing away during a freeze.
func (w *OwnWatch) WithdrawWeaker() (int, error) {
	var weaker touched
	err := w.arena.change(w.contest, scoreboard.Withdraw, func(*scoreboard.Scoreboard, time.Time) (touched, error) {
		own, err := w.Now()
		if err != nil || len(own.Rows) < 2 {
			return weaker, err
		}
		for _, row := range own.Rows[1:] {
			if row.Ticket == 0 { // a ticket has one row anyway, so another is someone else's
				weaker.submissions = append(weaker.submissions, row.ID)
			}
		}
		return weaker, w.arena.store.Withdraw(weaker.submissions)
	})
	return len(weaker.submissions), err
}
