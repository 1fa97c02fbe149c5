package arena

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"flavium/app/contest"
	"flavium/app/rank"
	"flavium/app/store"
)

// standings are one contest's leaderboards, kept in memory in step with the
// database. The freeze is applied here and nowhere else: whatever the public
// gets to see is read from public and pending, and those never hold anything
// that depends on the result of an upload made since the freeze.
type standings struct {
	id      string
	store   *store.Store
	version atomic.Uint64

	statistics recentStatistics

	// updating is held from reading the database until the boards agree with it.
	updating sync.Mutex

	mu sync.RWMutex
	boards
}

type boards struct {
	contest    *contest.Contest
	dates      contest.Schedule
	overridden bool

	entries   map[int64]*contest.Entry // all on truth, by submission
	truth     *rank.Board              // for staff
	public    *rank.Board
	baselines []*contest.Entry // best first
	outdated  int

	pending         []pendingUpload // since the freeze, oldest first
	pendingByTicket map[int64]int
}

// pendingUpload has no room for a result, so that it cannot give one away.
type pendingUpload struct {
	id, ticket int64
	pseudonym  string
}

// reload builds the boards afresh, under the given contest or, if nil, the one in force.
func (s *standings) reload(c *contest.Contest) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	if c == nil {
		c = s.contest
	}
	overrides, err := s.store.Overrides(s.id)
	if err != nil {
		return err
	}
	b := boards{
		contest: c, dates: c.Schedule.With(overrides), overridden: overrides != contest.Overrides{},
		entries: map[int64]*contest.Entry{}, pendingByTicket: map[int64]int{},
	}
	if !c.Purges.IsZero() && b.dates.Counts(c.Purges) {
		b.dates.Closes = c.Purges
	}
	var all []*contest.Entry
	err = s.store.Listings(s.id, func(l store.Listing) {
		if entry := b.admit(l); entry != nil {
			all = append(all, entry)
		}
	})
	if err != nil {
		return err
	}
	b.truth = rank.New(c.Kit.Order, all)
	b.public = rank.New(c.Kit.Order, slices.DeleteFunc(all, b.frozenOut))

	s.mu.Lock()
	s.boards = b
	s.mu.Unlock()
	s.version.Add(1)
	return nil
}

// refresh brings one submission's place in line with the database.
func (s *standings) refresh(submission int64) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	var listings []store.Listing
	if err := s.store.Listing(submission, func(l store.Listing) { listings = append(listings, l) }); err != nil {
		return err
	}
	s.mu.Lock()
	s.forget(submission)
	for _, l := range listings {
		if entry := s.admit(l); entry != nil {
			if s.truth.Add(entry); !s.frozenOut(entry) {
				s.public.Add(entry)
			}
		}
	}
	s.mu.Unlock()
	s.version.Add(1)
	return nil
}

func (b *boards) frozenOut(entry *contest.Entry) bool { return b.dates.Frozen(entry.Uploaded) }

func (b *boards) isOutdated(revision string) bool {
	return revision != "" && revision != b.contest.Kit.Revision
}

// admit notes a listing, and returns its entry if that is to be ranked.
func (b *boards) admit(l store.Listing) *contest.Entry {
	entry := new(l.Entry)
	if l.Baseline {
		if l.Scored {
			b.baselines = append(b.baselines, entry)
			slices.SortStableFunc(b.baselines, func(x, y *contest.Entry) int { return b.contest.Kit.Order.Compare(x.Standing, y.Standing) })
		}
		return nil
	}
	if !b.dates.Counts(l.Uploaded) {
		return nil
	}
	if b.frozenOut(entry) {
		i, _ := b.findPending(l.ID)
		b.pending = slices.Insert(b.pending, i, pendingUpload{id: l.ID, ticket: l.Ticket, pseudonym: l.Pseudonym})
		b.pendingByTicket[l.Ticket]++
	}
	if !l.Scored {
		return nil
	}
	if b.entries[l.ID] = entry; b.isOutdated(l.Revision) {
		b.outdated++
	}
	return entry
}

// forget undoes admit.
func (b *boards) forget(submission int64) {
	b.baselines = slices.DeleteFunc(b.baselines, func(e *contest.Entry) bool { return e.ID == submission })
	if i, found := b.findPending(submission); found {
		b.pendingByTicket[b.pending[i].ticket]--
		b.pending = slices.Delete(b.pending, i, i+1)
	}
	if entry := b.entries[submission]; entry != nil {
		b.truth.Remove(entry)
		b.public.Remove(entry)
		if delete(b.entries, submission); b.isOutdated(entry.Revision) {
			b.outdated--
		}
	}
}

func (b *boards) findPending(submission int64) (int, bool) {
	return slices.BinarySearchFunc(b.pending, submission, func(p pendingUpload, id int64) int { return cmp.Compare(p.id, id) })
}

// terms returns the contest's configuration and the dates in force.
func (s *standings) terms() (*contest.Contest, contest.Schedule) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.contest, s.dates
}
