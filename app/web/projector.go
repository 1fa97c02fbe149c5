package web

import (
	"strconv"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
	"flavium/assets"
	"flavium/components"
)

// projectors hold what is rendered for the projector pages. Nothing on their
// streams is personal, so all with the same viewer share it, staff too.
type projectors struct {
	scenes cache[projectorKey, arena.BoardStamp, scene]
	queues cache[projectorKey, view.NowAndNext, fragment]
}

type projectorKey struct {
	viewer  components.Viewer
	contest string
}

type scene struct {
	contest view.Contest
	*fragment
}

// projector returns a function that gives the parts of a request's projector page as they are then.
func (s *server) projector(c *fiber.Ctx) (func() (*scene, *fragment, error), error) {
	key := projectorKey{viewer: s.viewer(c), contest: c.Params("contest")}
	if _, err := s.arena.Contest(key.contest); err != nil {
		return nil, err
	}
	ctx, scenes, queues := key.viewer.Context(), s.projectors.scenes.slot(key), s.projectors.queues.slot(key)
	return func() (*scene, *fragment, error) {
		shown, err := scenes.get(s.arena.Stamp(key.contest).Board, func(*scene) (*scene, error) {
			described, err := s.arena.Contest(key.contest)
			if err != nil {
				return nil, err
			}
			projection, err := s.arena.Projection(key.contest)
			if err != nil {
				return nil, err
			}
			rendered, err := newFragment(ctx, "scene", components.Scene(described, projection))
			return &scene{described, rendered}, err
		})
		if err != nil {
			return nil, nil, err
		}
		now := s.arena.NowAndNext(shown.contest)
		queue, err := queues.get(now, func(*fragment) (*fragment, error) { return newFragment(ctx, "floor", components.NowAndNext(now)) })
		return shown, queue, err
	}, nil
}

// projectorShape changes only with a new version of Flavium, because loading the page again ends full screen.
func projectorShape() string {
	return contest.HashSecret(assets.URL("arena.js") + assets.URL("arena.css") + assets.URL("projector.js") + assets.URL("projector.css"))[:8]
}

func (s *server) projectorPage(c *fiber.Ctx) error {
	parts, err := s.projector(c)
	if err != nil {
		return err
	}
	shown, queue, err := parts()
	if err != nil {
		return err
	}
	v, id := s.viewer(c), shown.contest.ID
	page := components.ProjectorPage{
		Contest: shown.contest.Contest, Join: components.ContestPath(id, ""), Scene: shown.html, NowAndNext: queue.html,
		Stream: v.URL(components.ContestPath(id, "projector/events"), "shape", projectorShape()),
	}
	if len(s.arena.Contests()) == 1 {
		page.Join = "/"
	}
	if s.signedIn(c) != nil {
		page.CSRF = csrfToken(c)
	}
	return render(c, v, page.Show())
}

func (s *server) projectorEvents(c *fiber.Ctx) error {
	parts, err := s.projector(c)
	if err != nil {
		return err
	}
	outdated := c.Query("shape", projectorShape()) != projectorShape()
	var sentScene, sentQueue digest
	return s.stream(c, func() ([]byte, error) {
		if outdated {
			return nil, errReload
		}
		shown, queue, err := parts()
		if err != nil {
			return nil, err
		}
		return queue.appendTo(shown.appendTo(nil, &sentScene), &sentQueue), nil
	}, arena.ContestTopic(c.Params("contest")), arena.ProgressTopic())
}

func (s *server) contestFinale(c *fiber.Ctx, staff *arena.Staff) error {
	return s.showContestTab(c, staff, func(summary view.ContestSummary) (templ.Component, error) {
		finale, err := staff.Finale(summary.ID)
		return components.ContestFinale(summary, finale, scoreboard.UsualTop), err
	})
}

// rehearsal is a projector page of its own, whose step is in its address.
func (s *server) rehearsal(c *fiber.Ctx, staff *arena.Staff) error {
	described, err := s.arena.Contest(c.Params("contest"))
	if err != nil {
		return err
	}
	top := c.QueryInt("top")
	projection, err := staff.Rehearse(described.ID, top, c.QueryInt("step"), c.QueryInt("by", 1))
	if err != nil {
		return err
	}
	v, shown := s.viewer(c), components.Scene(described, projection)
	if c.Get("HX-Request") != "" {
		return render(c, v, shown)
	}
	address := v.URL("/admin/contests/"+described.ID+"/rehearsal", "top", strconv.Itoa(top))
	return render(c, v, components.ProjectorPage{Contest: described.Contest, Rehearsal: address, Scene: shown}.Show())
}
