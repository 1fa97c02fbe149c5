package scoreboard

import (
	"cmp"
	"maps"
	"slices"

	"flavium/app/contest"
)

// ranking puts entries in order: a row for each entry without a ticket, and one for each ticket's best.
type ranking struct {
	by       contest.Order
	rows     []*contest.Entry
	byTicket map[int64][]*contest.Entry // best first
}

func newRanking(order contest.Order, entries []*contest.Entry) ranking {
	r := ranking{by: order, rows: make([]*contest.Entry, 0, len(entries)), byTicket: map[int64][]*contest.Entry{}}
	for _, entry := range r.sorted(entries) {
		if entry.Ticket != 0 {
			r.byTicket[entry.Ticket] = append(r.byTicket[entry.Ticket], entry)
		}
		if r.rowOf(entry) == entry {
			r.rows = append(r.rows, entry)
		}
	}
	return r
}

// sorted returns entries from the best to the worst, whatever their tickets.
func (r ranking) sorted(entries []*contest.Entry) []*contest.Entry {
	// Copies of the standings lie side by side in memory, which makes a large sort twice as fast.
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
		if c := r.by.Compare(x.Standing, y.Standing); c != 0 && !x.finalist && !y.finalist {
			return c
		}
		return r.compare(x.entry, y.entry)
	})
	sorted := make([]*contest.Entry, len(keys))
	for i, key := range keys {
		sorted[i] = key.entry
	}
	return sorted
}

// compare orders by score, then time, then the earlier upload. No two entries tie.
// Answers have no time, so at equal scores the earlier one leads.
// Finalists come first, and those of them who failed keep the order of the contest.
func (r ranking) compare(x, y *contest.Entry) int {
	if c := cmp.Compare(tier(x), tier(y)); c != 0 {
		return c
	}
	c := r.by.Compare(x.Standing, y.Standing)
	if x.Failed() {
		c = r.by.Compare(x.Final.Qualifying, y.Final.Qualifying)
	}
	if c != 0 {
		return c
	}
	return cmp.Or(x.Uploaded.Compare(y.Uploaded), cmp.Compare(x.ID, y.ID))
}

// tier is 0 for a finalist with a score, 1 for one without, and 2 for everyone else.
func tier(entry *contest.Entry) int {
	switch {
	case entry.Final == nil:
		return 2
	case entry.Failed():
		return 1
	default:
		return 0
	}
}

// with returns a ranking that lacks some entries and has others. The receiver stays as it is.
func (r ranking) with(gone, added []*contest.Entry) ranking {
	if len(gone)+len(added) == 0 {
		return r
	}
	r.rows, r.byTicket = append(make([]*contest.Entry, 0, len(r.rows)+len(added)), r.rows...), maps.Clone(r.byTicket)
	change := func(entry *contest.Entry, apply func([]*contest.Entry, *contest.Entry) []*contest.Entry) {
		if entry.Ticket == 0 {
			r.rows = apply(r.rows, entry)
			return
		}
		own := r.byTicket[entry.Ticket]
		if len(own) > 0 {
			r.rows = r.remove(r.rows, own[0])
		}
		own = apply(slices.Clone(own), entry)
		if r.byTicket[entry.Ticket] = own; len(own) > 0 {
			r.rows = r.insert(r.rows, own[0])
		}
	}
	for _, entry := range gone {
		change(entry, r.remove)
	}
	for _, entry := range added {
		change(entry, r.insert)
	}
	return r
}

func (r ranking) insert(sorted []*contest.Entry, entry *contest.Entry) []*contest.Entry {
	i, _ := slices.BinarySearchFunc(sorted, entry, r.compare)
	return slices.Insert(sorted, i, entry)
}

func (r ranking) remove(sorted []*contest.Entry, entry *contest.Entry) []*contest.Entry {
	i, _ := slices.BinarySearchFunc(sorted, entry, r.compare)
	return slices.Delete(sorted, i, i+1)
}

// rowOf returns the entry that stands for this one: its ticket's best, or itself.
func (r ranking) rowOf(entry *contest.Entry) *contest.Entry {
	if own := r.byTicket[entry.Ticket]; len(own) > 0 {
		return own[0]
	}
	return entry
}

// ahead counts the rows that rank before an entry, which need not have a row itself.
func (r ranking) ahead(entry *contest.Entry) int {
	i, _ := slices.BinarySearchFunc(r.rows, entry, r.compare)
	return i
}

// tooClose reports whether only time parts two entries, and their measurements overlap.
func (r ranking) tooClose(ahead, behind *contest.Entry) bool {
	return tier(ahead) == tier(behind) && r.by.CompareScores(ahead.Standing, behind.Standing) == 0 &&
		max(ahead.Spread.Runs, behind.Spread.Runs) > 1 &&
		ahead.Spread.Slowest >= behind.Spread.Fastest
}
