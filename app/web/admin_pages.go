package web

import (
	"errors"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/api"
	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/components"
)

// listRows is how many rows a page of a staff list has.
const listRows = 50

func (s *server) dashboard(c *fiber.Ctx, staff *arena.Staff) error {
	const errorsShown = 5
	return s.showStaffPage(c, staff, staffPage{title: "Dashboard", progress: true, content: func() (templ.Component, error) {
		dashboard, err := staff.Dashboard()
		failed, searchErr := staff.Search(arena.Search{Verdict: contest.SystemError, Limit: errorsShown})
		members, rosterErr := staff.Roster().List()
		return components.Dashboard(dashboard, failed, len(members) > 0), errors.Join(err, searchErr, rosterErr)
	}})
}

func (s *server) search(c *fiber.Ctx, staff *arena.Staff) error {
	page := components.SearchPage{
		Contest: c.Query("contest"), Pseudonym: c.Query("pseudonym"), Verdict: contest.Verdict(c.Query("verdict")), Page: pageNumber(c),
	}
	return s.showStaffPage(c, staff, staffPage{title: "Submissions", content: func() (templ.Component, error) {
		found, err := staff.Search(arena.Search{
			Contest: page.Contest, Pseudonym: page.Pseudonym, Verdict: page.Verdict, Offset: (page.Page - 1) * listRows, Limit: listRows + 1,
		})
		page.Contests, page.Found, page.More = s.arena.Contests(), found[:min(len(found), listRows)], len(found) > listRows
		return page.Show(), err
	}})
}

func (s *server) dossier(c *fiber.Ctx, staff *arena.Staff) error {
	number := api.Number(c)
	return s.showStaffPage(c, staff, staffPage{title: "Submission", content: func() (templ.Component, error) {
		dossier, err := staff.Dossier(number)
		return components.Dossier(dossier), err
	}})
}

func (s *server) staffList(c *fiber.Ctx, staff *arena.Staff) error {
	page := pageNumber(c)
	return s.showStaffPage(c, staff, staffPage{title: "Staff", content: func() (templ.Component, error) {
		members, err := staff.Roster().List()
		log, logErr := staff.AuditLog((page-1)*listRows, listRows+1)
		sessions, sessionsErr := staff.Sessions()
		return components.StaffList(members, sessions, log[:min(len(log), listRows)], page, len(log) > listRows), errors.Join(err, logErr, sessionsErr)
	}})
}

func (s *server) addStaff(c *fiber.Ctx, staff *arena.Staff) error {
	token, err := staff.Roster().Add(c.FormValue("name"))
	if err != nil {
		return err
	}
	return render(c, s.staffViewer(c, staff), components.NewTokenPage(c.FormValue("name"), token))
}
