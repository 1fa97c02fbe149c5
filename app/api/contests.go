package api

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/contest"
	"flavium/app/view"
)

type contestInfo struct {
	ID             string                 `json:"id"`
	Title          string                 `json:"title"`
	Phase          contest.Phase          `json:"phase"`
	Frozen         bool                   `json:"frozen"`
	Opens          *time.Time             `json:"opens"`
	Freezes        *time.Time             `json:"freezes"`
	Closes         *time.Time             `json:"closes"`
	UploadFilename string                 `json:"upload_filename"`
	Submission     contest.SubmissionKind `json:"submission"`
	Requires       []string               `json:"requires"`
	Languages      []language             `json:"languages"`
	UploadLimit    contest.Bytes          `json:"upload_limit_bytes"`
	Tickets        contest.TicketMode     `json:"tickets"`
	Waiting        int                    `json:"waiting"`
	Announcements  []announcement         `json:"announcements"`
}

type language struct {
	Name       string   `json:"name"`
	Title      string   `json:"title"`
	Extensions []string `json:"extensions"`
	Version    *string  `json:"version"`
	Commands   []string `json:"commands"`
}

type announcement struct {
	ID       int64     `json:"id"`
	Text     string    `json:"text"`
	PostedAt time.Time `json:"posted_at"`
}

func (s *server) wireContest(c view.Contest) contestInfo {
	date := func(t time.Time) *time.Time { return when(!t.IsZero(), t.UTC()) }
	return contestInfo{
		ID: c.ID, Title: c.Title, Phase: c.Phase, Frozen: c.Frozen,
		Opens: date(c.Dates.Opens), Freezes: date(c.Dates.Freezes), Closes: date(c.Dates.Closes),
		Submission: c.Kit.Submission, Requires: append([]string{}, c.Kit.Requires...),
		Languages: each(c.Kit.NamedLanguages(), func(l contest.Language) language {
			return language{Name: l.Name, Title: l.Title, Extensions: l.Extensions, Version: when(l.Version != "", l.Version), Commands: append([]string{}, l.Commands...)}
		}),
		UploadFilename: c.Kit.FileName(c.Kit.Languages[0].Name), UploadLimit: c.Kit.Limits.Upload, Tickets: c.Tickets,
		Waiting: s.arena.Queue(c).Waiting,
		Announcements: each(c.Announcements, func(a view.Announcement) announcement {
			return announcement{ID: a.ID, Text: a.Text, PostedAt: a.Posted}
		}),
	}
}

func (s *server) listContests(c *fiber.Ctx) error {
	return c.JSON(struct {
		Contests []contestInfo `json:"contests"`
	}{each(s.arena.Contests(), s.wireContest)})
}

type leaderboard struct {
	Total     int     `json:"total"`
	Entries   []entry `json:"entries"`
	Baselines []entry `json:"baselines"`
	Pending   int     `json:"pending"`
	// Withheld counts the first places, which a reveal has not come to and Entries lacks.
	Withheld int `json:"withheld"`
}

type entry struct {
	Rank      *int            `json:"rank"`
	Pseudonym string          `json:"pseudonym"`
	Language  *string         `json:"language"`
	Score     *float64        `json:"score"`
	TimeMS    *float64        `json:"time_ms"`
	FastestMS *float64        `json:"fastest_ms"`
	SlowestMS *float64        `json:"slowest_ms"`
	Runs      int             `json:"runs"`
	TooClose  bool            `json:"too_close"`
	Metrics   contest.Metrics `json:"metrics"`
	// Final is a finalist's verdict in the final, which the figures are then from.
	Final *contest.Verdict `json:"final"`
}

func (s *server) leaderboard(c *fiber.Ctx) error { return s.sendLeaderboard(c, s.arena.LeaderboardIn) }

func (s *server) sendLeaderboard(c *fiber.Ctx, read func(contestID, language string, offset, limit int) (view.Leaderboard, error)) error {
	offset, limit, err := readRange(c)
	if err != nil {
		return err
	}
	described, err := s.arena.Contest(c.Params("contest"))
	if err != nil {
		return err
	}
	board, err := read(described.ID, c.Query("language"), offset, limit)
	if err != nil {
		return err
	}
	answer := leaderboard{Total: board.Total, Entries: []entry{}, Baselines: []entry{}, Pending: board.PendingTotal, Withheld: len(board.Contenders)}
	for _, row := range board.Rows {
		list := &answer.Entries
		if row.Rank == 0 {
			list = &answer.Baselines
		}
		ms := func(d time.Duration) *float64 {
			return when(!row.Failed() && described.Kit.Timed(), contest.Milliseconds(d))
		}
		wired := entry{
			Rank: when(row.Rank > 0, row.Rank), Pseudonym: row.Pseudonym, Score: when(!row.Failed(), row.Score), TimeMS: ms(row.Time),
			FastestMS: ms(row.Spread.Fastest), SlowestMS: ms(row.Spread.Slowest),
			Language: when(row.Language != "", row.Language), Runs: row.Spread.Runs, TooClose: row.TooClose, Metrics: described.Published(row.Metrics),
		}
		if row.Final != nil {
			wired.Final = &row.Final.Verdict
		}
		*list = append(*list, wired)
	}
	return c.JSON(answer)
}

func (s *server) takeTicket(c *fiber.Ctx) error {
	ticket, err := s.arena.TakeTicket(c.Params("contest"))
	if err != nil {
		return err
	}
	return c.Status(fiber.StatusCreated).JSON(struct {
		Ticket    string `json:"ticket"`
		Pseudonym string `json:"pseudonym"`
	}{ticket.Code, ticket.Pseudonym})
}
