package arena

import (
	"sync/atomic"
	"time"

	"flavium/app/contest"
	"flavium/app/live"
)

// ContestTopic is woken when anything public about a contest changes, the queue included.
func ContestTopic(id string) live.Topic {
	return live.Topic{Name: "contest " + id, Tick: 200 * time.Millisecond}
}

// StaffTopic is woken when anything changes but a running job's progress.
func StaffTopic() live.Topic { return live.Topic{Name: "staff", Tick: 300 * time.Millisecond} }

// ProgressTopic is woken when any running job moves on. It is for overviews.
func ProgressTopic() live.Topic { return live.Topic{Name: "progress", Tick: 250 * time.Millisecond} }

// submissionTopic has no tick, so that a verdict never waits behind output.
// Its limit keeps one link from tying the server up with rendering logs.
func submissionTopic(id int64) live.Topic { return live.Topic{Name: "submission", ID: id, Limit: 32} }

func outputTopic(id int64) live.Topic {
	return live.Topic{Name: "output", ID: id, Tick: 25 * time.Millisecond}
}

// changes lets a watcher tell, without a query, that what it read is still
// current. Submissions share slots, which at worst costs a needless read.
type changes struct {
	clock atomic.Uint64
	all   atomic.Uint64
	slots [4096]atomic.Uint64
}

func (c *changes) slot(id int64) *atomic.Uint64 { return &c.slots[uint64(id)%uint64(len(c.slots))] }

func (c *changes) mark(slot *atomic.Uint64) {
	now := c.clock.Add(1)
	for old := slot.Load(); old < now && !slot.CompareAndSwap(old, now); {
		old = slot.Load()
	}
}

// since reports whether a submission may have changed after the clock was read.
func (c *changes) since(read uint64, id int64) bool {
	return c.all.Load() > read || c.slot(id).Load() > read
}

// ticketKey stands for a ticket's list of submissions among the ids of submissions.
func ticketKey(ticket int64) int64 { return -ticket }

// changed tells the viewers of a contest, and of some of its submissions.
func (a *Arena) changed(contestID string, submissions ...int64) {
	a.wakeSubmissions(submissions)
	a.options.Hub.Wake(ContestTopic(contestID), StaffTopic())
}

// changedAll makes every viewer read everything again.
func (a *Arena) changedAll() {
	a.changes.mark(&a.changes.all)
	a.queueChanged()
}

func (a *Arena) queueChanged(submissions ...int64) {
	a.wakeSubmissions(submissions)
	for _, h := range a.setup.Load().contests {
		a.changed(h.id)
	}
}

// staffChanged tells the staff's pages of a change that is neither a contest's nor the queue's.
func (a *Arena) staffChanged() {
	a.changes.clock.Add(1)
	a.options.Hub.Wake(StaffTopic())
}

func (a *Arena) wakeSubmissions(submissions []int64) {
	for _, id := range submissions {
		a.changes.mark(a.changes.slot(id))
		a.options.Hub.Wake(submissionTopic(id))
	}
}

func (a *Arena) progressed(submission int64) {
	a.options.Hub.Wake(outputTopic(submission), ProgressTopic())
}

// Version rises whenever something that staff see may have changed, progress apart.
func (s *Staff) Version() uint64 { return s.arena.changes.clock.Load() + s.arena.queue.Version() }

// Stamp differs whenever something public about a contest may differ, so it can
// key a cache. It is not for showing: it also moves with what a freeze hides.
type Stamp struct {
	Board BoardStamp
	Queue uint64
}

// BoardStamp is the part of a Stamp that does not move with the queue.
type BoardStamp struct {
	Scoreboard, All uint64
	Phase           contest.Phase
	Frozen          bool
}

// Stamp returns a contest's stamp. Read it before what it stands for.
func (a *Arena) Stamp(contestID string) Stamp {
	h, err := a.find(contestID)
	if err != nil {
		return Stamp{}
	}
	version := h.version.Load()
	dates, now := h.current.Load().Dates(), a.now()
	return Stamp{
		Board: BoardStamp{Scoreboard: version, All: a.changes.all.Load(), Phase: dates.Phase(now), Frozen: dates.Frozen(now)},
		Queue: a.queue.Version(),
	}
}
