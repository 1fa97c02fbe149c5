package web

import (
	"strconv"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
)

// lastPage is beyond any real leaderboard, and keeps offsets from overflowing.
const lastPage = 100_000

func pageNumber(c *fiber.Ctx) int { return min(max(c.QueryInt("page", 1), 1), lastPage) }

func lastPageOf(rows, perPage int) int { return max((rows+perPage-1)/perPage, 1) }

// contestKeyOf shows all languages where the address names one that the contest does not have.
func (s *server) contestKeyOf(c *fiber.Ctx, id string) (contestKey, error) {
	described, err := s.arena.Contest(id)
	key := contestKey{viewer: s.viewer(c), contest: id, page: pageNumber(c)}
	if err == nil && c.Query("language") != "" {
		language, _ := described.Kit.Language(c.Query("language"))
		key.language = language.Name
	}
	return key, err
}

func (s *server) contestPage(c *fiber.Ctx) error { return s.showContest(c, c.Params("contest")) }

func (s *server) showContest(c *fiber.Ctx, id string) error {
	key, err := s.contestKeyOf(c, id)
	if err != nil {
		return err
	}
	parts, err := s.contestParts(s.contestPages.slot(key), key)
	if err != nil {
		return err
	}
	owner, err := s.owner(c, id)
	if err != nil {
		return err
	}
	staff := parts.contest.Phase != contest.Open && s.signedIn(c) != nil
	v := key.viewer
	if v.Feedback = s.feedback(c); owner == nil && !staff && c.Query("ticket") == "" && v.Feedback == nil {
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
		personal, err := owner.parts(parts, s.arena)
		if err != nil {
			return err
		}
		page.Allowance = personal.allowance.html
		page.HasTicket, page.Yours, page.Pinned = personal.own.Ticket != nil, personal.yours.html, personal.pinned.html
	}
	return render(c, v, page.Show())
}

func (s *server) contestEvents(c *fiber.Ctx) error {
	key, err := s.contestKeyOf(c, c.Params("contest"))
	if err != nil {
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
		personal, err := owner.parts(parts, s.arena)
		if err != nil {
			return nil, err
		}
		frames := personal.allowance.appendTo(parts.frames(&sent), &sent.allowance)
		return personal.pinned.appendTo(personal.yours.appendTo(frames, &sent.yours), &sent.pinned), nil
	}, arena.ContestTopic(key.contest))
}
