package api

import (
	"fmt"
	"strings"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
)

// A report says what is true after an action, which may differ from what the action usually brings about.
type report func(*arena.Staff, Params) (string, error)

// then adds a report to an action's answer. The action stands even if there is none to be had.
func (a Action) then(report report) Action {
	return Action{a.Path, func(s *arena.Staff, p Params) (Done, error) {
		done, err := a.do(s, p)
		if err != nil {
			return done, err
		}
		if now, err := report(s, p); err == nil {
			done.Message = strings.TrimSpace(done.Message + " " + now)
		}
		return done, nil
	}}
}

func dates(s *arena.Staff, p Params) (string, error) {
	c, err := s.Summary(p.Contest)
	if err != nil {
		return "", err
	}
	now := "The contest is closed."
	switch {
	case c.Phase == contest.Upcoming:
		now = "The contest opens on " + c.FormatDate(c.Dates.Opens) + "."
	case c.Phase == contest.Open && c.Dates.Closes.IsZero():
		now = "The contest is open, and has no closing date."
	case c.Phase == contest.Open:
		now = "The contest is open until " + c.FormatDate(c.Dates.Closes) + "."
	}
	switch {
	case c.Frozen:
		return now + " The leaderboard is frozen.", nil
	case c.Dates.Freezes.IsZero():
		return now + " The leaderboard is not frozen.", nil
	default:
		return now + " The leaderboard freezes on " + c.FormatDate(c.Dates.Freezes) + ".", nil
	}
}

// pauses says what holds back the jobs of the action's contest or submission, or of any if it has neither.
func pauses(s *arena.Staff, p Params) (string, error) {
	if p.Number != 0 {
		record, err := s.Record(p.Number)
		if err != nil {
			return "", err
		}
		p.Contest = record.Contest
	}
	all, contests := s.Pauses(p.Contest)
	var now []string
	if all {
		now = append(now, "The whole queue is paused, so no job starts until you resume it on the dashboard.")
	}
	if len(contests) > 0 {
		now = append(now, fmt.Sprintf("Paused: %s. Uploads are still taken, and wait until you resume on the contest's page.", strings.Join(contests, ", ")))
	}
	return strings.Join(now, " "), nil
}

// queueState is pauses for an action that has nothing else to say.
func queueState(s *arena.Staff, p Params) (string, error) {
	now, err := pauses(s, p)
	switch {
	case now != "":
		return now, err
	case p.Contest != "":
		return "This contest's jobs run again.", err
	default:
		return "The queue runs again.", err
	}
}

func placing(s *arena.Staff, p Params) (string, error) {
	record, err := s.Record(p.Number)
	switch placing := record.Placing; {
	case placing.Rank > 0:
		return fmt.Sprintf("Its true rank is %d of %d.", placing.Rank, placing.Of), err
	case placing.Unranked == view.Superseded:
		return fmt.Sprintf("Another result of its ticket holds the row, at true rank %d.", placing.TicketRank), err
	default:
		return "It has no rank.", err
	}
}

// State returns the state of the contest or submission in a request's path, as pages name it in their forms.
func State(s *arena.Staff, contestID string, submission int64) (string, error) {
	if contestID != "" {
		summary, err := s.Summary(contestID)
		if err != nil {
			return "", err
		}
		return summary.State(), nil
	}
	record, err := s.Record(submission)
	return record.Condition(), err
}
