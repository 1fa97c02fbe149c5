package web

import (
	"net/url"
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
	admin.Post("/sign-in", s.signIn)
	admin.Post("/sign-out", s.staff(s.signOut))

	admin.Get("/", s.staff(s.dashboard))
	admin.Get("/submissions", s.staff(s.search))
	admin.Get("/submissions/:number", s.staff(s.dossier))
	admin.Get("/workers", s.staff(s.workers))
	admin.Get("/staff", s.staff(s.staffList))
	admin.Post("/staff", s.staff(s.addStaff))
	admin.Get("/contests/:contest", s.staff(s.contestOverview))
	admin.Get("/contests/:contest/results", s.staff(s.contestResults))
	admin.Get("/contests/:contest/finale", s.staff(s.contestFinale))
	admin.Get("/contests/:contest/rehearsal", s.staff(s.rehearsal))
	admin.Get("/contests/:contest/tickets", s.staff(s.contestTickets))
	admin.Post("/contests/:contest/tickets", s.staff(s.issueTickets))
	admin.Get("/contests/:contest/data", s.staff(s.contestData))
	admin.Post(api.ReceiptsPath, liftCSRF, s.staff(s.checkReceipts))
	for _, download := range api.Downloads(s.arena) {
		admin.Get(download.Path, s.staff(download.Send))
	}
	for _, action := range api.Actions() {
		admin.Post(action.Path, s.staff(s.act(action)))
	}
}

// doneCookie carries what an action did to the page that follows it.
const doneCookie = "flavium-done"

func (s *server) act(action api.Action) api.StaffHandler {
	return func(c *fiber.Ctx, staff *arena.Staff) error {
		var params api.Params
		if err := c.BodyParser(&params); err != nil {
			return contest.Invalid.RefuseInEnglish("bad_form", "A field that needs a whole number has something else. Go back and mend it.")
		}
		done, err := action.Do(c, staff, params)
		if err != nil {
			return err
		}
		s.setCookie(c, doneCookie, url.QueryEscape(done.Message), time.Minute)
		return c.Redirect(s.site.Path()+back(c), fiber.StatusSeeOther)
	}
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
	v.Here = c.Path()
	if query := c.Request().URI().QueryString(); len(query) > 0 {
		v.Here += "?" + string(query)
	}
	content, err := page.content()
	if err != nil {
		return err
	}
	if !strings.Contains(c.Get(fiber.HeaderAccept), "text/event-stream") {
		done, _ := url.QueryUnescape(c.Cookies(doneCookie)) // we wrote it
		if done != "" {
			s.setCookie(c, doneCookie, "", 0)
		}
		return render(c, v, components.AdminPage(page.title, done, content))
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
		u := update{ctx: v.Context()}
		u.replace("content", &sent, content)
		return u.frame("")
	}, topics...)
}
