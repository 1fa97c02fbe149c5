// Package web serves the student, projector and staff pages with their event
// streams, and puts the guards around every request, JSON calls included.
package web

import (
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"
	"github.com/valyala/fasthttp"

	"flavium/app/api"
	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/components"
)

type server struct {
	arena *arena.Arena
	hub   *live.Hub
	site  api.Site
	disk  Disk

	bodies, pages, downloads *api.Budget
	rendering                chan struct{} // holds a token for each result page that is being made

	contestPages cache[contestKey, arena.Stamp, contestParts]
	projectors   projectors
	owners       cache[ownerKey, *contest.Contest, owner]
	answers      cache[string, struct{}, fasthttp.Response] // to forms
	languages    cache[string, struct{}, components.Language]
	teasers      cache[components.Viewer, string, fragment]
	samples      cache[string, string, io.SectionReader]

	// acting is held from comparing a staff form with what it saw until its action is done.
	acting sync.Mutex
	// staffForms counts the staff's forms that have been sent, so that those shown afterwards are new ones.
	staffForms atomic.Uint64
}

// New returns the arena's whole HTTP side, ready to listen.
func New(a *arena.Arena, hub *live.Hub, site api.Site, disk Disk) *fiber.App {
	s := &server{
		arena: a, hub: hub, site: site, disk: disk, rendering: make(chan struct{}, pagesAtOnce),
		bodies: api.NewBudget(bodiesMemory), pages: api.NewBudget(pagesMemory), downloads: api.NewBudget(downloadsMemory),
	}
	s.owners.size, s.answers.size = 2048, 2048 // a large course
	app := fiber.New(fiber.Config{
		Immutable:                    true, // or a request's strings turn into the next one's
		CaseSensitive:                true,
		DisableStartupMessage:        true,
		DisablePreParseMultipartForm: true, // it would spill uploads into temporary files
		StreamRequestBody:            true,
		ErrorHandler:                 s.fail,
	})
	s.limit(app.Server())
	app.Use(recover.New(recover.Config{EnableStackTrace: true}), s.readBody, s.guard)

	api.Mount(app, a, hub, site, s.downloads)
	app.Use(s.ask)
	s.mountAdmin(app.Group("/admin"))
	app.Get("/assets/:name", serveAsset)
	app.Get("/robots.txt", func(c *fiber.Ctx) error { return c.SendString("User-agent: *\nDisallow: /\n") })

	app.Get("/", s.home)
	app.Get("/events", s.teaserEvents)
	app.Post("/submit", s.once(s.submit))
	app.Get("/results", s.resultPage)

	app.Get("/:contest", s.contestPage)
	app.Get("/:contest/events", s.contestEvents)
	app.Get("/:contest/projector", s.projectorPage)
	app.Get("/:contest/projector/events", s.projectorEvents)
	app.Get("/:contest/privacy", s.privacyPage)
	app.Get("/:contest/starter", s.starter)
	app.Get("/:contest/samples.zip", s.sampleArchive)
	app.Post("/:contest/submit", s.once(s.submit))
	app.Post("/:contest/withdraw", s.once(s.withdraw))
	app.Post("/:contest/ticket", s.useTicket)
	app.Post("/:contest/ticket/new", s.once(s.takeTicket))
	app.Post("/:contest/ticket/forget", s.forgetTicket)
	app.Get("/:contest/results", s.resultPage)
	app.Get("/:contest/results/events", s.resultEvents)
	app.Get("/:contest/results/title", s.resultTitle)
	app.Get("/:contest/results/log", s.resultLog)
	app.Get("/:contest/results/receipt", s.receipt)
	app.Post("/:contest/results/choose", s.once(s.choose))
	app.Post("/:contest/results/delete", s.deleteSubmission)
	return app
}

// Heartbeat returns the frame that tells pages the arena's time, and that their stream is alive.
func Heartbeat(now time.Time) []byte {
	return live.Event{Name: "clock", Data: strconv.AppendInt(nil, now.UnixMilli(), 10)}.Frame()
}

// fail answers any error: in JSON to a program, on its own page to a form, and otherwise with an error page.
func (s *server) fail(c *fiber.Ctx, err error) error {
	c.Response().ResetBody()
	c.Response().Header.Del(fiber.HeaderContentDisposition)
	c.Response().Header.Del(fiber.HeaderContentEncoding)
	secure(c)
	if path := c.Path(); strings.HasPrefix(path, "/api/") || path == "/metrics" || path == "/healthz" {
		return api.Fail(c, err)
	}
	status, refusal := api.Explain(c, err)
	if c.Method() == fiber.MethodPost && refusal.Code != "not_found" {
		if s.showMistake(c, status, refusal) == nil {
			return nil
		}
		c.Response().ResetBody()
	}
	c.Status(status)
	if isAdmin(c.Path()) {
		return render(c, s.viewer(c), components.AdminRefusalPage(refusal.Message))
	}
	id, _, _ := strings.Cut(strings.TrimPrefix(c.Path(), "/"), "/")
	known, _ := s.arena.Contest(id) // without one, the page leads to the start page
	return render(c, s.viewer(c), components.RefusalPage(status, refusal.Message, known.Contest))
}
