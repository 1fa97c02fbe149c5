package rank

import (
	"slices"

	"flavium/app/contest"
)

// Run is what one round of a final found for one entry.
type Run struct {
	Job     int64
	Verdict contest.Verdict
	contest.Standing
}

// Finalist returns an entry as its runs in a final leave it. As in the contest,
// the first run decides verdict and score, and the time is the median of all.
func Finalist(order contest.Order, entry contest.Entry, runs []Run) contest.Entry {
	first := runs[0]
	entry.Final = &contest.FinalResult{Verdict: first.Verdict, Job: first.Job, Qualifying: entry.Standing}
	entry.Standing, entry.Spread = contest.Standing{}, contest.Spread{}
	if first.Verdict != contest.Scored {
		return entry
	}
	var repeats []contest.Measurement
	for _, run := range runs[1:] {
		repeats = append(repeats, contest.Measurement{Standing: run.Standing, Scored: run.Verdict == contest.Scored})
	}
	entry.Standing = first.Standing
	entry.Time, entry.Spread = order.Median(first.Standing, repeats)
	if i := slices.IndexFunc(runs, func(run Run) bool { return run.Standing == entry.Standing }); i >= 0 {
		entry.Final.Job = runs[i].Job
	}
	return entry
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

// Records returns the entries that were the best of all when they were uploaded, oldest first.
// It goes through them once, in any order, because records are few and entries many.
func Records(order contest.Order, entries []*contest.Entry) (records []*contest.Entry) {
	for _, entry := range entries {
		i, _ := slices.BinarySearchFunc(records, entry, byUpload)
		if i > 0 && order.Compare(entry.Standing, records[i-1].Standing) >= 0 {
			continue
		}
		end := i // later ones that are no better were no records after all
		for end < len(records) && order.Compare(records[end].Standing, entry.Standing) >= 0 {
			end++
		}
		records = slices.Replace(records, i, end, entry)
	}
	return records
}
