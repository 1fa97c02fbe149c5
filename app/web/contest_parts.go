package web

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/a-h/templ"
	"github.com/valyala/fasthttp"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
	"flavium/assets"
	"flavium/components"
)

// contestKey names a contest page that is the same for all who have no cookie.
type contestKey struct {
	viewer   components.Viewer
	contest  string
	page     int
	language string // that the leaderboard is narrowed to, if any
}

// contestParts are the public parts of a contest page at one moment.
type contestParts struct {
	key     contestKey
	stamp   arena.Stamp
	contest view.Contest
	rows    []view.Row // those of the last page, if the key names a page beyond it
	// shape stands for what no stream updates. When it changes, open pages load again.
	shape string

	announcements, phase, queue, board *fragment
	queueAndBoard                      func() []byte // their frames in one piece: a result changes both

	page    func() ([]byte, error) // the whole page for a viewer without a cookie
	gzipped func() []byte
}

func (s *server) contestParts(slot *slot[arena.Stamp, contestParts], key contestKey) (*contestParts, error) {
	stamp := s.arena.Stamp(key.contest)
	return slot.get(stamp, func(last *contestParts) (*contestParts, error) {
		ctx := key.viewer.Context()
		p := &contestParts{key: key}
		var err error
		part := func(id string, content templ.Component) *fragment {
			f, failure := newFragment(ctx, id, content)
			err = errors.Join(err, failure)
			return f
		}
		if last != nil && last.stamp.Board == stamp.Board {
			*p = *last
		} else {
			if p.contest, err = s.arena.Contest(key.contest); err != nil {
				return nil, err
			}
			var board view.Leaderboard
			board, err = s.arena.LeaderboardIn(key.contest, key.language, (key.page-1)*components.PageRows, components.PageRows)
			page := min(key.page, lastPageOf(board.Total, components.PageRows))
			if page < key.page {
				board, err = s.arena.LeaderboardIn(key.contest, key.language, (page-1)*components.PageRows, components.PageRows)
			}
			p.shape, p.rows = shapeOf(p.contest), board.Rows
			p.announcements = part("announcements", components.Announcements(p.contest))
			p.phase = part("phase", components.Phase(p.contest))
			p.board = part("board", components.Board(p.contest, board, page))
		}
		p.stamp, p.queue = stamp, part("queue", components.QueueLength(s.arena.Queue(p.contest)))
		p.queueAndBoard = sync.OnceValue(func() []byte { return p.board.appendTo(p.queue.appendTo(nil, new(digest)), new(digest)) })
		p.page = sync.OnceValues(func() ([]byte, error) {
			var html bytes.Buffer
			err := p.publicPage().Show().Render(ctx, &html)
			return html.Bytes(), err
		})
		p.gzipped = sync.OnceValue(func() []byte {
			html, _ := p.page() // it has been asked for, and its error handled
			return fasthttp.AppendGzipBytesLevel(nil, html, gzip.DefaultCompression)
		})
		return p, err
	})
}

func shapeOf(c view.Contest) string {
	return contest.HashSecret(fmt.Sprint(c.Phase, c.Title, c.Introduction, c.LeaderboardHints, c.PrivacyNote, c.Tickets,
		c.Kit.Submission, c.Kit.Requires, c.Kit.Languages, c.Kit.Limits, len(c.Starters), assets.URL("arena.js"), assets.URL("arena.css")))[:8]
}

// publicPage is the page with nothing personal in it.
func (p *contestParts) publicPage() components.ContestPage {
	return components.ContestPage{
		Contest: p.contest, Page: p.key.page, Language: p.key.language, ShowTask: p.contest.Phase != contest.Upcoming,
		Stream: p.key.viewer.URL(components.ContestPath(p.key.contest, "events"),
			"page", strconv.Itoa(p.key.page), "language", p.key.language, "shape", p.shape, "board", strconv.FormatUint(uint64(p.board.digest), 36)),
		Announcements: p.announcements.html, Phase: p.phase.html, Queue: p.queue.html, Board: p.board.html,
		Allowance: templ.NopComponent, Yours: templ.NopComponent, Pinned: templ.NopComponent,
	}
}

// sentParts is what one stream has been sent.
type sentParts struct{ announcements, phase, queue, board, allowance, yours, pinned digest }

func (p *contestParts) frames(sent *sentParts) []byte {
	frames := p.phase.appendTo(p.announcements.appendTo(nil, &sent.announcements), &sent.phase)
	if frames == nil && sent.queue != p.queue.digest && sent.board != p.board.digest {
		sent.queue, sent.board = p.queue.digest, p.board.digest
		return slices.Clip(p.queueAndBoard())
	}
	return p.board.appendTo(p.queue.appendTo(frames, &sent.queue), &sent.board)
}
