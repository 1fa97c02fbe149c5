package arena

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/live"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
)

// Watch follows one submission for the holder of its secret. It reads the
// database only when the submission has changed, so a moving queue costs its
// watchers no queries. It is not safe for concurrent use.
type Watch struct {
	arena   *Arena
	contest *hosted
	record  store.Judged
	read    uint64
	claim   *queue.Claim
}

// Watch starts to follow the submission behind a secret link.
func (a *Arena) Watch(secret string) (*Watch, error) {
	w := &Watch{arena: a}
	if err := w.load(secret); err != nil {
		return nil, err
	}
	var err error
	w.contest, err = a.find(w.record.Contest)
	return w, err
}

// Submission returns the submission behind a secret link.
func (a *Arena) Submission(secret string) (view.Submission, error) {
	w, err := a.Watch(secret)
	if err != nil {
		return view.Submission{}, err
	}
	return w.Now()
}

func (a *Arena) bySecret(secret string) (store.Judged, error) {
	id, err := uuid.Parse(strings.TrimSpace(secret))
	if err != nil {
		return store.Judged{}, contest.NotFound.Refuse("malformed_id",
			"This link's id is missing or cut short. Copy the whole link, or find it under your submissions on the contest's page.")
	}
	record, err := a.store.SubmissionBySecret(id.String())
	if errors.Is(err, store.ErrNotFound) {
		return record, contest.NotFound.Refuse("unknown_submission",
			"There is no such submission. It was deleted or has expired, or the link is wrong. You can upload again on the contest's page.")
	}
	return record, err
}

func (w *Watch) load(secret string) error {
	read := w.arena.changes.clock.Load()
	record, err := w.arena.bySecret(secret)
	if err == nil {
		w.record, w.read = record, read
	}
	return err
}

// Topics are woken when Now, or anything else about the submission, may have changed.
func (w *Watch) Topics() []live.Topic {
	return []live.Topic{ContestTopic(w.record.Contest), submissionTopic(w.record.ID), outputTopic(w.record.ID)}
}

// Contest returns the submission's contest.
func (w *Watch) Contest() view.Contest { return w.arena.describe(w.contest.current.Load()) }

// Now returns the submission's state, or a refusal once it has been deleted.
// The other methods speak of the state that it last returned.
func (w *Watch) Now() (view.Submission, error) {
	snapshot := w.arena.queue.Snapshot()
	if w.arena.stale(w.record, w.read, snapshot) {
		if err := w.load(*w.record.Secret); err != nil {
			return view.Submission{}, err
		}
	}
	w.claim = snapshot.Judging(w.record.ID)
	return show(w.contest.current.Load(), w.record, snapshot), nil
}

// stale reports whether a record must be read again. While its job is in the queue, the queue knows better.
func (a *Arena) stale(record store.Judged, read uint64, snapshot *queue.Snapshot) bool {
	if _, waits := snapshot.Place(record.ID); waits || snapshot.Judging(record.ID) != nil {
		return false
	}
	return record.State == contest.Waiting || record.State == contest.Running || a.changes.since(read, record.ID)
}

// show gives a record as its owner may see it.
func show(s *scoreboard.Scoreboard, record store.Judged, snapshot *queue.Snapshot) view.Submission {
	shown := view.Submission{
		Secret: *record.Secret, Contest: record.Contest, Pseudonym: record.Pseudonym, Language: record.Language,
		Uploaded: record.UploadedAt.Time(), State: record.State,
	}
	if place, waits := snapshot.Place(record.ID); waits {
		shown.State, shown.Position, shown.Wait, shown.Paused = contest.Waiting, place.Position, place.Wait, place.Paused
	} else if claim := snapshot.Judging(record.ID); claim != nil {
		shown.State = contest.Running
		shown.Step, _ = claim.Progress.Now()
	}
	if shown.Unfinished() {
		return shown
	}
	shown.Result = onScale(resultOf(record.Outcome), s.For(scoreboard.Public), record.ID)
	shown.Result.Cause = ""
	shown.Outdated, shown.Placing = s.IsOutdated(record.ID), s.For(scoreboard.Public).Placing(record.ID)
	return shown
}

// onScale gives a stored result the figures that the contest's rule makes of it on a board.
func onScale(result contest.Result, board *scoreboard.Board, submission int64) contest.Result {
	if entry := board.Figures(submission); entry != nil && result.Verdict == contest.Scored {
		result.Standing, result.Spread = entry.Standing, entry.Spread
	}
	return result
}

func resultOf(o store.Outcome) contest.Result {
	return contest.Result{
		Verdict: o.Verdict, Message: o.Message, Cause: o.Cause, Standing: o.Standing,
		CPU: o.CPU, Memory: o.Memory, Spread: o.Spread, Metrics: o.Metrics, Disturbance: contest.Disturbance{Disturbed: o.Disturbed},
	}
}

// Instances returns the instances done so far, as the student may know them.
// They are read afresh for each call, so that an open page holds none.
func (w *Watch) Instances() (shown []contest.InstanceResult, err error) {
	if w.claim != nil {
		_, done := w.claim.Progress.Now()
		shown = slices.Clone(done)
	} else if w.record.State == contest.Finished {
		shown, err = w.arena.store.Instances(w.record.JobID)
	}
	for i, instance := range shown {
		shown[i] = instance.ForStudent()
	}
	return shown, err
}

// LogID names the log. It changes when the job starts over, and offsets into the old log are then void.
func (w *Watch) LogID() string {
	switch {
	case w.claim != nil:
		return fmt.Sprintf("%d.%d", w.claim.ID, w.claim.Attempt)
	case w.record.State == contest.Waiting || w.record.State == contest.Running:
		return "0.0"
	default:
		return fmt.Sprintf("%d.%d", w.record.JobID, w.record.Attempt)
	}
}

// Log returns a part of what the job has printed for its student. It is a [contest.PartReader].
func (w *Watch) Log(offset int64) (contest.Part, error) {
	switch {
	case w.claim != nil:
		return w.claim.Progress.Log.Part(offset), nil
	case w.record.State == contest.Waiting || w.record.State == contest.Running:
		return contest.Part{}, nil
	default:
		return w.arena.store.StudentLog(w.record.JobID, offset)
	}
}

// Rivals names those whom Comparison would show. It changes when they do.
func (w *Watch) Rivals() string { return w.contest.current.Load().Rivals() }

// Comparison sets the submission beside the public leader and the baselines.
func (w *Watch) Comparison() view.Comparison {
	return w.contest.current.Load().Compare(w.record.ID, w.arena.curves.of)
}
