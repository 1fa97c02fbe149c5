package arena

import (
	"slices"

	"flavium/app/contest"
	"flavium/app/rank"
	"flavium/app/store"
	"flavium/app/view"
)

// pendingShown is how many of the uploads since a freeze are named.
const pendingShown = 40

// Leaderboard returns a stretch of the public leaderboard.
func (a *Arena) Leaderboard(contestID string, offset, limit int) (view.Leaderboard, error) {
	s, err := a.standings(contestID)
	if err != nil {
		return view.Leaderboard{}, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.dates.Phase(a.now()) == contest.Upcoming {
		return view.Leaderboard{}, nil
	}
	return s.publicStretch(offset, limit), nil
}

func (b *boards) publicStretch(offset, limit int) view.Leaderboard {
	board := b.stretch(b.public, offset, limit)
	if board.Revealing = b.reveal.Begun(); board.Revealing {
		for _, c := range b.contenders {
			board.Contenders = append(board.Contenders, c.Contender)
		}
		return board
	}
	board.PendingTotal = len(b.pending)
	for _, pending := range slices.Backward(b.pending[max(len(b.pending)-pendingShown, 0):]) {
		board.Pending = append(board.Pending, pending.pseudonym)
	}
	return board
}

// Leaderboard returns a stretch of the true leaderboard, frozen or not.
func (s *Staff) Leaderboard(contestID string, offset, limit int) (view.Leaderboard, error) {
	standings, err := s.arena.standings(contestID)
	if err != nil {
		return view.Leaderboard{}, err
	}
	standings.mu.RLock()
	defer standings.mu.RUnlock()
	return standings.stretch(standings.truth, offset, limit), nil
}

// withheld counts the places above a board's first row, which a reveal has not come to yet.
func (b *boards) withheld(board *rank.Board) int {
	if board != b.public {
		return 0
	}
	return len(b.contenders)
}

func (b *boards) stretch(board *rank.Board, offset, limit int) view.Leaderboard {
	withheld := b.withheld(board)
	total := withheld + len(board.Rows())
	offset = min(offset, total)
	stretch := view.Leaderboard{Total: total, Offset: offset}
	baselines := slices.DeleteFunc(slices.Clone(b.baselines), func(e *contest.Entry) bool { return withheld+board.Ahead(e) < offset })
	for i := max(offset, withheld); i < offset+min(limit, total-offset); i++ {
		for len(baselines) > 0 && withheld+board.Ahead(baselines[0]) <= i {
			stretch.Rows, baselines = append(stretch.Rows, view.Row{Entry: baselines[0]}), baselines[1:]
		}
		stretch.Rows = append(stretch.Rows, b.row(board, i+1))
	}
	for _, baseline := range baselines {
		stretch.Rows = append(stretch.Rows, view.Row{Entry: baseline})
	}
	return stretch
}

func (b *boards) row(board *rank.Board, place int) view.Row {
	i := place - 1 - b.withheld(board)
	entry := board.Rows()[i]
	row := view.Row{Entry: entry, Rank: place, Outdated: entry.Final == nil && b.isOutdated(entry.Revision)}
	row.TooClose = i > 0 && rank.TooClose(b.contest.Kit.Order, board.Rows()[i-1], entry)
	if entry.Ticket != 0 && board == b.before {
		row.Pending = b.pendingByTicket[entry.Ticket]
	}
	return row
}

// rowBefore returns the row that an entry's holder had before a reveal, or the zero Row.
func (b *boards) rowBefore(entry *contest.Entry) view.Row {
	if place := b.before.Rank(b.before.RowOf(b.entryOn(b.before, entry.ID))); place > 0 {
		return b.row(b.before, place)
	}
	return view.Row{}
}

// leader returns who the public knows to be first, or nil.
func (b *boards) leader() *contest.Entry {
	if rows := b.public.Rows(); len(rows) > 0 && len(b.contenders) == 0 {
		return rows[0]
	}
	return nil
}

// placing says where a submission stands on one of the boards.
func (b *boards) placing(board *rank.Board, s store.Submission) view.Placing {
	withheld := b.withheld(board)
	placing := view.Placing{Of: withheld + len(board.Rows()), Unrevealed: board == b.before}
	entry := b.entryOn(board, s.ID)
	switch uploaded := s.UploadedAt.Time(); {
	case s.HiddenReason != "":
		placing.Unranked, placing.Reason = view.Hidden, s.HiddenReason
	case s.Role == contest.ByStaff:
		placing.Unranked = view.Trial
	case s.Role == contest.ByBaseline:
	case s.Withdrawn:
		placing.Unranked = view.Withdrawn
	case s.Archived:
		placing.Unranked = view.Archived
	case !b.dates.Counts(uploaded):
		placing.Unranked = view.Late
	case board == b.before && b.dates.Frozen(uploaded):
		placing.Unranked = view.Pending
	case entry == nil:
	case slices.ContainsFunc(b.contenders[:withheld], func(c contender) bool { return c.person == personOf(entry) }):
		placing.Unranked, placing.Contenders = view.Contending, withheld
	case board.RowOf(entry) != entry:
		placing.Unranked, placing.TicketRank = view.Superseded, withheld+board.Rank(board.RowOf(entry))
	default:
		placing.Rank = withheld + board.Rank(entry)
		placing.Percentile = rank.Percentile(placing.Rank, placing.Of)
		if entry.Final != nil {
			placing.Final = entry
		}
	}
	return placing
}

// bar returns what a result must come close to, to be measured more than once.
func (s *standings) bar() *contest.Standing {
	s.mu.RLock()
	defer s.mu.RUnlock()
	places := s.contest.Timing.Top
	for _, row := range s.before.Rows() {
		if row.Final != nil || s.isOutdated(row.Revision) { // measured on other terms
			continue
		}
		if places--; places == 0 {
			return &row.Standing
		}
	}
	return nil
}

// Queue returns what the public may know of a contest's part in the queue.
func (a *Arena) Queue(c view.Contest) view.Queue {
	snapshot := a.queue.Snapshot()
	shown := view.Queue{Waiting: snapshot.Count(c.ID), Paused: snapshot.Paused(c.ID)}
	for _, claim := range snapshot.Running {
		if claim.Purpose != contest.Judge {
			continue
		}
		// How long a named job runs would hint at its result.
		if shown.Busy = true; claim.Contest == c.ID && c.Phase != contest.Upcoming && !c.Frozen && claim.Role != contest.ByStaff {
			shown.Running = claim.Pseudonym
		}
	}
	return shown
}
