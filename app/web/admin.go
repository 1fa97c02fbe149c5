package web

import (
	"cmp"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/api"
	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/components"
)

func (s *server) mountAdmin(admin fiber.Router) {
	admin.Get("/sign-in", s.signInPage)
	admin.Post("/sign-in", s.once(s.signIn))
	admin.Post("/sign-out", s.staff(s.signOut))

	admin.Get("/", s.staff(s.dashboard))
	admin.Get("/submissions", s.staff(s.search))
	admin.Get("/submissions/:number", s.staff(s.dossier))
	admin.Get("/workers", s.staff(s.workers))
	admin.Get("/staff", s.staff(s.staffList))
	admin.Post("/staff", s.staffForm(s.addStaff))
	admin.Get("/contests/:contest", s.staff(s.contestOverview))
	admin.Get("/contests/:contest/results", s.staff(s.contestResults))
	admin.Get("/contests/:contest/finale", s.staff(s.contestFinale))
	admin.Get("/contests/:contest/rehearsal", s.staff(s.rehearsal))
	admin.Get("/contests/:contest/tickets", s.staff(s.contestTickets))
	admin.Post("/contests/:contest/tickets", s.staffForm(s.issueTickets))
	admin.Get("/contests/:contest/data", s.staff(s.contestData))
	admin.Post(api.ReceiptsPath, liftCSRF, s.staff(s.checkReceipts))
	for _, download := range api.Downloads(s.arena) {
		admin.Get(download.Path, s.staff(download.Send))
	}
	for _, action := range api.Actions() {
		admin.Post(action.Path, s.staffForm(s.act(action)))
	}
}

func (s *server) act(action api.Action) api.StaffHandler {
	return func(c *fiber.Ctx, staff *arena.Staff) error {
		var params api.Params
		if err := c.BodyParser(&params); err != nil {
			return contest.Invalid.RefuseInEnglish("bad_form", "Write a whole number, without a unit.")
		}
		done, err := action.Do(c, staff, params)
		if err != nil {
			return err
		}
		s.sayDone(c, done.Message)
		return c.Redirect(s.site.Path()+staffPath(cmp.Or(field(c, "then"), field(c, "back"))), fiber.StatusSeeOther)
	}
}

// staffForm handles a form of the staff's: once, and only if its object is still as the page showed it.
func (s *server) staffForm(handler api.StaffHandler) fiber.Handler {
	return s.staff(func(c *fiber.Ctx, staff *arena.Staff) error {
		return s.once(func(c *fiber.Ctx) error {
			s.staffForms.Add(1)
			if seen := field(c, "seen"); seen != "" {
				s.acting.Lock()
				defer s.acting.Unlock()
				if now, err := api.State(staff, c.Params("contest"), api.Number(c)); err != nil || now != seen {
					return cmp.Or[error](err, contest.Conflict.RefuseInEnglish("changed",
						"Nothing was done, because this has changed since the page showed it. Look at it as it is now, and decide again."))
				}
			}
			return handler(c, staff)
		})(c)
	})
}

// staffPage is a live page for staff.
type staffPage struct {
	title string
	// content is called again after each change. It must not use the request.
	content func() (templ.Component, error)
	// progress has it follow running jobs too, so it had better make no large query.
	progress bool
}

// staleAfter is how soon a staff page is rendered again when nothing has changed, for what ages.
const staleAfter = 5 * time.Second

// showStaffPage answers with the page or, at the same address, with its stream.
func (s *server) showStaffPage(c *fiber.Ctx, staff *arena.Staff, page staffPage) error {
	v := s.staffViewer(c, staff)
	v.Here = here(c)
	content, err := page.content()
	if err != nil {
		return err
	}
	if !strings.Contains(c.Get(fiber.HeaderAccept), "text/event-stream") {
		v.Feedback = s.feedback(c)
		return render(c, v, components.AdminPage(page.title, content))
	}

	topics := []live.Topic{arena.StaffTopic()}
	if page.progress {
		topics = append(topics, arena.ProgressTopic())
	}
	var (
		session  = c.Cookies(sessionCookie)
		sent     digest
		version  uint64
		rendered time.Time
	)
	return s.stream(c, func() ([]byte, error) {
		if _, err := s.arena.Session(session); err != nil {
			return nil, err
		}
		if !page.progress && version == staff.Version() && time.Since(rendered) < staleAfter {
			return nil, nil
		}
		version, rendered = staff.Version(), time.Now()
		content, err := page.content()
		if err != nil {
			return nil, err
		}
		v.Once = s.staffForms.Load()
		u := update{ctx: v.Context()}
		u.replace("content", &sent, content)
		return u.frame("")
	}, topics...)
}
