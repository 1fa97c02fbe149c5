package scoreboard

import (
	"cmp"
	"maps"
	"slices"

	"flavium/app/contest"
)

// ranking puts entries in order: a row for each entry without a ticket, and one for each ticket.
type ranking struct {
	by       contest.Ordering
	holder   contest.RowHolder
	rows     []*contest.Entry
	byTicket map[int64][]*contest.Entry // the holder of its row first
}

func newRanking(order contest.Ordering, holder contest.RowHolder, entries []*contest.Entry) ranking {
	r := ranking{by: order, holder: holder, byTicket: map[int64][]*contest.Entry{}}
	r.rows = r.sorted(entries)
	for _, entry := range r.rows {
		if entry.Ticket != 0 {
			r.byTicket[entry.Ticket] = append(r.byTicket[entry.Ticket], entry)
		}
	}
	for _, own := range r.byTicket {
		slices.SortFunc(own, r.precedence)
	}
	r.rows = slices.DeleteFunc(r.rows, func(entry *contest.Entry) bool { return r.rowOf(entry) != entry })
	return r
}

// precedence orders a ticket's entries by their claim to its row. A finalist keeps it.
func (r ranking) precedence(x, y *contest.Entry) int {
	claim := 0
	switch r.holder {
	case contest.LastEntry:
		claim = cmp.Compare(y.ID, x.ID)
	case contest.ChosenEntry:
		claim = cmp.Compare(y.Chosen, x.Chosen)
	}
	return cmp.Or(cmp.Compare(tier(x), tier(y)), claim, r.compare(x, y))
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

// compare orders by merit, and then by the earlier upload. No two entries tie.
func (r ranking) compare(x, y *contest.Entry) int {
	if c := r.compareMerit(x, y); c != 0 {
		return c
	}
	return cmp.Or(x.Uploaded.Compare(y.Uploaded), cmp.Compare(x.ID, y.ID))
}

// compareMerit puts finalists first. Those of them who failed keep the order of the contest.
func (r ranking) compareMerit(x, y *contest.Entry) int {
	switch c := cmp.Compare(tier(x), tier(y)); {
	case c != 0:
		return c
	case x.Failed():
		return r.by.Compare(x.Final.Qualifying, y.Final.Qualifying)
	default:
		return r.by.Compare(x.Standing, y.Standing)
	}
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
	change := func(entry *contest.Entry, apply func([]*contest.Entry, *contest.Entry, order) []*contest.Entry) {
		if entry.Ticket == 0 {
			r.rows = apply(r.rows, entry, r.compare)
			return
		}
		own := r.byTicket[entry.Ticket]
		if len(own) > 0 {
			r.rows = remove(r.rows, own[0], r.compare)
		}
		own = apply(slices.Clone(own), entry, r.precedence)
		if r.byTicket[entry.Ticket] = own; len(own) > 0 {
			r.rows = insert(r.rows, own[0], r.compare)
		}
	}
	for _, entry := range gone {
		change(entry, remove)
	}
	for _, entry := range added {
		change(entry, insert)
	}
	return r
}

type order func(x, y *contest.Entry) int

func insert(sorted []*contest.Entry, entry *contest.Entry, by order) []*contest.Entry {
	i, _ := slices.BinarySearchFunc(sorted, entry, by)
	return slices.Insert(sorted, i, entry)
}

func remove(sorted []*contest.Entry, entry *contest.Entry, by order) []*contest.Entry {
	i, _ := slices.BinarySearchFunc(sorted, entry, by)
	return slices.Delete(sorted, i, i+1)
}

// rowOf returns the entry that stands for this one: the holder of its ticket's row, or itself.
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
	return r.by.Time && tier(ahead) == tier(behind) && r.by.CompareScores(ahead.Standing, behind.Standing) == 0 &&
		max(ahead.Spread.Runs, behind.Spread.Runs) > 1 &&
		ahead.Spread.Slowest >= behind.Spread.Fastest
}
