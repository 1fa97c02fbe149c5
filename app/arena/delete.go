package arena

import (
	"time"

	"flavium/app/scoreboard"
	"flavium/app/store"
)

// Delete erases a submission with its entry, and stops it if it runs. It returns the contest's id.
func (a *Arena) Delete(secret string) (string, error) {
	record, err := a.bySecret(secret)
	if err != nil {
		return "", err
	}
	return record.Contest, a.erase(record)
}

// Delete erases a submission with its entry.
func (s *Staff) Delete(submission int64) error {
	return s.onSubmission(submission, "delete", s.arena.erase)
}

// erase also serves a contest that has left the configuration, because its students keep the right to delete.
func (a *Arena) erase(record store.Judged) error {
	if a.setup.Load().known[record.Contest] == nil {
		a.reloading.Lock() // so that it does not come back meanwhile
		defer a.reloading.Unlock()
	}
	h := a.setup.Load().known[record.Contest]
	if h == nil {
		return a.queue.Delete(record.ID)
	}
	return a.change(h, scoreboard.Moderate, func(s *scoreboard.Scoreboard, _ time.Time) (touched, error) {
		return touched{submissions: []int64{record.ID}, batches: s.HasBatch()}, a.queue.Delete(record.ID)
	})
}
