package arena

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
)

// CheckReceipts fills in what each receipt that was handed in for a contest is worth.
func (s *Staff) CheckReceipts(contestID string, handIns []view.HandIn) error {
	board, err := s.arena.scoreboard(contestID)
	if err != nil {
		return err
	}
	return s.audited(checkReceipts(s.arena.store, board, handIns), "check receipts", fmt.Sprintf("%s: %d", contestID, len(handIns)))
}

// ConsoleCheckReceipts is [Staff.CheckReceipts] for someone with access to the
// data directory. It leaves the queue alone, so a server may be running.
func ConsoleCheckReceipts(db *store.Store, c *contest.Contest, handIns []view.HandIn) error {
	facts, err := db.Facts(c)
	if err != nil {
		return err
	}
	if err := checkReceipts(db, scoreboard.Build(facts), handIns); err != nil {
		return err
	}
	audit(db, time.Now(), consoleName, "check receipts", fmt.Sprintf("%s: %d", c.ID, len(handIns)))
	return nil
}

func checkReceipts(db *store.Store, s *scoreboard.Scoreboard, handIns []view.HandIn) error {
	key, err := db.ReceiptKey()
	if err != nil {
		return err
	}
	public := key.Public().(ed25519.PublicKey)
	byNumber := map[int64][]*view.HandIn{}
	var numbers []int64
	for i := range handIns {
		switch h := &handIns[i]; {
		case h.Status != "":
		case !ed25519.Verify(public, []byte(h.Receipt.Statement()), h.Receipt.Signature):
			// What it claims must not be mistaken for a result.
			h.Status, h.Receipt, h.Note = view.Forged, view.Receipt{}, "It was altered, or another arena signed it."
		case h.Receipt.Contest != s.Contest().ID:
			h.Status, h.Receipt, h.Note = view.OtherContest, view.Receipt{}, fmt.Sprintf("It is for the contest %s.", h.Receipt.Contest)
		default:
			h.Status, h.Note = view.Deleted, "The submission has been deleted."
			number, _ := strconv.ParseInt(h.Receipt.Number, 10, 64) // we wrote it
			numbers, byNumber[number] = append(numbers, number), append(byNumber[number], h)
		}
	}
	slices.Sort(numbers)
	found, err := records(db, s, slices.Compact(numbers))
	if err != nil {
		return err
	}
	for i, record := range found {
		for _, h := range byNumber[record.ID] {
			compareReceipt(h, &found[i], s.Contest().Kit.Ranking)
		}
	}
	placeReceipts(s, handIns)
	return nil
}

// placeReceipts gives each genuine receipt its person's rank, and marks those that more than one student handed in.
func placeReceipts(s *scoreboard.Scoreboard, handIns []view.HandIn) {
	ranks := map[string]int{}
	board := s.For(scoreboard.Staff)
	for i, row := range board.Rows() {
		ranks[row.Pseudonym] = board.Row(i + 1).Rank
	}
	byPerson := map[string][]*view.HandIn{}
	for i := range handIns {
		h := &handIns[i]
		person := h.Receipt.Pseudonym
		if person == "" {
			continue
		}
		// A ticket keeps its pseudonym. That of a deleted submission may be a stranger's by now.
		if h.Record == nil && s.Contest().Tickets == contest.NoTickets {
			person += " #" + h.Receipt.Number
		}
		h.Rank, byPerson[person] = ranks[person], append(byPerson[person], h)
	}
	for _, same := range byPerson {
		if !slices.ContainsFunc(same[1:], func(h *view.HandIn) bool { return !h.SameSender(*same[0]) }) {
			continue
		}
		for _, h := range same {
			h.Status, h.Note = view.Twice, strings.TrimSpace(alsoIn(h, same)+" "+h.Note)
		}
	}
}

// compareReceipt sets a genuine receipt beside the submission that has its number now.
func compareReceipt(h *view.HandIn, record *view.Record, rule contest.Ranking) {
	now := receiptFor(*record)
	// After a restore, a number can go to another submission.
	if now.Contest != h.Receipt.Contest || now.Pseudonym != h.Receipt.Pseudonym || now.Uploaded != h.Receipt.Uploaded {
		return
	}
	h.Record = record
	switch placing := record.Placing; {
	case !placing.Counts():
		h.Status, h.Note = view.ReceiptStatus(placing.Unranked), strings.TrimSpace(fmt.Sprintf("It no longer counts (%s). %s", placing.Unranked, placing.Reason))
	case record.Result.Verdict != contest.Scored:
		h.Status, h.Note = view.Changed, "It was judged again and has no score now."
	case now.Score != h.Receipt.Score && (rule.Relative || rule.By == contest.ByTime):
		h.Status, h.Note = view.Valid, fmt.Sprintf("Scores move in this contest, and it now has %s.", now.Score)
	case now.Score != h.Receipt.Score:
		h.Status, h.Note = view.Changed, fmt.Sprintf("It was judged again and now scores %s in %s.", now.Score, now.Time)
	case now.Time != h.Receipt.Time:
		h.Status, h.Note = view.Valid, fmt.Sprintf("It was judged again, with the same score in %s.", now.Time)
	case placing.Unranked == view.Superseded:
		h.Status, h.Note = view.Valid, "The rank is that of another result of its ticket."
	case placing.Final != nil:
		h.Status, h.Note = view.Valid, "The rank is that of the final."
	default:
		h.Status, h.Note = view.Valid, ""
	}
}

// alsoIn names a few of the other files with receipts of the same pseudonym.
func alsoIn(h *view.HandIn, same []*view.HandIn) string {
	const named = 3
	var paths []string
	for _, other := range same[:min(len(same), named+1)] {
		if other != h && len(paths) < named {
			paths = append(paths, other.Path)
		}
	}
	if more := len(same) - 1 - len(paths); more > 0 {
		paths = append(paths, fmt.Sprintf("%d more", more))
	}
	return "This pseudonym is also in " + strings.Join(paths, " and ") + "."
}
