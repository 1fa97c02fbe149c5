package web

import (
	"errors"
	"strconv"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/export"
	"flavium/app/view"
	"flavium/components"
)

// showContestTab shows one of the staff pages about a contest.
func (s *server) showContestTab(c *fiber.Ctx, staff *arena.Staff, content func(view.ContestSummary) (templ.Component, error)) error {
	id := c.Params("contest")
	return s.showStaffPage(c, staff, staffPage{title: id, content: func() (templ.Component, error) {
		summary, err := staff.Summary(id)
		if err != nil {
			return nil, err
		}
		shown, err := content(summary)
		return components.ContestTab(summary, shown), err
	}})
}

func (s *server) contestOverview(c *fiber.Ctx, staff *arena.Staff) error {
	return s.showContestTab(c, staff, func(summary view.ContestSummary) (templ.Component, error) {
		statistics, err := staff.Statistics(summary.ID)
		return components.ContestOverview(summary, statistics), err
	})
}

func (s *server) contestResults(c *fiber.Ctx, staff *arena.Staff) error {
	page := pageNumber(c)
	return s.showContestTab(c, staff, func(summary view.ContestSummary) (templ.Component, error) {
		page := min(page, lastPageOf(summary.Ranked, listRows))
		board, err := staff.Leaderboard(summary.ID, (page-1)*listRows, listRows)
		rejudge, rejudgeErr := staff.RejudgeState(summary.ID)
		return components.ContestResults(summary, rejudge, board, page, page*listRows < board.Total), errors.Join(err, rejudgeErr)
	})
}

func (s *server) contestTickets(c *fiber.Ctx, staff *arena.Staff) error {
	return s.showContestTab(c, staff, func(summary view.ContestSummary) (templ.Component, error) {
		issued, err := staff.CountTickets(summary.ID)
		return components.ContestTickets(summary, issued), err
	})
}

func (s *server) issueTickets(c *fiber.Ctx, staff *arena.Staff) error {
	target, err := s.arena.Contest(c.Params("contest"))
	if err != nil {
		return err
	}
	count, _ := strconv.Atoi(c.FormValue("count")) // 0 is refused with the range
	tickets, err := staff.IssueTickets(target.ID, count)
	if err != nil {
		return err
	}
	v := s.staffViewer(c, staff)
	address := v.Origin + v.URL(components.ContestPath(target.ID, ""))
	if c.FormValue("as") == "csv" {
		c.Attachment(target.ID + "-tickets.csv")
		return export.Tickets(c, tickets, address)
	}
	return render(c, v, components.SlipsPage(target.Contest, tickets, address))
}
