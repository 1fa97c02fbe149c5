package arena

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"flavium/app/scoreboard"
	"flavium/app/store"
)

// hosted is a contest that the arena keeps in memory. Readers take its scoreboard and need no lock.
type hosted struct {
	id         string
	current    atomic.Pointer[scoreboard.Scoreboard]
	version    atomic.Uint64 // rises after each new scoreboard
	statistics recentStatistics

	// door is held from asking whether an action is allowed until its effect is
	// published. Uploads hold it together, so that they can share a commit.
	door sync.RWMutex
	// publishing is held from reading the database until the scoreboard agrees with it.
	publishing sync.Mutex

	mu     sync.Mutex
	unread touched // stored, and not yet on the scoreboard
}

// touched names the facts that a write has changed.
type touched struct {
	submissions        []int64
	decisions, batches bool
}

func (t touched) and(other touched) touched {
	return touched{append(t.submissions, other.submissions...), t.decisions || other.decisions, t.batches || other.batches}
}

// A write stores an action that the scoreboard has allowed, and says what it has changed.
type write func(s *scoreboard.Scoreboard, now time.Time) (touched, error)

// change is the one way for staff and students to change a contest: lock it, ask
// the scoreboard, write, publish the new scoreboard, and wake its viewers.
func (a *Arena) change(h *hosted, action scoreboard.Action, do write) error {
	door := sync.Locker(&h.door)
	if action == scoreboard.Upload || action == scoreboard.UploadAsStaff || action == scoreboard.TakeTicket {
		door = h.door.RLocker()
	}
	door.Lock()
	defer door.Unlock()

	if err := a.catchUp(h); err != nil {
		return err
	}
	s, now := h.current.Load(), a.storedNow()
	if err := s.Allows(action, now); err != nil {
		return err
	}
	changed, err := do(s, now)
	a.publish(h, changed)
	return err
}

// changeContest is change for a contest of the configuration in force.
func (a *Arena) changeContest(contestID string, action scoreboard.Action, do write) error {
	h, err := a.find(contestID)
	if err != nil {
		return err
	}
	return a.change(h, action, do)
}

// storedNow returns the time no more exactly than it is stored.
func (a *Arena) storedNow() time.Time { return store.At(a.now()).Time() }

// publish shows a stored change. If the database cannot be read, the change
// stands, and the next action or tick of the clock tries again.
func (a *Arena) publish(h *hosted, changed touched) {
	h.mu.Lock()
	h.unread = h.unread.and(changed)
	h.mu.Unlock()
	if err := a.catchUp(h); err != nil {
		slog.Error("the leaderboard lags behind the database", "contest", h.id, "error", err)
	}
}

// catchUp reads all changes so far, so that a crowd's uploads share one query and one new scoreboard.
func (a *Arena) catchUp(h *hosted) error {
	h.publishing.Lock()
	defer h.publishing.Unlock()
	h.mu.Lock()
	changed := h.unread
	h.unread = touched{}
	h.mu.Unlock()
	if len(changed.submissions) == 0 && !changed.decisions && !changed.batches {
		return nil
	}

	slices.Sort(changed.submissions)
	changed.submissions = slices.Compact(changed.submissions)
	next, err := a.reread(h.current.Load(), changed)
	if err != nil {
		h.mu.Lock()
		h.unread = h.unread.and(changed)
		h.mu.Unlock()
		return fmt.Errorf("read the leaderboard of %s: %w", h.id, err)
	}
	h.install(next)
	a.changed(h.id, changed.submissions...)
	return nil
}

func (a *Arena) reread(s *scoreboard.Scoreboard, changed touched) (*scoreboard.Scoreboard, error) {
	if changed.batches {
		batches, err := a.store.Batches(s.Contest().ID)
		if err != nil {
			return nil, err
		}
		s = s.WithBatches(batches)
	}
	if len(changed.submissions) > 0 {
		found, err := a.store.Results(changed.submissions)
		if err != nil {
			return nil, err
		}
		s = s.WithResults(changed.submissions, found)
	}
	if changed.decisions {
		decisions, err := a.store.Decisions(s.Contest().ID)
		if err != nil {
			return nil, err
		}
		s = s.WithDecisions(decisions)
	}
	return s, nil
}

// install needs h.publishing.
func (h *hosted) install(s *scoreboard.Scoreboard) {
	h.current.Store(s)
	h.version.Add(1)
}
