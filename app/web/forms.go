package web

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"flavium/app/contest"
	"flavium/components"
)

// What holds for every form is in this file. It asks before what cannot be undone.
// Sent twice, it acts once. If it succeeds, the next page says what is now true. If it
// is refused, its own page comes back with the reason beside it and with what was typed.

// fields returns what a small form holds. It never reads an upload, or a body that has been refused.
func fields(c *fiber.Ctx) url.Values {
	if c.Request().IsBodyStream() || len(c.Request().Body()) > int(maxForm) {
		return nil
	}
	values, _ := url.ParseQuery(c.Request().PostArgs().String()) // it has just been encoded
	return values
}

// field returns a value of a small form, or else of the address.
func field(c *fiber.Ctx, name string) string { return cmp.Or(fields(c).Get(name), c.Query(name)) }

// ask puts a form's question on a page of its own, unless a script has asked it already.
func (s *server) ask(c *fiber.Ctx) error {
	if c.Method() != fiber.MethodPost || field(c, "ask") == "" {
		return c.Next()
	}
	base := s.site.Path()
	return render(c, s.viewer(c), components.QuestionPage(base+here(c), fields(c), base+s.pagesOfForm(c)[0]))
}

// answerLife is how long a form's answer is kept for the form to be sent again.
const answerLife = 10 * time.Minute

// once gives a form that is sent again, as by a double click, its first answer and does
// nothing more. The form's field "once" tells that from a second use with the same values.
func (s *server) once(act fiber.Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if field(c, "once") == "" {
			return act(c)
		}
		key := contest.HashSecret(c.OriginalURL() + " " + fields(c).Encode())
		answer, err := s.answers.slot(key).get(struct{}{}, func(*fasthttp.Response) (*fasthttp.Response, error) {
			if err := act(c); err != nil {
				return nil, err
			}
			time.AfterFunc(answerLife, func() { s.answers.forget(key) })
			answer := &fasthttp.Response{}
			c.Response().CopyTo(answer)
			return answer, nil
		})
		if err == nil {
			answer.CopyTo(c.Response())
		}
		return err
	}
}

// doneCookie carries what an action did to the page that follows it.
const doneCookie = "flavium-done"

func (s *server) sayDone(c *fiber.Ctx, message string) {
	s.setCookie(c, doneCookie, url.QueryEscape(message), time.Minute)
}

type mistakeKey struct{}

// feedback returns what a page has to say about the form that led to it, or nil. It is said once.
func (s *server) feedback(c *fiber.Ctx) *components.Feedback {
	if mistake, ok := c.Locals(mistakeKey{}).(*components.Feedback); ok {
		return mistake
	}
	done, _ := url.QueryUnescape(c.Cookies(doneCookie)) // we wrote it
	if done == "" {
		return nil
	}
	s.setCookie(c, doneCookie, "", 0)
	return &components.Feedback{Done: done}
}

// showMistake answers a refused form with the page that it came from. That is the next page
// in line if the first is gone, as when someone else has deleted what it showed.
func (s *server) showMistake(c *fiber.Ctx, status int, refusal *contest.Refusal) (err error) {
	mistake := &components.Feedback{Form: c.Path(), Mistake: refusal.Message, Typed: fields(c)}
	pages := s.pagesOfForm(c)

	c.Locals(mistakeKey{}, mistake)
	c.Method(fiber.MethodGet)
	c.Request().Header.SetContentLength(0)
	for _, page := range pages {
		path, query, _ := strings.Cut(page, "?")
		mistake.Page = s.site.Path() + page
		c.Path(path)
		c.Request().URI().SetQueryString(query)
		if err = c.Status(status).RestartRouting(); err == nil {
			break
		}
	}
	return err
}

func (s *server) pagesOfForm(c *fiber.Ctx) []string {
	if isAdmin(c.Path()) {
		return []string{staffPath(field(c, "back")), "/admin"}
	}
	id, _, inContest := strings.Cut(strings.TrimPrefix(c.Path(), "/"), "/")
	if !inContest {
		id = s.arena.Contests()[0].ID
	}
	page := s.viewer(c)
	page.Base = ""
	return []string{page.URL(components.ContestPath(id, ""))}
}

func isAdmin(path string) bool { return strings.HasPrefix(path+"/", "/admin/") }

// staffPath returns the address of a staff page that a form names, or the dashboard's if it names anything else.
func staffPath(path string) string {
	if strings.HasPrefix(path, "/admin/") && !strings.ContainsAny(path, "\\\r\n") && !strings.Contains(path, "..") {
		return path
	}
	return "/admin"
}
