package web

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"log/slog"
	"slices"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/api"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/components"
)

// errReload ends a stream whose page no longer fits, and has the browser load it again.
var errReload = errors.New("the page must be loaded again")

// stream answers with an event stream. Next returns the frames that the viewer has not been sent yet.
func (s *server) stream(c *fiber.Ctx, next func() ([]byte, error), topics ...live.Topic) error {
	feed := func() ([]byte, bool) {
		frame, err := next()
		if err == nil {
			return frame, false
		}
		if _, refused := errors.AsType[*contest.Refusal](err); refused || errors.Is(err, errReload) {
			return live.Event{Name: "reload"}.Frame(), true
		}
		slog.Error("a stream failed", "error", err)
		return nil, true // the browser reconnects
	}
	return api.Stream(c, s.hub, feed, topics...)
}

// digest tells renderings apart. The zero digest is no rendering's.
type digest uint64

var digestSeed = maphash.MakeSeed()

// update gathers the parts of a page that have changed into one frame.
type update struct {
	ctx  context.Context
	html bytes.Buffer
	err  error
}

func (u *update) add(content templ.Component) {
	u.err = errors.Join(u.err, content.Render(u.ctx, &u.html))
}

// replace adds an element's new content, unless that is what was last sent.
func (u *update) replace(id string, sent *digest, content templ.Component) {
	start := u.html.Len()
	u.add(components.Update(id, content))
	if now := digest(maphash.Bytes(digestSeed, u.html.Bytes()[start:])); now == *sent {
		u.html.Truncate(start)
	} else {
		*sent = now
	}
}

// frame returns the changes as one event with an id, which may be empty, or nil if there are none.
func (u *update) frame(id string) ([]byte, error) {
	if u.err != nil || u.html.Len() == 0 {
		return nil, u.err
	}
	return live.Event{ID: id, Data: u.html.Bytes()}.Frame(), nil
}

// fragment is a part of a page that is rendered once for all its viewers.
type fragment struct {
	html   templ.Component
	frame  []byte
	digest digest
}

func newFragment(ctx context.Context, id string, content templ.Component) (*fragment, error) {
	html, err := renderString(ctx, content)
	f := &fragment{html: templ.Raw(html)}
	u := update{ctx: ctx, err: err}
	u.replace(id, &f.digest, f.html)
	f.frame, err = u.frame(sharedID)
	return f, err
}

// sharedID is the id of all shared frames. A request that sends it back is a reconnection.
const sharedID = "seen"

// appendTo adds the fragment's frame to others, unless it is what was last sent. A lone frame is not copied.
func (f *fragment) appendTo(frames []byte, sent *digest) []byte {
	if f.digest == *sent {
		return frames
	}
	if *sent = f.digest; frames == nil {
		return slices.Clip(f.frame)
	}
	return append(frames, f.frame...)
}
