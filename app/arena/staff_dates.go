package arena

import (
	"time"

	"flavium/app/scoreboard"
)

// decide takes an action that changes only what staff have settled for a contest.
func (s *Staff) decide(contestID string, action scoreboard.Action, name string,
	decide func(*scoreboard.Scoreboard, time.Time) (scoreboard.Decisions, error),
) error {
	return s.change(contestID, action, name, func(board *scoreboard.Scoreboard, now time.Time) (touched, error) {
		decisions, err := decide(board, now)
		if err != nil {
			return touched{}, err
		}
		return touched{decisions: true}, s.arena.store.Decide(contestID, decisions)
	})
}

// Open lets a contest take uploads now.
func (s *Staff) Open(contestID string) error {
	return s.decide(contestID, scoreboard.SetDates, "open", (*scoreboard.Scoreboard).Open)
}

// Close ends a contest now.
func (s *Staff) Close(contestID string) error {
	return s.decide(contestID, scoreboard.CloseNow, "close", (*scoreboard.Scoreboard).Close)
}

// Extend moves the close later.
func (s *Staff) Extend(contestID string, by time.Duration) error {
	return s.decide(contestID, scoreboard.SetDates, "extend by "+by.String(), func(board *scoreboard.Scoreboard, now time.Time) (scoreboard.Decisions, error) {
		return board.Extend(by, now)
	})
}

// Freeze stops the public leaderboard now.
func (s *Staff) Freeze(contestID string) error {
	return s.decide(contestID, scoreboard.SetDates, "freeze", (*scoreboard.Scoreboard).Freeze)
}

// Unfreeze publishes the contest's results, but not those of a final.
func (s *Staff) Unfreeze(contestID string) error {
	return s.decide(contestID, scoreboard.SetDates, "unfreeze", (*scoreboard.Scoreboard).Unfreeze)
}

// FollowSchedule drops the dates set by hand, so that the configured ones apply again.
func (s *Staff) FollowSchedule(contestID string) error {
	return s.decide(contestID, scoreboard.SetDates, "follow the schedule", (*scoreboard.Scoreboard).FollowSchedule)
}
