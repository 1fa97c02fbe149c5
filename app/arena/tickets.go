package arena

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
)

const (
	maxTickets       = 100_000 // in one contest
	maxTicketsAtOnce = 5_000
)

// ticket returns the valid ticket with a code.
func (a *Arena) ticket(c *contest.Contest, typed string) (store.Ticket, error) {
	code := contest.CleanTicketCode(typed)
	if code == "" {
		return store.Ticket{}, contest.Forbidden.Refuse("ticket_required", "This contest needs a ticket. Enter or get yours on the contest's page, or pass it with --ticket in a terminal.")
	}
	ticket, err := a.store.TicketByHash(c.ID, contest.HashSecret(code))
	switch {
	case errors.Is(err, store.ErrNotFound):
		err = contest.Forbidden.Refuse("unknown_ticket", "This contest has no ticket with that code. Check it for typos: it has 16 letters and digits.")
	case ticket.Revoked:
		err = contest.Forbidden.Refuse("ticket_revoked", "This ticket has been revoked. Ask the staff for a new one.")
	}
	return ticket, err
}

// CheckTicket refuses a code that is not a valid ticket of the contest.
func (a *Arena) CheckTicket(contestID, code string) error {
	c, err := a.Contest(contestID)
	if err == nil {
		_, err = a.ticket(c.Contest, code)
	}
	return err
}

// TakeTicket gives anyone a new ticket, where tickets are self-service.
func (a *Arena) TakeTicket(contestID string) (view.Ticket, error) {
	var tickets []view.Ticket
	err := a.changeContest(contestID, scoreboard.TakeTicket, func(*scoreboard.Scoreboard, time.Time) (_ touched, err error) {
		tickets, err = a.issueTickets(contestID, 1)
		return touched{}, err
	})
	if err != nil {
		return view.Ticket{}, err
	}
	return tickets[0], nil
}

func (a *Arena) issueTickets(contestID string, count int) ([]view.Ticket, error) {
	existing, err := a.store.CountTickets(contestID)
	if err != nil {
		return nil, err
	}
	if existing+count > maxTickets {
		return nil, contest.TooMany.Refuse("too_many_tickets", "A contest can have %s tickets, and no more. Tell the staff.", strconv.Itoa(maxTickets))
	}
	tickets, hashes := make([]view.Ticket, count), make([]string, count)
	for i := range tickets {
		tickets[i].Code = contest.NewTicketCode()
		hashes[i] = contest.HashSecret(contest.CleanTicketCode(tickets[i].Code))
	}
	stored, err := a.store.IssueTickets(contestID, hashes, a.now())
	if err != nil {
		return nil, err
	}
	for i := range tickets {
		tickets[i].Pseudonym = stored[i].Pseudonym
	}
	return tickets, nil
}

// IssueTickets makes new tickets. Their codes are stored hashed, so this is the only time that they can be read.
func (s *Staff) IssueTickets(contestID string, count int) ([]view.Ticket, error) {
	c, err := s.arena.Contest(contestID)
	switch {
	case err != nil:
		return nil, err
	case c.Tickets == contest.NoTickets:
		return nil, contest.Conflict.RefuseInEnglish("no_tickets", `This contest uses no tickets. Set "tickets: issued" in its configuration and reload.`)
	case count < 1 || count > maxTicketsAtOnce:
		return nil, contest.Invalid.RefuseInEnglish("bad_count", fmt.Sprintf("Ask for between 1 and %d tickets at a time.", maxTicketsAtOnce))
	}
	tickets, err := s.arena.issueTickets(contestID, count)
	return tickets, s.audited(err, "issue tickets", fmt.Sprintf("%s: %d", contestID, count))
}

// CountTickets returns how many tickets a contest has, revoked ones included.
func (s *Staff) CountTickets(contestID string) (int, error) {
	return s.arena.store.CountTickets(contestID)
}

// RevokeTicket stops the ticket with a code or pseudonym from working. Its results stay.
func (s *Staff) RevokeTicket(contestID, codeOrPseudonym string) error {
	a := s.arena
	if _, err := a.find(contestID); err != nil {
		return err
	}
	ticket, err := a.store.FindTicket(contestID, contest.HashSecret(contest.CleanTicketCode(codeOrPseudonym)), codeOrPseudonym)
	if errors.Is(err, store.ErrNotFound) {
		return contest.NotFound.RefuseInEnglish("unknown_ticket", "This contest has no ticket with that code or pseudonym. Check it for typos.")
	}
	if err == nil {
		err = a.store.RevokeTicket(ticket.ID)
		a.changed(contestID, ticketKey(ticket.ID))
	}
	return s.audited(err, "revoke ticket", contestID+": "+ticket.Pseudonym)
}
