// Package view holds what one audience may see, as plain data. Package arena
// fills these types; pages, JSON and exports show them without asking further.
package view

import (
	"time"

	"flavium/app/contest"
)

// Contest is a contest as it stands now.
type Contest struct {
	*contest.Contest
	Dates         contest.Schedule // the configured ones, with what staff set by hand
	Phase         contest.Phase
	Frozen        bool
	Announcements []Announcement // newest first
}

// Announcement is a message from staff.
type Announcement struct {
	ID      int64
	Contest string // empty for all contests
	Text    string
	Posted  time.Time
}

// Queue is what the public sees of one contest's part in the queue.
type Queue struct {
	Waiting int // of this contest
	Ahead   int // of any contest, that a new upload would wait behind
	Paused  bool
	Busy    bool   // any job runs
	Running string // its pseudonym, if it is this contest's and there is no freeze
}

// Leaderboard is a page of a contest's rows.
type Leaderboard struct {
	Total  int // ranked rows in all
	Offset int
	// Language, if set, is that of all the rows. They keep their ranks among all languages.
	Language string
	Order    contest.Ordering
	// Rows holds the page's rows, and the baselines that stand among or below them.
	Rows []Row
	// Pending names the latest uploads since the freeze, whatever became of them.
	Pending      []string
	PendingTotal int
	// Revealing is set while a reveal has taken the freeze's place. Rows then lack
	// the places that are still to come, and Contenders names who will take them.
	Revealing  bool
	Contenders []Contender
}

// Contender is a row of the top whose place a reveal has not come to yet.
type Contender struct {
	Pseudonym string
	Before    Row // what the public saw of it before the reveal; Entry is nil if nothing
}

// Row is one line of a leaderboard.
type Row struct {
	*contest.Entry
	Place    int  // its position among the rows; 0 for a baseline
	Rank     int  // its place, unless it shares the rank of the row above
	TooClose bool // its measurements overlap with those of the row above
	Outdated bool // judged under an earlier revision of the contest
	// Counted is how many instances count. It is set only if the row has not solved them all, and its score does not show that.
	Counted int
	Pending int // its ticket's uploads since the freeze
}
