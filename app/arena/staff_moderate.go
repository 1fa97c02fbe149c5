package arena

import (
	"flavium/app/scoreboard"
	"flavium/app/store"
)

// Hide takes a submission off the leaderboard, for a reason that its owner sees.
// With wholeTicket, so it does with all that its ticket has uploaded, or will.
func (s *Staff) Hide(submission int64, reason string, wholeTicket bool) error {
	reason, err := staffText(reason, "reason")
	if err != nil {
		return err
	}
	return s.changeSubmission(submission, scoreboard.Moderate, "hide", func(board *scoreboard.Scoreboard, record store.Judged) (touched, error) {
		if wholeTicket && record.TicketID != nil {
			return touched{decisions: true}, s.arena.store.Decide(record.Contest, board.HideTicket(*record.TicketID, reason))
		}
		return touched{submissions: []int64{submission}}, s.arena.store.Hide(submission, reason)
	})
}

// Restore brings a hidden or withdrawn submission back, with its ticket if all of that was hidden.
func (s *Staff) Restore(submission int64) error {
	return s.changeSubmission(submission, scoreboard.Moderate, "restore", func(board *scoreboard.Scoreboard, record store.Judged) (touched, error) {
		decisions, err := board.Restore(submission)
		if err != nil {
			return touched{}, err
		}
		return touched{submissions: []int64{submission}, decisions: true}, s.arena.store.Unhide(record.Contest, submission, decisions)
	})
}
