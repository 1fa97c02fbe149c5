package store

import (
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flavium/app/scoreboard"
)

// finale is a [scoreboard.Finale] as it is stored.
type finale struct {
	Contest   string `gorm:"primaryKey"`
	Published bool
	Top, Step int
	Lineup    []scoreboard.Participant `gorm:"serializer:json"`
}

// Decisions returns what staff have settled for a contest.
func (s *Store) Decisions(contestID string) (scoreboard.Decisions, error) {
	var (
		c      Contest
		f      finale
		hidden []Ticket
	)
	err := errors.Join(
		s.reader.Where("id = ?", contestID).Find(&c).Error,
		s.reader.Where("contest = ?", contestID).Find(&f).Error,
		s.reader.Where("contest = ? AND hidden_reason <> ''", contestID).Find(&hidden).Error)
	date := func(at *Instant) *time.Time { return convert(at, Instant.Time) }
	d := scoreboard.Decisions{
		Overrides:     scoreboard.Overrides{Opens: date(c.OpensAt), Freezes: date(c.FreezesAt), Closes: date(c.ClosesAt), Closed: date(c.ClosedAt)},
		Finale:        scoreboard.Finale{Published: f.Published, Top: f.Top, Step: f.Step, Lineup: f.Lineup},
		HiddenTickets: map[int64]string{},
	}
	for _, ticket := range hidden {
		d.HiddenTickets[ticket.ID] = ticket.HiddenReason
	}
	return d, err
}

// Decide replaces what staff have settled for a contest.
func (s *Store) Decide(contestID string, d scoreboard.Decisions) error {
	return s.Write(func(tx *gorm.DB) error { return decide(tx, contestID, d) })
}

func decide(tx *gorm.DB, contestID string, d scoreboard.Decisions) error {
	f := finale{Contest: contestID, Published: d.Finale.Published, Top: d.Finale.Top, Step: d.Finale.Step, Lineup: d.Finale.Lineup}
	err := errors.Join(
		override(tx, contestID, d.Overrides),
		tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&f).Error,
		tx.Exec("UPDATE tickets SET hidden_reason = '' WHERE contest = ? AND hidden_reason <> ''", contestID).Error)
	for ticket, reason := range d.HiddenTickets {
		err = errors.Join(err, tx.Exec("UPDATE tickets SET hidden_reason = ? WHERE id = ?", reason, ticket).Error)
	}
	return err
}

func override(tx *gorm.DB, contestID string, o scoreboard.Overrides) error {
	return tx.Exec("UPDATE contests SET opens_at = ?, freezes_at = ?, closes_at = ?, closed_at = ? WHERE id = ?",
		convert(o.Opens, At), convert(o.Freezes, At), convert(o.Closes, At), convert(o.Closed, At), contestID).Error
}

func convert[From, To Instant | time.Time](from *From, to func(From) To) *To {
	if from == nil {
		return nil
	}
	return new(to(*from))
}

// Hide takes a submission off the leaderboard.
func (s *Store) Hide(submission int64, reason string) error {
	return s.exec("UPDATE submissions SET hidden_reason = ? WHERE id = ?", reason, submission)
}

// Withdraw takes submissions off the leaderboard at their owner's wish.
func (s *Store) Withdraw(submissions []int64) error {
	return s.exec("UPDATE submissions SET withdrawn = 1 WHERE id IN "+Listed, List(submissions))
}

// Choose makes a submission the latest choice of its ticket.
func (s *Store) Choose(submission int64) error {
	return s.exec(`UPDATE submissions SET chosen = 1 + (SELECT max(o.chosen) FROM submissions o WHERE o.ticket_id = submissions.ticket_id) WHERE id = ?`, submission)
}

// Unhide undoes Hide and Withdraw, together with the decisions that this leads to.
func (s *Store) Unhide(contestID string, submission int64, d scoreboard.Decisions) error {
	return s.Write(func(tx *gorm.DB) error {
		return errors.Join(tx.Exec("UPDATE submissions SET hidden_reason = '', withdrawn = 0 WHERE id = ?", submission).Error, decide(tx, contestID, d))
	})
}

// Keep lets submissions' results stand under a later revision than the one that judged them.
func (s *Store) Keep(submissions []int64, revision string) error {
	return s.exec("UPDATE jobs SET kept_for = ? WHERE purpose = 'judge' AND submission_id IN "+Listed, revision, List(submissions))
}

// Archive takes submissions off the leaderboard because the contest has changed since.
func (s *Store) Archive(submissions []int64) error {
	return s.exec("UPDATE submissions SET archived = 1 WHERE id IN "+Listed, List(submissions))
}

func (s *Store) exec(statement string, args ...any) error {
	return s.Write(func(tx *gorm.DB) error { return tx.Exec(statement, args...).Error })
}
