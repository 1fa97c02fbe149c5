package view

import (
	"fmt"
	"regexp"
	"slices"
)

// Receipt is a signed statement of one result. Its fields are the very words
// that a person reads, so nothing can be shown that was not signed.
type Receipt struct {
	Contest, Pseudonym, Score, Time, Uploaded string

	Number    string // the submission's row; not its secret
	Signature []byte
}

// Statement returns the text that is signed.
func (r Receipt) Statement() string {
	return fmt.Sprintf("Flavium receipt\nContest: %s\nPseudonym: %s\nScore: %s\nTime: %s\nUploaded: %s\nNumber: %s\n",
		r.Contest, r.Pseudonym, r.Score, r.Time, r.Uploaded, r.Number)
}

// HandIn is a receipt found in a file, or a file in which none was.
type HandIn struct {
	Path    string  // may hold a student's name, so it is never stored or logged
	Receipt Receipt // once checked, zero unless it is genuine and for the right contest
	Status  ReceiptStatus
	Note    string
	Rank    int     // now, on the true leaderboard; with tickets, that of the ticket's row
	Record  *Record // the submission as it is now, if it is still there
}

// moodleSender is how Moodle names all that one student or group has handed in, be it files or text.
var moodleSender = regexp.MustCompile(`^.*?_\d+_assignsubmission_`)

// SameSender reports whether the paths show that two hand-ins are one student's.
func (h HandIn) SameSender(other HandIn) bool {
	sender := moodleSender.FindString(h.Path)
	return sender != "" && sender == moodleSender.FindString(other.Path)
}

// ReceiptStatus says what a hand-in is worth.
type ReceiptStatus string

// The statuses. A receipt for a submission that has left the leaderboard has its [Unranked] as status.
const (
	Valid        ReceiptStatus = "valid"
	Forged       ReceiptStatus = "forged"
	Incomplete   ReceiptStatus = "incomplete"
	NoReceipt    ReceiptStatus = "no-receipt"
	Unreadable   ReceiptStatus = "unreadable"
	OtherContest ReceiptStatus = "other-contest"
	Twice        ReceiptStatus = "twice"
	Deleted      ReceiptStatus = "deleted"
	Changed      ReceiptStatus = "changed"
)

// Counts reports whether nothing bars a submission from the leaderboard, though
// its rank may be withheld for now, or go to another result of its ticket.
func (p Placing) Counts() bool {
	return !slices.Contains([]Unranked{Hidden, Withdrawn, Archived, Late, ByStaff, NotAllAccepted, WrongAnswer}, p.Unranked)
}
