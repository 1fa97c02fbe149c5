package queue

import (
	"maps"
	"slices"
	"time"

	"flavium/app/contest"
)

// Snapshot is the queue at one moment. It is made once for each change, shared
// by all who look, and never changes.
type Snapshot struct {
	Version    uint64
	Waiting    []Place // uploads, in order
	Running    []*Claim
	Background int // waiting jobs of rejudges and finals
	Workers    int
	Pauses     map[string]string        // reasons by contest; "" is the whole queue
	Usual      map[string]time.Duration // how long a contest's jobs take, once one has finished
	// Drain is how long the uploads that are not paused will take.
	Drain time.Duration

	places map[int64]int // index in Waiting by submission
	counts map[string]int
	moving int // uploads that no pause of their own contest holds back
}

// Place is where an upload stands.
type Place struct {
	*Job
	Position int           // 1 is next
	Wait     time.Duration // an estimate; 0 if there is nothing to go by
	Paused   bool
}

// Version rises with every change of the queue.
func (q *Queue) Version() uint64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.version
}

// Snapshot returns the queue as it is now.
func (q *Queue) Snapshot() *Snapshot {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.snapshot != nil {
		return q.snapshot
	}
	s := &Snapshot{
		Version: q.version, Running: slices.Clone(q.running), Background: len(q.background), Workers: q.workers,
		Pauses: q.pauses, Usual: maps.Clone(q.usual),
		Waiting: make([]Place, len(q.waiting)), places: make(map[int64]int, len(q.waiting)), counts: map[string]int{},
	}
	var work time.Duration
	for _, claim := range q.running {
		work += max(q.usual[claim.Contest]-q.options.Now().Sub(claim.Started), q.usual[claim.Contest]/4)
	}
	workers := time.Duration(max(q.workers, 1))
	moving := 0 // a paused contest's uploads hold up nobody else
	for i, job := range q.waiting {
		s.counts[job.Contest]++
		place := Place{Job: job, Paused: s.Paused(job.Contest)}
		if q.pauses[job.Contest] != "" || !q.configured[job.Contest] {
			place.Position = moving + s.counts[job.Contest]
		} else {
			moving++
			place.Position, place.Wait = moving, work/workers
			work += q.usual[job.Contest]
		}
		s.Waiting[i], s.places[job.SubmissionID] = place, i
	}
	s.Drain, s.moving = work/workers, moving
	q.snapshot = s
	return s
}

// Place returns where a submission waits.
func (s *Snapshot) Place(submission int64) (Place, bool) {
	if i, ok := s.places[submission]; ok {
		return s.Waiting[i], true
	}
	return Place{}, false
}

// Judging returns the claim that is about to give a submission its result, or nil.
func (s *Snapshot) Judging(submission int64) *Claim {
	for _, claim := range s.Running {
		if claim.SubmissionID == submission && claim.Purpose == contest.Judge {
			return claim
		}
	}
	return nil
}

// Count returns how many of a contest's uploads wait.
func (s *Snapshot) Count(contestID string) int { return s.counts[contestID] }

// Ahead returns how many uploads a new one to a contest would wait behind.
func (s *Snapshot) Ahead(contestID string) int {
	if s.Pauses[contestID] != "" {
		return s.moving + s.counts[contestID]
	}
	return s.moving
}

// Paused reports whether a contest's jobs are held back.
func (s *Snapshot) Paused(contestID string) bool {
	return s.Pauses[""] != "" || s.Pauses[contestID] != ""
}
