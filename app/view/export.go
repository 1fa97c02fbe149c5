package view

import (
	"iter"
	"time"

	"flavium/app/contest"
)

// Results are all of a contest's submissions: the ranked ones in order, then the rest as they came.
type Results struct {
	Contest   Contest
	Baselines []string // their names, which are the only pseudonyms that staff write
	HasFinal  bool
	// Each reads them a few at a time, and leaves out what has been deleted meanwhile.
	Each iter.Seq2[Record, error]
	// Instances reads those of one record.
	Instances func(Record) ([]contest.InstanceResult, error)
}

// Archive is the whole public leaderboard.
type Archive struct {
	Contest Contest
	Board   Leaderboard
	Settled bool // the contest has closed, and no result is still to come or to be revealed
}

// Uploads are a contest's kept uploads.
type Uploads struct {
	Contest Contest
	// Each reads them one by one, and leaves out what has been erased meanwhile.
	Each iter.Seq2[KeptUpload, error]
}

// KeptUpload is a submission with its bytes.
type KeptUpload struct {
	ID        int64
	Pseudonym string
	Uploaded  time.Time
	contest.Source
	// Stands is set on the one upload that stands for its pseudonym: the ranked one, or else the last.
	Stands bool
}
