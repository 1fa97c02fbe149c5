package scoreboard

import (
	"slices"
	"sort"

	"flavium/app/contest"
	"flavium/app/view"
)

// Board is a leaderboard as one audience may know it.
type Board struct {
	scoreboard *Scoreboard
	frozen     bool                     // it lacks the uploads since the freeze
	finalists  map[int64]*contest.Entry // by submission; nil if the final is not known to it
	scale      contest.Scale            // of the results that it knows

	ranking
	revealing  bool
	contenders []contender // for the first places, which the rows lack during a reveal
}

// knows reports whether a result, a baseline's included, stands on this board by what it did in the contest.
// It is the one place that keeps a frozen result from the public.
func (b *Board) knows(r *Result) bool {
	return r.Outcome == Scored && b.scoreboard.barred(r) == "" && b.scale.Require.MetBy(r.Instances) && (r.Role == contest.ByBaseline || !b.hides(r))
}

// entryOf returns a student's result as this board ranks it, or nil.
func (b *Board) entryOf(r *Result) *contest.Entry {
	switch {
	case r == nil || !b.scoreboard.competes(r) || b.hides(r):
		return nil
	case b.finalists[r.ID] != nil:
		return b.finalists[r.ID]
	case b.knows(r):
		return b.scale.Entry(&r.Entry)
	default:
		return nil
	}
}

// Figures returns a submission's result in the contest, on this board's scale, or nil if it has not scored.
// That may be one which the board does not know, so it is for the submission's owner and for staff.
func (b *Board) Figures(submission int64) *contest.Entry {
	if r := b.scoreboard.result(submission); r != nil && r.Outcome == Scored {
		return b.scale.Entry(&r.Entry)
	}
	return nil
}

func (b *Board) hides(r *Result) bool { return b.frozen && b.scoreboard.dates.Frozen(r.Uploaded) }

