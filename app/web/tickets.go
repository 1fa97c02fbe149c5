package web

import (
	"github.com/gofiber/fiber/v2"

	"flavium/app/contest"
	"flavium/components"
)

func (s *server) useTicket(c *fiber.Ctx) error {
	code := c.FormValue("ticket")
	if err := s.arena.CheckTicket(c.Params("contest"), code); err != nil {
		return err
	}
	return s.keepTicket(c, code)
}

func (s *server) takeTicket(c *fiber.Ctx) error {
	ticket, err := s.arena.TakeTicket(c.Params("contest"))
	if err != nil {
		return err
	}
	return s.keepTicket(c, ticket.Code)
}

func (s *server) forgetTicket(c *fiber.Ctx) error {
	if _, err := s.arena.Contest(c.Params("contest")); err != nil {
		return err
	}
	return s.keepTicket(c, "")
}

// keepTicket forgets the submissions of the ticket that it replaces, as on a shared computer. That one's code brings them back.
func (s *server) keepTicket(c *fiber.Ctx, typed string) error {
	id, code := c.Params("contest"), contest.CleanTicketCode(typed)
	if earlier := c.Cookies(ticketCookie(id)); earlier != "" && earlier != code {
		s.setCookie(c, uploadsCookie(id), "", 0)
	}
	s.setCookie(c, ticketCookie(id), code, contest.Retention)
	return s.redirect(c, components.ContestPath(c.Params("contest"), ""))
}
