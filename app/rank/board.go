// Package rank puts entries in order. It does no I/O and knows no freeze.
package rank

import (
	"cmp"
	"slices"

	"flavium/app/contest"
)

// Board is a leaderboard: a row for each entry without a ticket, and one for
// each ticket's best. It is not safe for concurrent changes.
type Board struct {
	order    contest.Order
	rows     []*contest.Entry
	byTicket map[int64][]*contest.Entry // best first
}

// New ranks entries.
func New(order contest.Order, entries []*contest.Entry) *Board {
	b := &Board{order: order, byTicket: map[int64][]*contest.Entry{}}
	b.rows = make([]*contest.Entry, 0, len(entries))
	for _, entry := range b.sorted(entries) {
		if entry.Ticket != 0 {
			b.byTicket[entry.Ticket] = append(b.byTicket[entry.Ticket], entry)
		}
		if b.RowOf(entry) == entry {
			b.rows = append(b.rows, entry)
		}
	}
	return b
}

// Clone returns a board with the same entries, which changes apart from this one.
func (b *Board) Clone() *Board {
	clone := &Board{order: b.order, rows: slices.Clone(b.rows), byTicket: make(map[int64][]*contest.Entry, len(b.byTicket))}
	for ticket, own := range b.byTicket {
		clone.byTicket[ticket] = slices.Clone(own)
	}
	return clone
}

// sorted returns entries from the best to the worst, whatever their tickets.
func (b *Board) sorted(entries []*contest.Entry) []*contest.Entry {
	// Copies of the standings lie side by side in memory, so comparing them seldom waits for it.
	type key struct {
		contest.Standing
		finalist bool
		entry    *contest.Entry
	}
	keys := make([]key, len(entries))
	for i, entry := range entries {
		keys[i] = key{entry.Standing, entry.Final != nil, entry}
	}
	slices.SortFunc(keys, func(x, y key) int {
		if c := b.order.Compare(x.Standing, y.Standing); c != 0 && !x.finalist && !y.finalist {
			return c
		}
		return b.compare(x.entry, y.entry)
	})
	sorted := make([]*contest.Entry, len(keys))
	for i, key := range keys {
		sorted[i] = key.entry
	}
	return sorted
}

// compare orders by score, then time, then the earlier upload. No two entries tie.
// Finalists come first, and those of them who failed keep the order of the contest.
func (b *Board) compare(x, y *contest.Entry) int {
	if c := cmp.Compare(tier(x), tier(y)); c != 0 {
		return c
	}
	c := b.order.Compare(x.Standing, y.Standing)
	if x.Failed() {
		c = b.order.Compare(x.Final.Qualifying, y.Final.Qualifying)
	}
	if c != 0 {
		return c
	}
	return byUpload(x, y)
}

func byUpload(x, y *contest.Entry) int {
	return cmp.Or(x.Uploaded.Compare(y.Uploaded), cmp.Compare(x.ID, y.ID))
}

// Add ranks an entry.
func (b *Board) Add(entry *contest.Entry) { b.change(entry, b.insert) }

// Remove takes an entry out, if it is in.
func (b *Board) Remove(entry *contest.Entry) { b.change(entry, b.remove) }

func (b *Board) change(entry *contest.Entry, apply func([]*contest.Entry, *contest.Entry) []*contest.Entry) {
	if entry.Ticket == 0 {
		b.rows = apply(b.rows, entry)
		return
	}
	own := b.byTicket[entry.Ticket]
	if len(own) > 0 {
		b.rows = b.remove(b.rows, own[0])
	}
	own = apply(own, entry)
	if b.byTicket[entry.Ticket] = own; len(own) > 0 {
		b.rows = b.insert(b.rows, own[0])
	}
}

func (b *Board) insert(sorted []*contest.Entry, entry *contest.Entry) []*contest.Entry {
	i, _ := slices.BinarySearchFunc(sorted, entry, b.compare)
	return slices.Insert(sorted, i, entry)
}

func (b *Board) remove(sorted []*contest.Entry, entry *contest.Entry) []*contest.Entry {
	if i, found := slices.BinarySearchFunc(sorted, entry, b.compare); found {
		return slices.Delete(sorted, i, i+1)
	}
	return sorted
}

// Rows returns the rows in order. They are valid until the board changes.
func (b *Board) Rows() []*contest.Entry { return b.rows }

// RowOf returns the entry that stands for this one: its ticket's best, or itself.
func (b *Board) RowOf(entry *contest.Entry) *contest.Entry {
	if own := b.byTicket[entry.Ticket]; len(own) > 0 {
		return own[0]
	}
	return entry
}

// Rank returns an entry's place, from 1, or 0 if it has no row.
func (b *Board) Rank(entry *contest.Entry) int {
	if i, found := slices.BinarySearchFunc(b.rows, entry, b.compare); found {
		return i + 1
	}
	return 0
}

// Ahead counts the rows that rank before an entry, which need not be on the board.
func (b *Board) Ahead(entry *contest.Entry) int {
	i, _ := slices.BinarySearchFunc(b.rows, entry, b.compare)
	return i
}

// TooClose reports whether only time parts two entries, and their measurements overlap.
func TooClose(order contest.Order, ahead, behind *contest.Entry) bool {
	return tier(ahead) == tier(behind) && order.CompareScores(ahead.Standing, behind.Standing) == 0 &&
		max(ahead.Spread.Runs, behind.Spread.Runs) > 1 &&
		ahead.Spread.Slowest >= behind.Spread.Fastest
}

// Percentile is the share of the other rows that a rank is ahead of, rounded down.
func Percentile(rank, rows int) int {
	if rows < 2 {
		return 100
	}
	return 100 * (rows - rank) / (rows - 1)
}
