package arena

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

// Belongings follow what one browser has in a contest. Like a [Watch], they
// read the database only after a change, and are not safe for concurrent use.
type Belongings struct {
	arena     *Arena
	standings *standings
	secrets   []string
	code      string

	loaded   bool
	read     uint64
	day      time.Time
	records  []store.Judged
	ticketID int64
	ticket   *view.Ticket
}

// Belongings start to follow the submissions behind some secrets and a ticket's code.
// A secret or code that stands for nothing is ignored.
func (a *Arena) Belongings(contestID string, secrets []string, code string) (*Belongings, error) {
	s, err := a.standings(contestID)
	return &Belongings{arena: a, standings: s, secrets: secrets, code: code}, err
}

// Now returns the submissions, their rows and the ticket.
func (b *Belongings) Now() (view.Own, error) {
	a, s := b.arena, b.standings
	snapshot := a.queue.Snapshot()
	c, _ := s.terms()
	stale := !b.loaded || slices.ContainsFunc(b.records, func(r store.Judged) bool { return a.stale(r, b.read, snapshot) }) ||
		b.ticket != nil && (a.changes.since(b.read, ticketKey(b.ticketID)) || !c.DayStart(a.now()).Equal(b.day))
	if stale {
		if err := b.load(c); err != nil {
			return view.Own{}, err
		}
	}
	own := view.Own{Ticket: b.ticket, Submissions: make([]view.Submission, len(b.records))}
	for i, record := range b.records {
		own.Submissions[i] = s.show(record, snapshot)
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, record := range b.records {
		if place := s.placing(s.public, record.Submission).Rank; place > 0 {
			own.Rows = append(own.Rows, s.row(s.public, place))
		}
	}
	slices.SortFunc(own.Rows, func(x, y view.Row) int { return cmp.Compare(x.Rank, y.Rank) })
	return own, nil
}

func (b *Belongings) load(c *contest.Contest) error {
	a := b.arena
	b.read, b.day, b.ticket, b.ticketID = a.changes.clock.Load(), c.DayStart(a.now()), nil, 0
	if b.code != "" && c.Tickets != contest.NoTickets {
		ticket, err := a.ticket(c, b.code)
		if err == nil {
			b.ticketID, b.ticket = ticket.ID, &view.Ticket{Code: contest.FormatTicketCode(b.code), Pseudonym: ticket.Pseudonym}
			b.ticket.UsedToday, err = a.store.TicketUses(ticket.ID, b.day)
		}
		if _, refused := errors.AsType[*contest.Refusal](err); err != nil && !refused {
			return err
		}
	}
	if b.records = nil; len(b.secrets) > 0 || b.ticket != nil {
		records, err := a.store.Owned(c.ID, b.secrets, b.ticketID)
		if err != nil {
			return err
		}
		b.records = records
	}
	b.loaded = true
	return nil
}

// WithdrawWeaker takes all of the browser's rows but the best off the leaderboard.
// It goes by the public leaderboard, so that it gives nothing away during a freeze.
func (b *Belongings) WithdrawWeaker() error {
	own, err := b.Now()
	if err != nil || len(own.Rows) < 2 {
		return err
	}
	var weaker []int64
	for _, row := range own.Rows[1:] {
		if row.Ticket == 0 { // a ticket has one row anyway, so another is someone else's
			weaker = append(weaker, row.ID)
		}
	}
	if err := b.arena.store.Withdraw(weaker); err != nil {
		return err
	}
	b.arena.refresh(b.standings, weaker...)
	return nil
}