func (b *Board) entriesOf(results []*Result) []*contest.Entry {
	entries := make([]*contest.Entry, 0, len(results))
	for _, r := range results {
		if entry := b.entryOf(r); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (b *Board) rankAll() ranking {
	return newRanking(b.scale.Ordering(), b.scale.Ranking.Entry, b.entriesOf(b.scoreboard.facts.Results))
}

// learn puts results into the board's scale, and reports whether that has changed it.
func (b *Board) learn(results []*Result) (changed bool) {
	for _, r := range results {
		if b.scale.BearsOn(r.Instances) && b.knows(r) && b.scale.Learn(r.Standing, r.Instances) {
			changed = true
		}
	}
	return changed
}

// Total counts the places, withheld ones included.
func (b *Board) Total() int { return len(b.contenders) + len(b.rows) }

// Rows returns the ranked entries that the audience knows, best first. Callers must not change them.
func (b *Board) Rows() []*contest.Entry { return b.rows }

// Baselines returns the baselines that have scored, best first.
func (b *Board) Baselines() (baselines []*contest.Entry) {
	for _, r := range b.scoreboard.baselines {
		if b.knows(r) {
			baselines = append(baselines, b.scale.Entry(&r.Entry))
		}
	}
	return b.sorted(baselines)
}

// pendingShown is how many of the uploads since a freeze are named.
const pendingShown = 40

// Page returns up to limit places after the first offset, with the baselines that stand among or below them.
func (b *Board) Page(offset, limit int) view.Leaderboard {
	s, withheld := b.scoreboard, len(b.contenders)
	offset = min(offset, b.Total())
	page := view.Leaderboard{Total: b.Total(), Offset: offset, Order: b.by, Revealing: b.revealing}
	baselines := slices.DeleteFunc(b.Baselines(), func(e *contest.Entry) bool { return withheld+b.ahead(e) < offset })
	for i := max(offset, withheld); i < offset+min(limit, b.Total()-offset); i++ {
		for len(baselines) > 0 && withheld+b.ahead(baselines[0]) <= i {
			page.Rows, baselines = append(page.Rows, b.unranked(baselines[0])), baselines[1:]
		}
		page.Rows = append(page.Rows, b.Row(i+1))
	}
	for _, baseline := range baselines {
		page.Rows = append(page.Rows, b.unranked(baseline))
	}
	for _, c := range b.contenders {
		page.Contenders = append(page.Contenders, c.Contender)
	}
	if b.frozen {
		page.PendingTotal = len(s.pending)
		for _, pending := range slices.Backward(s.pending[max(len(s.pending)-pendingShown, 0):]) {
			page.Pending = append(page.Pending, pending.pseudonym)
		}
	}
	return page
}

// PageIn is Page for the rows in one language, unless that is empty. They keep their ranks, so that it tells nothing new.
func (b *Board) PageIn(language string, offset, limit int) view.Leaderboard {
	if language == "" {
		return b.Page(offset, limit)
	}
	page := b.Page(0, 0)
	page.Language, page.Total, page.Rows = language, 0, nil
	baselines := slices.DeleteFunc(b.Baselines(), func(e *contest.Entry) bool { return e.Language != language })
	for i, entry := range b.rows {
		if entry.Language != language {
			continue
		}
		if page.Total++; page.Total-offset > limit {
			continue
		}
		for ; len(baselines) > 0 && b.ahead(baselines[0]) <= i; baselines = baselines[1:] {
			if page.Total > offset {
				page.Rows = append(page.Rows, view.Row{Entry: baselines[0]})
			}
		}
		if page.Total > offset {
			page.Rows = append(page.Rows, b.Row(len(b.contenders)+i+1))
		}
	}
	for _, baseline := range baselines {
		page.Rows = append(page.Rows, view.Row{Entry: baseline})
	}
	page.Offset = min(offset, page.Total)
	return page
}

// Row returns the row at a place, which must not be a withheld one.
func (b *Board) Row(place int) view.Row {
	i := place - 1 - len(b.contenders)
	entry := b.rows[i]
	row := b.unranked(entry)
	row.Place, row.Rank, row.TooClose = place, b.rank(entry), i > 0 && b.tooClose(b.rows[i-1], entry)
	row.Outdated = entry.Final == nil && entry.Revision != b.scoreboard.facts.Contest.Kit.Revision
	if entry.Ticket != 0 && b.frozen {
		row.Pending = b.scoreboard.pendingByTicket[entry.Ticket]
	}
	return row
}

func (b *Board) unranked(entry *contest.Entry) view.Row {
	row := view.Row{Entry: entry}
	if (b.by.AcceptedFirst || b.scale.By == contest.ByTime) && !entry.Failed() {
		if instances := entry.Instances.Len(); instances > entry.Accepted {
			row.Counted = instances
		}
	}
	return row
}

func (b *Board) place(row *contest.Entry) int { return len(b.contenders) + b.ahead(row) + 1 }

// rank is a row's place or, where ties are shared, that of the first row with the same merit.
func (b *Board) rank(row *contest.Entry) int {
	if b.scale.Ties != contest.TiesShared {
		return b.place(row)
	}
	ahead, _ := slices.BinarySearchFunc(b.rows, row, b.compareMerit)
	return len(b.contenders) + ahead + 1
}

// rowHeldBy returns a participant's row, which must not be a withheld one. Its Entry is nil if there is none.
func (b *Board) rowHeldBy(p Participant) view.Row {
	var entry *contest.Entry
	if own := b.byTicket[-int64(p)]; len(own) > 0 {
		entry = own[0]
	} else if entry = b.entryOf(b.scoreboard.result(int64(p))); entry == nil {
		return view.Row{}
	}
	return b.Row(b.place(entry))
}

// Placing says where a submission stands, or why it has no rank.
func (b *Board) Placing(submission int64) view.Placing {
	s := b.scoreboard
	placing := view.Placing{Of: b.Total(), Unrevealed: b.frozen}
	r := s.result(submission)
	if r == nil || r.Role == contest.ByBaseline && s.barred(r) == "" {
		return placing
	}
	placing.Choice = s.choiceOf(r)
	switch entry := b.entryOf(r); {
	case !s.competes(r):
		placing.Unranked, placing.Reason = s.barred(r), s.hiddenBecause(r)
	case b.finalists[r.ID] == nil && r.Outcome == Scored && !b.scale.Require.MetBy(r.Instances):
		placing.Unranked = unmet[b.scale.Require]
	case b.hides(r):
		placing.Unranked = view.Pending
	case entry == nil:
	case b.withholds(entry):
		placing.Unranked, placing.Contenders = view.Contending, len(b.contenders)
	case b.rowOf(entry).ID != entry.ID:
		placing.Unranked, placing.TicketRank, placing.Place = view.Superseded, b.rank(b.rowOf(entry)), b.place(b.rowOf(entry))
	default:
		placing.Rank, placing.Place, placing.Percentile = b.rank(entry), b.place(entry), percentile(b.lastPlaceLike(entry), b.Total())
		if entry.Final != nil {
			placing.Final = entry
		}
	}
	return placing
}

var unmet = map[contest.Requirement]view.Unranked{contest.AllAccepted: view.NotAllAccepted, contest.NoneRejected: view.WrongAnswer}

// lastPlaceLike returns the last place that has the same rank as a row.
func (b *Board) lastPlaceLike(row *contest.Entry) int {
	if b.scale.Ties != contest.TiesShared {
		return b.place(row)
	}
	return len(b.contenders) + sort.Search(len(b.rows), func(i int) bool { return b.compareMerit(b.rows[i], row) > 0 })
}

func (b *Board) withholds(entry *contest.Entry) bool {
	return slices.ContainsFunc(b.contenders, func(c contender) bool { return c.participant == participantOf(entry) })
}

// percentile is the share of the other rows that a rank is ahead of, rounded down.
func percentile(rank, rows int) int {
	if rows < 2 {
		return 100
	}
	return 100 * (rows - rank) / (rows - 1)
}
