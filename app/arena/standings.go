package arena

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"flavium/app/contest"
	"flavium/app/rank"
	"flavium/app/store"
	"flavium/app/view"
)

// standings are one contest's leaderboards, kept in memory in step with the
// database. The freeze is applied here and nowhere else: whatever the public
// gets to see is read from public and pending, and those never hold anything
// that depends on the result of an upload made since the freeze, or on a final,
// until a reveal has come to it: see stage.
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

	entries   map[int64]*contest.Entry // all that scored, by submission, with their results in the contest
	truth     *rank.Board              // for staff
	before    *rank.Board              // what the public sees unless a reveal has begun
	public    *rank.Board
	baselines []*contest.Entry // best first
	outdated  int

	pending         []pendingUpload // since the freeze, oldest first
	pendingByTicket map[int64]int

	finale     store.Finale
	final      final
	reveal     contest.Reveal
	contenders []contender // for the first places, which public lacks; in the order of before
}

// contender has no room for a result or a place that the public does not know yet.
type contender struct {
	person person
	view.Contender
}

// person is who holds a row: a ticket, or else a submission.
type person struct{ ticket, submission int64 }

func personOf(entry *contest.Entry) person {
	if entry.Ticket != 0 {
		return person{ticket: entry.Ticket}
	}
	return person{submission: entry.ID}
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
	return s.build(c)
}

// build is reload for a caller that holds s.updating.
func (s *standings) build(c *contest.Contest) error {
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
	listingsErr := s.store.Listings(s.id, func(l store.Listing) { b.admit(l) })
	runs, runsErr := s.store.FinalRuns(s.id)
	finale, err := s.store.Finale(s.id)
	if err := errors.Join(listingsErr, runsErr, err); err != nil {
		return err
	}
	b.final = b.finalOf(runs)
	b.truth = b.ranked(true, nil)
	if len(b.pending) == 0 && b.final.entries == nil {
		b.before = b.truth.Clone()
	} else {
		b.before = b.ranked(finale.Published, b.frozenOut)
	}
	b.stage(finale)
	s.install(b)
	return nil
}

func (s *standings) install(b boards) {
	s.mu.Lock()
	s.boards = b
	s.mu.Unlock()
	s.version.Add(1)
}

// ranked ranks the entries, by the final or without it, and apart from those left out.
func (b *boards) ranked(byFinal bool, leftOut func(*contest.Entry) bool) *rank.Board {
	entries := make([]*contest.Entry, 0, len(b.entries))
	for id, entry := range b.entries {
		if leftOut != nil && leftOut(entry) {
			continue
		}
		if byFinal {
			entry = cmp.Or(b.final.entries[id], entry)
		}
		entries = append(entries, entry)
	}
	return rank.New(b.contest.Kit.Order, entries)
}

// stage sets what the public sees at a step of a reveal: once that has begun,
// the true leaderboard without the rows that are withheld. Where those end is
// known by who stands on either side, and not by a number, so no entry that comes
// or goes between two steps uncovers another.
func (b *boards) stage(finale store.Finale) {
	rows := b.truth.Rows()
	open := 0
	for _, id := range finale.Withheld {
		if entry := b.entryOn(b.truth, id); entry != nil {
			open = max(open, b.truth.Rank(b.truth.RowOf(entry)))
		}
	}
	if entry := b.entryOn(b.truth, finale.Below); entry != nil {
		open = max(open, b.truth.Rank(entry)-1)
	}
	b.finale, b.contenders = finale, nil
	b.reveal = contest.Reveal{Stage: finale.Stage, Top: max(min(finale.Top, len(rows)), open), Open: open}
	if !b.reveal.Begun() {
		b.public = b.before
		return
	}
	withheld := map[person]bool{}
	for _, entry := range rows[:open] {
		withheld[personOf(entry)] = true
	}
	b.public = b.ranked(true, func(entry *contest.Entry) bool { return withheld[personOf(entry)] })
	for _, entry := range rows[:open] {
		b.contenders = append(b.contenders, contender{personOf(entry), view.Contender{Pseudonym: entry.Pseudonym, Before: b.rowBefore(entry)}})
	}
	slices.SortFunc(b.contenders, func(x, y contender) int {
		const unranked = math.MaxInt
		return cmp.Or(cmp.Compare(cmp.Or(x.Before.Rank, unranked), cmp.Or(y.Before.Rank, unranked)), cmp.Compare(x.Pseudonym, y.Pseudonym))
	})
}

// restage shows a step of a reveal that has been stored.
func (s *standings) restage(finale store.Finale) {
	s.updating.Lock()
	defer s.updating.Unlock()
	b := s.boards
	b.stage(finale)
	s.install(b)
}

// entryOn returns a submission's entry with the results that a board goes by, or nil.
func (b *boards) entryOn(board *rank.Board, submission int64) *contest.Entry {
	if board == b.before && !b.finale.Published {
		return b.entries[submission]
	}
	return cmp.Or(b.final.entries[submission], b.entries[submission])
}

// records returns the contest's best result over time, as far as the freeze lets the public know it.
func (b *boards) records() []*contest.Entry {
	return rank.Records(b.contest.Kit.Order, slices.DeleteFunc(slices.Collect(maps.Values(b.entries)), b.frozenOut))
}

// refresh brings one submission's place in line with the database.
func (s *standings) refresh(submission int64) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	// The boards of a finale are built whole: by then, little changes.
	whole := s.finale.Stage != contest.NoReveal || s.final.state == view.FinalEnded
	if s.final.state == view.FinalRunning {
		running, err := s.store.FinalRunning(s.id)
		if err != nil {
			return err
		}
		whole = whole || !running
	}
	if whole {
		return s.build(nil)
	}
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
	dates := s.dates
	if s.reveal.Stage == contest.Podium {
		dates.Freezes = time.Time{} // not stored until the reveal ends, so that a step back undoes it
	}
	return s.contest, dates
}
