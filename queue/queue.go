// Package queue decides which job runs next and records what became of it.
//
// A job waits, runs, and ends as finished or cancelled. If the server dies or a
// worker is lost, it waits again, so a job may run more than once; but each
// claim has a higher attempt number and only the newest can store a result.
//
// The database is the truth, and no other package changes a job's state there.
// The unfinished jobs are mirrored in memory after each commit, which is what
// positions are read from. Viewers are told after that.
package queue

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/store"
)

// Options connect a queue to its surroundings. No function may call the queue, or wait for anything but the database.
type Options struct {
	Now func() time.Time
	// Ended is called once the end of some jobs is on disk, while they still show in
	// the queue. So nobody sees a finished job that the leaderboard lacks.
	Ended func(jobs ...*Job)
	// Changed is called after every change, with the submissions whose own state changed.
	Changed func(submissions ...int64)
	// Progressed is called when a running job has printed or moved on.
	Progressed func(submission int64)
}

// Queue holds the jobs of all contests.
type Queue struct {
	store   *store.Store
	options Options
	seed    maphash.Seed

	// transition is held from a commit until its mirror image is made. New
	// uploads do without it, so that they can share a commit.
	transition  sync.Mutex
	errorsInRow map[string]int // by contest; under transition
	logged      senders        // under transition

	mu         sync.Mutex
	waiting    []*Job // uploads, in order
	background []*Job // rejudges and finals, in order; they yield to uploads
	arriving   []*Job // have a turn, and are not yet on disk
	running    []*Claim
	serving    int64             // the turn being served
	pauses     map[string]string // reasons by contest; replaced, never changed
	configured map[string]bool
	usual      map[string]time.Duration // how long a contest's jobs take
	workers    int
	version    uint64
	snapshot   *Snapshot
	wake       chan struct{} // closed and replaced with each change
}

// Job is an unfinished job. It never changes.
type Job struct {
	ID           int64
	SubmissionID int64
	Contest      string
	Pseudonym    string
	Language     string
	Role         contest.Role
	Purpose      contest.Purpose
	Round        int
	UploadedAt   store.Instant
	Lane         int // below 0 if staff moved it to the front; above 0, how often it was postponed
	Turn         int64

	// Secret and TicketID name the person, for taking turns.
	Secret   string
	TicketID int64

	address   uint64 // a keyed hash, never stored; 0 if unknown
	first     string // the secret of its person's first upload in this spell, never stored; empty if that is this one
	anonymous bool   // named no person
}

func compareJobs(a, b *Job) int {
	return cmp.Or(cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Turn, b.Turn), cmp.Compare(a.ID, b.ID))
}

// Open reads the unfinished jobs. Those that were running count as interrupted.
func Open(s *store.Store, options Options) (*Queue, error) {
	q := &Queue{
		store: s, options: options, seed: maphash.MakeSeed(), wake: make(chan struct{}),
		errorsInRow: map[string]int{}, pauses: map[string]string{}, usual: map[string]time.Duration{},
	}
	var pauses []store.Pause
	var jobs []*Job
	err := s.Write(func(tx *gorm.DB) (err error) {
		var running []int64
		if err := tx.Model(&store.Job{}).Where(unfinished+" AND state = 'running'").Pluck("id", &running).Error; err != nil {
			return err
		}
		for _, job := range running {
			if err := q.interrupt(tx, job); err != nil {
				return err
			}
		}
		if err := tx.Find(&pauses).Error; err != nil {
			return err
		}
		jobs, err = waitingJobs(tx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the queue: %w", err)
	}
	for _, pause := range pauses {
		q.pauses[pause.Contest] = pause.Reason
	}
	q.insert(jobs...)
	// The turn being served is not stored. It is that of the first upload that is free to run.
	for _, job := range q.waiting {
		if q.serving = job.Turn; job.Lane == 0 && q.pauses[job.Contest] == "" {
			break
		}
	}
	return q, nil
}

// unfinished is spelt as in the index on it.
const unfinished = "state IN ('waiting', 'running')"

// waitingJobs reads the waiting jobs that a query, which may be empty, selects as j.
func waitingJobs(query *gorm.DB) (jobs []*Job, err error) {
	err = query.Table("jobs j").Joins("JOIN submissions s ON s.id = j.submission_id").
		Select(`j.id, j.submission_id, j.purpose, j.round, j.lane, j.turn, s.contest, s.pseudonym, s.language,
			s.role, s.uploaded_at, ifnull(s.secret, '') AS secret, ifnull(s.ticket_id, 0) AS ticket_id`).
		Where(unfinished + " AND state = 'waiting'").Scan(&jobs).Error
	return jobs, err
}

// update changes the mirror, and then tells workers and viewers.
func (q *Queue) update(change func(), submissions ...int64) {
	q.mu.Lock()
	change()
	q.version++
	q.snapshot = nil
	close(q.wake)
	q.wake = make(chan struct{})
	q.mu.Unlock()
	q.options.Changed(submissions...)
}

// insert puts jobs in their places. It needs q.mu.
func (q *Queue) insert(jobs ...*Job) {
	slices.SortFunc(jobs, compareJobs) // so that a batch is appended
	for _, job := range jobs {
		line := q.lineOf(job)
		i, _ := slices.BinarySearchFunc(*line, job, compareJobs)
		*line = slices.Insert(*line, i, job)
	}
}

func (q *Queue) lineOf(job *Job) *[]*Job {
	if job.Purpose == contest.Judge {
		return &q.waiting
	}
	return &q.background
}

// drop takes jobs out of the mirror, and stops those that run. It needs q.mu.
func (q *Queue) drop(gone func(*Job) bool) {
	q.waiting = slices.DeleteFunc(q.waiting, gone)
	q.background = slices.DeleteFunc(q.background, gone)
	q.dropClaims(gone)
}

func (q *Queue) dropClaims(gone func(*Job) bool) {
	q.running = slices.DeleteFunc(q.running, func(claim *Claim) bool {
		if !gone(claim.Job) {
			return false
		}
		claim.stop()
		return true
	})
}
