package web

import (
	"fmt"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/live"
	"flavium/components"
)

// home is the contest if there is one, and otherwise a list.
func (s *server) home(c *fiber.Ctx) error {
	if contests := s.arena.Contests(); len(contests) == 1 {
		return s.showContest(c, contests[0].ID)
	}
	v := s.viewer(c)
	teasers, err := s.currentTeasers(v)
	if err != nil {
		return err
	}
	return render(c, v, components.ContestsPage(teasers.html))
}

func (s *server) teaserEvents(c *fiber.Ctx) error {
	v := s.viewer(c)
	var topics []live.Topic
	for _, contest := range s.arena.Contests() {
		topics = append(topics, arena.ContestTopic(contest.ID))
	}
	var sent digest
	return s.stream(c, func() ([]byte, error) {
		teasers, err := s.currentTeasers(v)
		if err != nil {
			return nil, err
		}
		return teasers.appendTo(nil, &sent), nil
	}, topics...)
}

func (s *server) currentTeasers(v components.Viewer) (*fragment, error) {
	const top = 3
	var stamps []arena.Stamp
	for _, contest := range s.arena.Contests() {
		stamps = append(stamps, s.arena.Stamp(contest.ID))
	}
	return s.teasers.slot(v).get(fmt.Sprint(stamps), func(*fragment) (*fragment, error) {
		var teasers []components.Teaser
		for _, contest := range s.arena.Contests() {
			board, err := s.arena.Leaderboard(contest.ID, 0, top)
			if err != nil {
				return nil, err
			}
			teasers = append(teasers, components.Teaser{Contest: contest, Top: board, Queue: s.arena.Queue(contest)})
		}
		return newFragment(v.Context(), "contests", components.Teasers(teasers))
	})
}

func (s *server) privacyPage(c *fiber.Ctx) error {
	contest, err := s.arena.Contest(c.Params("contest"))
	if err != nil {
		return err
	}
	return render(c, s.viewer(c), components.PrivacyPage(contest))
}
