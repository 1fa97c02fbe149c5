// Package api serves the JSON calls, with wire types of its own. It also holds
// what the pages share with them: how a request is read, which status a refusal
// gets, and the list of actions that staff can take.
package api

import (
	"errors"
	"log/slog"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/app/store"
)

// Prefix is where the calls are.
const Prefix = "/api/v1"

type server struct {
	arena *arena.Arena
	hub   *live.Hub
	site  Site

	downloads *Budget
}

// Mount adds the calls, /healthz and /metrics to a router.
func Mount(router fiber.Router, a *arena.Arena, hub *live.Hub, site Site, downloads *Budget) {
	s := &server{arena: a, hub: hub, site: site, downloads: downloads}
	router.Get("/healthz", s.health)
	router.Get("/metrics", s.staff(s.metrics))

	v1 := router.Group(Prefix)
	v1.Get("/openapi.yaml", sendOpenAPI)
	v1.Get("/contests", s.listContests)
	v1.Get("/contests/:contest/leaderboard", s.leaderboard)
	v1.Post("/contests/:contest/submissions", s.submit)
	v1.Post("/contests/:contest/tickets", s.takeTicket)
	v1.Get("/submissions/:id", s.submission)
	v1.Get("/submissions/:id/events", s.submissionEvents)
	v1.Get("/submissions/:id/receipt", s.receipt)
	v1.Post("/submissions/:id/choose", s.chooseSubmission)
	v1.Delete("/submissions/:id", s.deleteSubmission)

	admin := v1.Group("/admin")
	admin.Get("/dashboard", s.staff(s.dashboard))
	admin.Get("/workers", s.staff(s.workers))
	admin.Get("/audit", s.staff(s.auditLog))
	admin.Get("/staff", s.staff(s.listStaff))
	admin.Post("/staff", s.staff(s.addStaff))
	admin.Get("/submissions", s.staff(s.search))
	admin.Get("/submissions/:number", s.staff(s.dossier))
	admin.Get("/contests/:contest/leaderboard", s.staff(s.trueLeaderboard))
	admin.Get("/contests/:contest/rejudge", s.staff(s.rejudge))
	admin.Get("/contests/:contest/finale", s.staff(s.finale))
	admin.Post("/contests/:contest/tickets", s.staff(s.issueTickets))
	admin.Post(ReceiptsPath, s.staff(checkReceipts))
	for _, download := range Downloads(a) {
		admin.Get(download.Path, s.staff(download.Send))
	}
	for _, action := range Actions() {
		admin.Post(action.Path, s.staff(action.serveJSON))
	}
}

func (s *server) health(c *fiber.Ctx) error {
	if err := s.arena.Healthy(); err != nil {
		return err
	}
	return c.SendString("ok\n")
}

// StaffHandler is a handler that only staff get to.
type StaffHandler func(*fiber.Ctx, *arena.Staff) error

func (s *server) staff(handler StaffHandler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		staff, err := s.arena.Authenticate(BearerToken(c))
		if err != nil {
			c.Set(fiber.HeaderWWWAuthenticate, "Bearer")
			return err
		}
		return handler(c, staff)
	}
}

// BearerToken returns the token in a request's Authorization header, or "".
func BearerToken(c *fiber.Ctx) string {
	if scheme, token, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return ""
}

// Explain turns any error into a status and what the user is told. An error
// that is not a refusal is logged, and its text kept from the user.
func Explain(c *fiber.Ctx, err error) (int, *contest.Refusal) {
	if refusal, ok := errors.AsType[*contest.Refusal](err); ok {
		return [...]int{
			contest.Invalid: fiber.StatusBadRequest, contest.Unauthorized: fiber.StatusUnauthorized,
			contest.Forbidden: fiber.StatusForbidden, contest.NotFound: fiber.StatusNotFound,
			contest.Conflict: fiber.StatusConflict, contest.TooLarge: fiber.StatusRequestEntityTooLarge,
			contest.TooMany: fiber.StatusTooManyRequests, contest.NoRoom: fiber.StatusInsufficientStorage,
		}[refusal.Reason], refusal
	}
	if failure, ok := errors.AsType[*fiber.Error](err); ok && failure.Code != fiber.StatusInternalServerError {
		switch failure.Code {
		case fiber.StatusNotFound, fiber.StatusMethodNotAllowed:
			return failure.Code, contest.NotFound.Refuse("not_found", "There is nothing at this address. Check it, or go to the start page.")
		case fiber.StatusRequestEntityTooLarge:
			return failure.Code, contest.TooLarge.Refuse("upload_too_large", "The request is too large. Upload the source alone, without test data.")
		case fiber.StatusRequestHeaderFieldsTooLarge:
			return failure.Code, contest.TooLarge.Refuse("headers_too_large", "The request's headers are too large. Clear this site's cookies and try again.")
		default:
			return failure.Code, contest.Invalid.Refuse("bad_request", "The request could not be read, or came too slowly. Try again.")
		}
	}
	// The route, not the address: that may hold a secret.
	slog.Error("a request failed", "route", c.Route().Path, "error", err)
	if store.IsFull(err) {
		return fiber.StatusInsufficientStorage, contest.NoRoom.Refuse("disk_full", "The arena's disk is full. Tell the staff, and try again in a few minutes.")
	}
	return fiber.StatusInternalServerError, contest.Invalid.Refuse("internal_error", "Something went wrong on our side. Try again, and tell the staff if it keeps happening.")
}

// Refusal is the body of every answer that is not a success.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Fail answers an error in JSON.
func Fail(c *fiber.Ctx, err error) error {
	status, refusal := Explain(c, err)
	return c.Status(status).JSON(Refusal{Code: refusal.Code, Message: refusal.Message.String()})
}

const (
	defaultLimit = 100
	maxLimit     = 1000
)

// readRange reads a list's offset and limit. A limit above maxLimit is lowered to it.
func readRange(c *fiber.Ctx) (offset, limit int, err error) {
	offset, badOffset := strconv.Atoi(c.Query("offset", "0"))
	limit, badLimit := strconv.Atoi(c.Query("limit", strconv.Itoa(defaultLimit)))
	if badOffset != nil || badLimit != nil || offset < 0 || limit < 0 {
		return 0, 0, contest.Invalid.RefuseInEnglish("bad_range", "Give limit and offset as whole numbers from 0, such as ?limit=50&offset=100.")
	}
	return offset, min(limit, maxLimit), nil
}

// when returns a value if it applies, and otherwise nil, which is null on the wire.
func when[T any](applies bool, value T) *T {
	if !applies {
		return nil
	}
	return &value
}

// each converts a list. The result is never nil, so it is never null on the wire.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
