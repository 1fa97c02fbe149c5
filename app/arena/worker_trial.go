package arena

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"time"

	"flavium/app/contest"
)

// trial is what came of a worker running a contest's baselines.
type trial struct {
	terms *contest.Contest
	fault string        // why it failed; empty if it passed
	time  time.Duration // on the first baseline
}

// covers reports whether another trial would run just the same.
func (t trial) covers(terms *contest.Contest) bool {
	return t.terms != nil && t.terms.Kit.Digest == terms.Kit.Digest && reflect.DeepEqual(t.terms.Baselines, terms.Baselines)
}

// tryBaselines has a worker run the baselines that it has not. The server does
// so only where staff must decide whether to admit it.
func (a *Arena) tryBaselines(ctx context.Context, m *member) error {
	for _, terms := range a.terms() {
		var t trial
		var exempt, drained bool
		a.crew.note(func() {
			t, exempt, drained = m.trials[terms.ID], m.local() && a.crew.admitted(m, terms.ID), a.crew.drained[m.Name]
		})
		if m.local() {
			persist(ctx, func() error { return a.explainHold(terms.ID, !exempt && a.options.Broker == nil) })
		}
		if !t.covers(terms) {
			if exempt || drained {
				continue
			}
			var err error
			if t, err = a.try(ctx, m, terms); err != nil {
				return err
			}
		}
		t.terms = terms
		a.crew.note(func() { m.trials[terms.ID] = t })
	}
	a.crewChanged()
	return nil
}

func (a *Arena) try(ctx context.Context, m *member, terms *contest.Contest) (t trial, err error) {
	var admitted bool
	a.crew.note(func() { m.trying, admitted = true, a.crew.admitted(m, terms.ID) })
	defer a.crew.note(func() { m.trying = false })
	a.crewChanged()
	for i, baseline := range terms.Baselines {
		job := contest.Job{Kit: terms.Kit, Upload: baseline.Upload, Timing: contest.Timing{Repeats: 1}}
		if i == 0 && !admitted {
			job.Timing = terms.Timing // staff decide by this time, so it is a median like the leaderboard's
		}
		progress := contest.NewProgress(terms.Kit.Limits.Log, func() {})
		result, err := m.Evaluate(ctx, job, progress)
		if err != nil {
			return t, err
		}
		if t.fault = baselineFault(baseline, result, progress); t.fault != "" {
			return t, nil
		}
		if i == 0 {
			t.time = result.Time
		}
	}
	if len(terms.Baselines) == 0 && !m.local() {
		// A job without an upload only finds out whether the worker can hold the kit.
		result, err := m.Evaluate(ctx, contest.Job{Kit: terms.Kit}, contest.NewProgress(0, func() {}))
		return trial{fault: result.Cause}, err
	}
	return t, nil
}

// baselineFault says why a result is not what a working machine gets, or returns "".
func baselineFault(baseline contest.Baseline, result contest.Result, progress *contest.Progress) string {
	const quoted = 600
	switch {
	case result.Verdict != contest.Scored:
		progress.Log.Flush()
		fault := fmt.Sprintf("The baseline %s ends in %s. %s", baseline.Name, result.Verdict, cmp.Or(result.Cause, result.Message.String()))
		for _, log := range []*contest.Log{progress.Log, progress.StaffLog} {
			if printed := contest.StreamText(log.Read(0).Chunks, contest.Stderr); len(printed) > 0 {
				return fault + "\n" + strings.TrimSpace(strings.ToValidUTF8(string(printed[:min(len(printed), quoted)]), ""))
			}
		}
		return fault
	case baseline.Score != nil && contest.RoundScore(*baseline.Score) != result.Score:
		return fmt.Sprintf("The baseline %s scores %s, and the configuration expects %s.",
			baseline.Name, contest.FormatScore(result.Score), contest.FormatScore(*baseline.Score))
	default:
		return ""
	}
}

const movedServer = "This server's processor or CPU allotment is not the one that timed the contest so far. Admit it on the Workers page."

// explainHold pauses a contest that a lone server may not time, so that students and
// staff are told why nothing moves, and lifts that pause when its cause is gone.
func (a *Arena) explainHold(contestID string, held bool) error {
	switch reason := a.queue.Snapshot().Pauses[contestID]; {
	case held:
		if reason != "" {
			return nil
		}
		slog.Error("a contest is paused: "+movedServer, "contest", contestID)
		return a.queue.Pause(contestID, movedServer)
	case reason == movedServer:
		return a.queue.Resume(contestID)
	default:
		return nil
	}
}
