package arena

import (
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
)

// Choose lets the submission behind a secret link hold its ticket's row, and returns its contest's id.
func (a *Arena) Choose(secret string) (string, error) {
	record, err := a.bySecret(secret)
	if err != nil {
		return "", err
	}
	return record.Contest, a.changeContest(record.Contest, scoreboard.Choose, func(s *scoreboard.Scoreboard, _ time.Time) (touched, error) {
		if !s.CanHoldRow(record.ID) {
			return touched{}, contest.Conflict.Refuse("no_choice", "This submission has no result that can be ranked. Choose one that has.")
		}
		return touched{submissions: []int64{record.ID}}, a.store.Choose(record.ID)
	})
}
