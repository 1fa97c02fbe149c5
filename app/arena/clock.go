package arena

import (
	"context"
	"log/slog"
	"time"
)

// expiryInterval is how often logs and uploads are checked for their age.
const expiryInterval = time.Minute

// KeepTime acts on the contests' dates until the context ends. It looks at the
// clock each second instead of setting timers, which a suspended machine or a
// corrected clock would make late.
func (a *Arena) KeepTime(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	last := a.now()
	expired := last
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, h := range a.setup.Load().contests {
			_ = a.catchUp(h) // after a failure, which has been logged
		}
		now := a.now()
		due := a.dateBetween(last, now)
		if due || now.Sub(expired).Abs() >= expiryInterval {
			a.expire()
			expired = now
		}
		if due {
			a.changedAll()
		}
		a.pruneFreedKits()
		a.options.Hub.Wake(StaffTopic()) // for what ages, such as statistics and sign-ins
		last = now
	}
}

func (a *Arena) dateBetween(last, now time.Time) bool {
	for _, h := range a.setup.Load().contests {
		s := h.current.Load()
		c, dates := s.Contest(), s.Dates()
		for _, date := range []time.Time{dates.Opens, dates.Freezes, dates.Closes, c.KeepUploadsUntil, c.Purges, c.DayStart(now)} {
			if last.Before(date) != now.Before(date) {
				return true
			}
		}
	}
	return false
}

func (a *Arena) expire() {
	erased, err := a.store.Expire(a.now())
	if err != nil {
		slog.Error("expired data could not be erased; trying again in a minute", "error", err)
	}
	if erased {
		a.changedAll()
	}
}
