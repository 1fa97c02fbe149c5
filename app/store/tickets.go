package store

import (
	"strings"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
)

// ticketSize is about what a ticket takes in the file.
const ticketSize = 256

// Ticket gives one person a stable pseudonym in one contest.
type Ticket struct {
	ID           int64
	Contest      string
	CodeHash     *string // nil once purged
	Pseudonym    string
	Revoked      bool
	HiddenReason string // if staff have hidden all its uploads
	IssuedAt     Instant
}

// TicketUse counts one upload against a ticket's daily quota.
type TicketUse struct {
	TicketID     int64
	SubmissionID *int64
	UsedAt       Instant
}

// IssueTickets stores a ticket with a new pseudonym for each hash.
func (s *Store) IssueTickets(contestID string, hashes []string, now time.Time) ([]Ticket, error) {
	tickets := make([]Ticket, len(hashes))
	err := s.writeForVisitor(contest.Bytes(len(hashes))*ticketSize, func(tx *gorm.DB) error {
		for i := range hashes {
			name, err := FreePseudonym(tx, contestID)
			if err != nil {
				return err
			}
			tickets[i] = Ticket{Contest: contestID, CodeHash: &hashes[i], Pseudonym: name, IssuedAt: At(now)}
			if err := tx.Create(&tickets[i]).Error; err != nil {
				return err
			}
		}
		return nil
	})
	return tickets, err
}

// TicketByHash returns the contest's ticket whose code has this hash.
func (s *Store) TicketByHash(contestID, hash string) (found Ticket, err error) {
	err = s.reader.Where("contest = ? AND code_hash = ?", contestID, hash).Take(&found).Error
	return found, err
}

// FindTicket returns the contest's ticket with this hash or, in any case, this pseudonym.
func (s *Store) FindTicket(contestID, hash, pseudonym string) (found Ticket, err error) {
	err = s.reader.Where("contest = ? AND (code_hash = ? OR lower(pseudonym) = lower(?))",
		contestID, hash, strings.Join(strings.Fields(pseudonym), " ")).Take(&found).Error
	return found, err
}

// CountTickets returns how many tickets a contest has, revoked ones included.
func (s *Store) CountTickets(contestID string) (int, error) {
	var n int64
	err := s.reader.Model(&Ticket{}).Where("contest = ?", contestID).Count(&n).Error
	return int(n), err
}

// RevokeTicket stops a ticket from working. Its results stay.
func (s *Store) RevokeTicket(id int64) error {
	return s.Write(func(tx *gorm.DB) error {
		return tx.Model(&Ticket{}).Where("id = ?", id).Update("revoked", true).Error
	})
}

// TicketUses counts a ticket's uploads since a time.
func (s *Store) TicketUses(ticket int64, since time.Time) (int, error) {
	return CountTicketUses(s.reader, ticket, since)
}

// CountTicketUses is [Store.TicketUses] inside a transaction.
func CountTicketUses(tx *gorm.DB, ticket int64, since time.Time) (int, error) {
	var n int64
	err := tx.Model(&TicketUse{}).Where("ticket_id = ? AND used_at >= ?", ticket, At(since)).Count(&n).Error
	return int(n), err
}
