package arena

import (
	"slices"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
	"flavium/queue"
)

// Contests returns all contests, in the configuration's order. There is at least one.
func (a *Arena) Contests() []view.Contest {
	var all []view.Contest
	for _, h := range a.setup.Load().contests {
		all = append(all, a.describe(h.current.Load()))
	}
	return all
}

// Contest returns one contest.
func (a *Arena) Contest(id string) (view.Contest, error) {
	s, err := a.scoreboard(id)
	if err != nil {
		return view.Contest{}, err
	}
	return a.describe(s), nil
}

// Task returns a contest to someone who may read its task, starter file and
// samples: anyone once it has opened, and before that only staff.
func (a *Arena) Task(id string, staff *Staff) (view.Contest, error) {
	c, err := a.Contest(id)
	if err == nil && c.Phase == contest.Upcoming && staff == nil {
		return view.Contest{}, scoreboard.NotOpened()
	}
	return c, err
}

func (a *Arena) describe(s *scoreboard.Scoreboard) view.Contest {
	dates, now := s.Dates(), a.now()
	described := view.Contest{Contest: s.Contest(), Dates: dates, Phase: dates.Phase(now), Frozen: dates.Frozen(now)}
	for _, announcement := range *a.announcements.Load() {
		if announcement.Contest == "" || announcement.Contest == described.ID {
			described.Announcements = append(described.Announcements, announcement)
		}
	}
	return described
}

// Leaderboard returns a page of the public leaderboard, which is empty before the opening.
func (a *Arena) Leaderboard(contestID string, offset, limit int) (view.Leaderboard, error) {
	return a.LeaderboardIn(contestID, "", offset, limit)
}

// LeaderboardIn is Leaderboard with just the rows in one language, unless that is empty.
func (a *Arena) LeaderboardIn(contestID, language string, offset, limit int) (view.Leaderboard, error) {
	s, err := a.scoreboard(contestID)
	if err != nil {
		return view.Leaderboard{}, err
	}
	return a.publicPage(s, language, offset, limit), nil
}

func (a *Arena) publicPage(s *scoreboard.Scoreboard, language string, offset, limit int) view.Leaderboard {
	if s.Stage(a.now()) == scoreboard.Upcoming {
		return view.Leaderboard{}
	}
	return s.For(scoreboard.Public).PageIn(language, offset, limit)
}

// Leaderboard returns a page of the true leaderboard, frozen or not.
func (s *Staff) Leaderboard(contestID string, offset, limit int) (view.Leaderboard, error) {
	return s.LeaderboardIn(contestID, "", offset, limit)
}

// LeaderboardIn is Leaderboard with just the rows in one language, unless that is empty.
func (s *Staff) LeaderboardIn(contestID, language string, offset, limit int) (view.Leaderboard, error) {
	board, err := s.arena.scoreboard(contestID)
	if err != nil {
		return view.Leaderboard{}, err
	}
	return board.For(scoreboard.Staff).PageIn(language, offset, limit), nil
}

// Projection returns what a contest's projectors show.
func (a *Arena) Projection(contestID string) (view.Projection, error) {
	s, err := a.scoreboard(contestID)
	if err != nil || s.Stage(a.now()) == scoreboard.Upcoming {
		return view.Projection{}, err
	}
	return s.Projection(), nil
}

// Queue returns what the public may know of a contest's part in the queue.
func (a *Arena) Queue(c view.Contest) view.Queue {
	snapshot := a.queue.Snapshot()
	shown := view.Queue{Waiting: snapshot.Count(c.ID), Ahead: snapshot.Ahead(c.ID), Paused: snapshot.Paused(c.ID)}
	for _, claim := range snapshot.Running {
		if shown.Busy = true; mayName(c, claim.Job) {
			shown.Running = claim.Pseudonym
		}
	}
	return shown
}

// NowAndNext returns who runs now in a contest and who is next, as far as the public may know.
func (a *Arena) NowAndNext(c view.Contest) view.NowAndNext {
	shown, snapshot := view.NowAndNext{Queue: a.Queue(c)}, a.queue.Snapshot()
	for _, claim := range snapshot.Running {
		if mayName(c, claim.Job) && claim.Pseudonym == shown.Running {
			shown.Step, _ = claim.Progress.Now()
		}
	}
	if i := slices.IndexFunc(snapshot.Waiting, func(place queue.Place) bool { return mayName(c, place.Job) }); i >= 0 {
		shown.Next = snapshot.Waiting[i].Pseudonym
	}
	return shown
}

// mayName reports whether a contest's pages may say whose a job is. During a freeze, how long it runs would hint at its result.
func mayName(c view.Contest, job *queue.Job) bool {
	return job.Contest == c.ID && job.Purpose == contest.Judge && job.Role != contest.ByStaff && c.Phase != contest.Upcoming && !c.Frozen
}
