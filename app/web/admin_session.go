package web

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"

	"github.com/gofiber/fiber/v2"

	"flavium/app/api"
	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/components"
)

const sessionCookie = "flavium-staff"

// signedIn returns who is signed in in a browser, or nil.
func (s *server) signedIn(c *fiber.Ctx) *arena.Staff {
	staff, _ := s.arena.Session(c.Cookies(sessionCookie)) // on a public page, any failure means nobody
	return staff
}

// csrfToken is what a form must repeat. Only a page of ours can have told it.
func csrfToken(c *fiber.Ctx) string { return contest.HashSecret("form " + c.Cookies(sessionCookie)) }

// staff lets only a signed-in browser through, and only its own forms.
func (s *server) staff(handler api.StaffHandler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		staff, err := s.arena.Session(c.Cookies(sessionCookie))
		if _, refused := errors.AsType[*contest.Refusal](err); refused {
			page := components.SignInPage{Then: here(c)}
			if c.Method() == fiber.MethodPost {
				page = components.SignInPage{Then: field(c, "back"), Fault: "That was not done, because you are no longer signed in. Sign in, and do it again."}
			}
			return s.showSignIn(c.Status(fiber.StatusUnauthorized), page)
		}
		if err != nil {
			return err
		}
		if c.Method() == fiber.MethodPost && subtle.ConstantTimeCompare([]byte(c.FormValue("csrf")), []byte(csrfToken(c))) != 1 {
			return contest.Forbidden.RefuseInEnglish("stale_form", "That was not done, because the form was from an earlier sign-in. Do it again.")
		}
		return handler(c, staff)
	}
}

// staffViewer is viewer for the staff pages, which are in English.
func (s *server) staffViewer(c *fiber.Ctx, staff *arena.Staff) components.Viewer {
	v := s.viewer(c)
	v.Once = s.staffForms.Load()
	v.Language, v.Chosen, v.Staff, v.CSRF = components.English, false, staff.Name, csrfToken(c)
	return v
}

// signInPage uses a link's code only when its button is pressed, because mail scanners and chat previews open links.
func (s *server) signInPage(c *fiber.Ctx) error {
	return s.showSignIn(c, components.SignInPage{Code: c.Query("code")})
}

func (s *server) showSignIn(c *fiber.Ctx, page components.SignInPage) error {
	if mistake, _ := c.Locals(mistakeKey{}).(*components.Feedback); mistake != nil {
		page.Fault = mistake.Mistake.String()
	}
	page.Once = rand.Text()
	return render(c, s.viewer(c), page.Show())
}

func (s *server) signIn(c *fiber.Ctx) error {
	session, err := s.arena.SignIn(c.FormValue("token"))
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused && refusal.Reason == contest.Unauthorized {
		return s.showSignIn(c.Status(fiber.StatusUnauthorized),
			components.SignInPage{Then: field(c, "then"), Fault: "That token is wrong, or that link has been used or is more than a day old."})
	}
	if err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, session, arena.SessionLife)
	return c.Redirect(s.site.Path()+staffPath(field(c, "then")), fiber.StatusSeeOther)
}

func (s *server) signOut(c *fiber.Ctx, _ *arena.Staff) error {
	if err := s.arena.SignOut(c.Cookies(sessionCookie)); err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, "", 0)
	return s.redirect(c, "/")
}

// here returns a request's own path and query.
func here(c *fiber.Ctx) string {
	if query := c.Request().URI().QueryString(); len(query) > 0 {
		return c.Path() + "?" + string(query)
	}
	return c.Path()
}
