package web

import (
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
	"flavium/components"
)

// lastPage is beyond any real leaderboard, and keeps offsets from overflowing.
const lastPage = 100_000

func pageNumber(c *fiber.Ctx) int { return min(max(c.QueryInt("page", 1), 1), lastPage) }

func (s *server) contestPage(c *fiber.Ctx) error { return s.showContest(c, c.Params("contest")) }

func (s *server) showContest(c *fiber.Ctx, id string) error {
	if _, err := s.arena.Contest(id); err != nil {
		return err
	}
	key := contestKey{viewer: s.viewer(c), contest: id, page: pageNumber(c)}
	parts, err := s.contestParts(s.contestPages.slot(key), key)
	if err != nil {
		return err
	}
	owner, err := s.owner(c, id)
	if err != nil {
		return err
	}
	staff := parts.contest.Phase != contest.Open && s.signedIn(c) != nil
	if owner == nil && !staff && c.Query("ticket") == "" {
		html, err := parts.page()
		if err != nil {
			return err
		}
		c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
		c.Set(fiber.HeaderCacheControl, "no-cache")
		c.Set(fiber.HeaderVary, "Cookie, Accept-Language")
		return sendPacked(c, html, parts.gzipped)
	}
	page := parts.publicPage()
	page.Staff, page.ShowTask, page.Offered = staff, page.ShowTask || staff, c.Query("ticket")
	if owner != nil {
		if page.Own, page.Yours, page.Pinned, err = owner.parts(parts, s.arena); err != nil {
			return err
		}
	}
	return render(c, key.viewer, page.Show())
}

func (s *server) contestEvents(c *fiber.Ctx) error {
	key := contestKey{viewer: s.viewer(c), contest: c.Params("contest"), page: pageNumber(c)}
	if _, err := s.arena.Contest(key.contest); err != nil {
		return err
	}
	owner, err := s.owner(c, key.contest)
	if err != nil {
		return err
	}
	slot, shape := s.contestPages.slot(key), c.Query("shape")
	var sent sentParts
	if c.Get("Last-Event-ID") == "" { // the page came with this leaderboard a moment ago
		shown, _ := strconv.ParseUint(c.Query("board"), 36, 64)
		sent.board = digest(shown)
	}
	return s.stream(c, func() ([]byte, error) {
		parts, err := s.contestParts(slot, key)
		if err != nil {
			return nil, err
		}
		if shape != "" && shape != parts.shape {
			return nil, errReload
		}
		if owner == nil {
			return parts.frames(&sent), nil
		}
		personal, err := owner.frame(parts, s.arena)
		return append(parts.frames(&sent), personal...), err
	}, arena.ContestTopic(key.contest))
}

// owner is a browser that has submissions or a ticket in a contest.
type owner struct {
	belongings *arena.Belongings
	remembered []remembered

	sentYours, sentPinned digest
}

// owner returns nil for a browser that has neither.
func (s *server) owner(c *fiber.Ctx, contestID string) (*owner, error) {
	entries, code := s.remembered(c, contestID), c.Cookies(ticketCookie(contestID))
	if len(entries) == 0 && code == "" {
		return nil, nil
	}
	belongings, err := s.arena.Belongings(contestID, secretsOf(entries), code)
	return &owner{belongings: belongings, remembered: entries}, err
}

func (o *owner) parts(public *contestParts, a *arena.Arena) (own view.Own, yours, pinned templ.Component, err error) {
	own, err = o.belongings.Now()
	var expired []components.Expired
	if public.contest.Purged(a.Now()) {
		for _, entry := range o.remembered {
			if !slices.ContainsFunc(own.Submissions, func(s view.Submission) bool { return s.Secret == entry.id.String() }) {
				expired = append(expired, components.Expired{Pseudonym: entry.pseudonym, Uploaded: entry.uploaded})
			}
		}
	}
	return own, components.Yours(public.contest, own, expired), components.Pinned(public.contest, own.Rows, public.key.page), err
}

func (o *owner) frame(public *contestParts, a *arena.Arena) ([]byte, error) {
	_, yours, pinned, err := o.parts(public, a)
	u := update{ctx: public.key.viewer.Context(), err: err}
	u.replace("yours", &o.sentYours, yours)
	u.replace("pinned", &o.sentPinned, pinned)
	return u.frame("")
}
