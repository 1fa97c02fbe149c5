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
	board := s.stretch(s.public, offset, limit)
	board.PendingTotal = len(s.pending)
	for _, pending := range slices.Backward(s.pending[max(len(s.pending)-pendingShown, 0):]) {
		board.Pending = append(board.Pending, pending.pseudonym)
	}
	return board, nil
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

func (b *boards) stretch(board *rank.Board, offset, limit int) view.Leaderboard {
	total := len(board.Rows())
	offset = min(offset, total)
	stretch := view.Leaderboard{Total: total, Offset: offset}
	baselines := slices.DeleteFunc(slices.Clone(b.baselines), func(e *contest.Entry) bool { return board.Ahead(e) < offset })
	for i := offset; i < offset+min(limit, total-offset); i++ {
		for len(baselines) > 0 && board.Ahead(baselines[0]) <= i {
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
	entry := board.Rows()[place-1]
	row := view.Row{Entry: entry, Rank: place, Outdated: b.isOutdated(entry.Revision)}
	row.TooClose = place > 1 && rank.TooClose(b.contest.Kit.Order, board.Rows()[place-2], entry)
	if entry.Ticket != 0 && board == b.public {
		row.Pending = b.pendingByTicket[entry.Ticket]
	}
	return row
}

// placing says where a submission stands on one of the boards.
func (b *boards) placing(board *rank.Board, s store.Submission) view.Placing {
	placing := view.Placing{Of: len(board.Rows())}
	entry := b.entries[s.ID]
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
	case board == b.public && b.dates.Frozen(uploaded):
		placing.Unranked = view.Pending
	case entry == nil:
	case board.RowOf(entry) != entry:
		placing.Unranked = view.Superseded
	default:
		placing.Rank = board.Rank(entry)
		placing.Percentile = rank.Percentile(placing.Rank, placing.Of)
	}
	return placing
}

// bar returns what a result must come close to, to be measured more than once.
func (s *standings) bar() *contest.Standing {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if rows, top := s.public.Rows(), s.contest.Timing.Top; top > 0 && len(rows) >= top {
		return &rows[top-1].Standing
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
