package store

import (
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flavium/app/contest"
	"flavium/app/scoreboard"
)

// Contest is what is stored about a contest, beside its configuration.
type Contest struct {
	ID string

	// As in [scoreboard.Overrides].
	OpensAt, FreezesAt, ClosesAt, ClosedAt *Instant

	// As last configured. The first three are nil for a contest from before they were stored.
	ConfiguredOpensAt, ConfiguredFreezesAt, ConfiguredClosesAt *Instant
	KeepUploadsUntil, PurgesAt                                 Instant
}

// Configured is a contest with the dates set by hand under which it takes effect.
type Configured struct {
	Contest   *contest.Contest
	Overrides scoreboard.Overrides
}

// Configure records the contests' dates, all or none.
func (s *Store) Configure(contests []Configured) error {
	return s.Write(func(tx *gorm.DB) (err error) {
		for _, configured := range contests {
			c := configured.Contest
			record := Contest{
				ID: c.ID, KeepUploadsUntil: At(c.KeepUploadsUntil), PurgesAt: At(c.Purges),
				ConfiguredOpensAt: new(At(c.Schedule.Opens)), ConfiguredFreezesAt: new(At(c.Schedule.Freezes)), ConfiguredClosesAt: new(At(c.Schedule.Closes)),
			}
			err = errors.Join(err, completeFinal(tx, c),
				tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&record).Error, override(tx, c.ID, configured.Overrides))
		}
		return err
	})
}

// completeFinal ends what migration 4 cannot do without the configuration: it gives
// the runs of a final that were stored with the contest's revision that of the final.
func completeFinal(tx *gorm.DB, c *contest.Contest) error {
	return tx.Exec(`UPDATE jobs SET revision = ? WHERE purpose <> 'judge' AND purpose = 'final' AND revision = ?
		AND (SELECT contest FROM submissions WHERE id = submission_id) = ?`, c.Kit.FinalRevision, c.Kit.Revision, c.ID).Error
}

// AsLastConfigured returns a contest with the dates that it had when it was last
// in force. It returns the very same contest if they are the same, or unknown.
func (s *Store) AsLastConfigured(c *contest.Contest) (*contest.Contest, error) {
	var last Contest
	if err := s.reader.Where("id = ?", c.ID).Find(&last).Error; err != nil || last.ConfiguredOpensAt == nil {
		return c, err
	}
	if [...]Instant{*last.ConfiguredOpensAt, *last.ConfiguredFreezesAt, *last.ConfiguredClosesAt, last.PurgesAt} ==
		[...]Instant{At(c.Schedule.Opens), At(c.Schedule.Freezes), At(c.Schedule.Closes), At(c.Purges)} {
		return c, nil
	}
	then := *c
	then.Schedule = contest.Schedule{Opens: last.ConfiguredOpensAt.Time(), Freezes: last.ConfiguredFreezesAt.Time(), Closes: last.ConfiguredClosesAt.Time()}
	then.Purges = last.PurgesAt.Time()
	return &then, nil
}

// Ping returns an error if the database does not answer.
func (s *Store) Ping() error { return s.reader.Limit(1).Find(&Contest{}).Error }
