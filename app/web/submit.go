package web

import (
	"cmp"
	"slices"

	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/view"
	"flavium/components"
)

// submit sends the student on to the private page of their new submission.
func (s *server) submit(c *fiber.Ctx) error {
	id := c.Params("contest")
	if id == "" {
		id = s.arena.Contests()[0].ID
	}
	target, err := s.arena.Contest(id)
	if err != nil {
		return err
	}
	upload, err := s.site.ReadUpload(c)
	if err != nil {
		return err
	}
	entries := s.remembered(c, id)
	upload.Earlier, upload.Staff = secretsOf(entries), s.signedIn(c)
	upload.Ticket = cmp.Or(upload.Ticket, c.Cookies(ticketCookie(id)))
	if entries, err = s.roomForOneMore(target, entries); err != nil {
		return err
	}
	submission, err := s.arena.Submit(id, upload)
	if err != nil {
		return err
	}
	entries = slices.Insert(entries, 0, remembered{uuid.MustParse(submission.Secret), submission.Uploaded, submission.Pseudonym})
	s.setCookie(c, submissionsCookie(id), encodeRemembered(entries), contest.Retention)
	return s.redirect(c, components.ContestPath(id, "results"), "id", submission.Secret)
}

func (s *server) roomForOneMore(c view.Contest, entries []remembered) ([]remembered, error) {
	if len(entries) < mostRemembered {
		return entries, nil
	}
	watch, err := s.arena.WatchOwn(c.ID, secretsOf(entries), "")
	if err != nil {
		return nil, err
	}
	own, err := watch.Now()
	return makeRoom(entries, c.Kit.Order, own.Submissions), err
}

func (s *server) deleteSubmission(c *fiber.Ctx) error {
	id, err := s.arena.Delete(c.Query("id"))
	if err != nil {
		return err
	}
	if entries := s.remembered(c, id); len(entries) > 0 {
		entries = slices.DeleteFunc(entries, func(e remembered) bool { return e.id.String() == c.Query("id") })
		s.setCookie(c, submissionsCookie(id), encodeRemembered(entries), contest.Retention)
	}
	return s.redirect(c, components.ContestPath(id, ""))
}

func (s *server) withdraw(c *fiber.Ctx) error {
	target, err := s.arena.Contest(c.Params("contest"))
	if err != nil {
		return err
	}
	owner, err := s.owner(c, target.ID)
	if err == nil && owner != nil {
		err = owner.withdrawWeaker()
	}
	if err != nil {
		return err
	}
	return s.redirect(c, components.ContestPath(target.ID, ""))
}
