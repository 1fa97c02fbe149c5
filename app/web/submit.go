package web

import (
	"cmp"
	"errors"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
	"flavium/components"
)

// stillWaiting is how many of a browser's latest uploads the queue looks for, to let it take turns with others.
const stillWaiting = 64

// submit sends the student on to the private page of their new submission.
func (s *server) submit(c *fiber.Ctx) error {
	id := c.Params("contest")
	if id == "" {
		id = s.arena.Contests()[0].ID
	}
	if _, err := s.arena.Contest(id); err != nil {
		return err
	}
	upload, err := s.site.ReadUpload(c)
	if err != nil {
		return err
	}
	own := s.uploads(c, id)
	upload.Earlier, upload.Staff = own.secrets(stillWaiting), s.signedIn(c)
	upload.Ticket = cmp.Or(upload.Ticket, c.Cookies(ticketCookie(id)))

	submission, err := s.submitAs(&own, id, upload)
	if err != nil {
		return err
	}
	s.owners.forget(ownerOf(c, id)) // in case the browser misses its new cookie
	s.setCookie(c, uploadsCookie(id), own.encode(), contest.Retention)
	return s.redirect(c, components.ContestPath(id, "results"), "id", submission.Secret)
}

// submitAs gives an upload the browser's next free id. Other tabs may have taken some since the cookie was set.
func (s *server) submitAs(own *uploads, contestID string, upload arena.Upload) (submission view.Submission, err error) {
	for range mostDerived {
		upload.Secret = own.take()
		if submission, err = s.arena.Submit(contestID, upload); !errors.Is(err, arena.ErrSecretTaken) {
			break
		}
	}
	return submission, err
}

// deleteSubmission takes one that is gone already for deleted, as it is after a double click.
func (s *server) deleteSubmission(c *fiber.Ctx) error {
	id, err := s.arena.Delete(c.Query("id"))
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused && refusal.Code == "unknown_submission" {
		id, err = c.Params("contest"), nil
	}
	if err != nil {
		return err
	}
	s.sayDone(c, components.Deleted(s.viewer(c).Context()))
	return s.redirect(c, components.ContestPath(id, ""))
}

func (s *server) withdraw(c *fiber.Ctx) error {
	id, withdrawn := c.Params("contest"), 0
	owner, err := s.owner(c, id)
	if err == nil && owner != nil {
		withdrawn, err = owner.withdrawWeaker()
	}
	if err != nil {
		return err
	}
	s.sayDone(c, components.Withdrawn(s.viewer(c).Context(), withdrawn))
	return s.redirect(c, components.ContestPath(id, ""))
}

func (s *server) choose(c *fiber.Ctx) error {
	id, err := s.arena.Choose(c.Query("id"))
	if err != nil {
		return err
	}
	return s.redirect(c, components.ContestPath(id, "results"), "id", c.Query("id"))
}
