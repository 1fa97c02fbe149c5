package arena

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/queue"
)

// enterBaselines queues each baseline that has not been run as it is now, and removes the rest.
func (a *Arena) enterBaselines() {
	for _, h := range a.setup.Load().contests {
		if err := a.change(h, scoreboard.Moderate, a.replaceBaselines); err != nil {
			slog.Error("the baselines could not be queued; reload to try again", "contest", h.id, "error", err)
		}
	}
}

func (a *Arena) replaceBaselines(s *scoreboard.Scoreboard, now time.Time) (changed touched, err error) {
	c := s.Contest()
	if c.Purged(now) {
		return changed, nil
	}
	stored, err := a.store.Baselines(c.ID)
	if err != nil {
		return changed, err
	}
	missing := map[string]bool{}
	digest := func(b contest.Baseline) string {
		return contest.HashSecret(fmt.Sprintf("%s %q %s%s", c.Kit.Revision, b.Name, b.Upload, b.Language))
	}
	for _, baseline := range c.Baselines {
		missing[digest(baseline)] = true
	}
	for _, record := range stored {
		if missing[record.Baseline] && record.State != contest.Cancelled && record.Verdict != contest.SystemError {
			delete(missing, record.Baseline)
			continue
		}
		if err := a.queue.Delete(record.ID); err != nil {
			return changed, err
		}
		changed.submissions = append(changed.submissions, record.ID)
	}
	for _, baseline := range c.Baselines {
		if !missing[digest(baseline)] {
			continue
		}
		record, err := a.queue.Enqueue(queue.Arrival{Contest: c, Upload: baseline.Upload, Submission: store.Submission{
			Contest: c.ID, Secret: new(uuid.NewString()), Pseudonym: baseline.Name, Language: baseline.Language, Role: contest.ByBaseline,
			Baseline: digest(baseline), UploadedAt: store.At(now),
		}})
		if err != nil {
			return changed, err
		}
		changed.submissions = append(changed.submissions, record.ID)
	}
	return changed, nil
}
