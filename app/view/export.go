package view

import (
	"iter"
)

// Results are all of a contest's submissions: the ranked ones in order, then the rest as they came.
type Results struct {
	Contest Contest
	Records []Record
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
	Record
	Content []byte
	// Stands is set on the one upload that stands for its pseudonym: the ranked one, or else the last.
	Stands bool
}
