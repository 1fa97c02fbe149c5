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

// forgetTicket also forgets the submissions, as on a shared computer. The ticket's code brings them back.
func (s *server) forgetTicket(c *fiber.Ctx) error {
	if _, err := s.arena.Contest(c.Params("contest")); err != nil {
		return err
	}
	s.setCookie(c, submissionsCookie(c.Params("contest")), "", 0)
	return s.keepTicket(c, "")
}

func (s *server) keepTicket(c *fiber.Ctx, code string) error {
	s.setCookie(c, ticketCookie(c.Params("contest")), contest.CleanTicketCode(code), contest.Retention)
	return s.redirect(c, components.ContestPath(c.Params("contest"), ""))
}
