package dispatch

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

// qualification is what came of a worker running a contest's baselines.
type qualification struct {
	contest *contest.Contest
	fault   string        // why it failed; empty if it passed
	time    time.Duration // on the first baseline
}

// covers reports whether qualifying for a contest would run just the same again.
func (q qualification) covers(c *contest.Contest) bool {
	return q.contest != nil && q.contest.Kit.Digest == c.Kit.Digest && reflect.DeepEqual(q.contest.Baselines, c.Baselines)
}

// qualify has a worker set up and run the baselines that it has not yet. The server runs
// those only where staff must decide whether to admit it.
func (d *Dispatcher) qualify(ctx context.Context, m *member) error {
	for _, c := range d.configured() {
		var q qualification
		var exempt, drained bool
		d.locked(func() {
			q, exempt, drained = m.qualifications[c.ID], m.local() && d.admitted(m, c.ID), d.drained[m.Name]
		})
		if m.local() {
			d.persist(func() error { return d.explainHold(c.ID, !exempt && d.options.Broker == nil) })
		}
		if !drained {
			if err := d.setUp(ctx, m, c); err != nil {
				return err
			}
		}
		if !q.covers(c) {
			if exempt || drained {
				continue
			}
			var err error
			if q, err = d.runBaselines(ctx, m, c); err != nil {
				return err
			}
		}
		q.contest = c
		d.locked(func() { m.qualifications[c.ID] = q })
	}
	d.options.Changed()
	return nil
}

func (d *Dispatcher) runBaselines(ctx context.Context, m *member, c *contest.Contest) (q qualification, err error) {
	var admitted bool
	d.locked(func() { m.qualifying, admitted = true, d.admitted(m, c.ID) })
	defer d.locked(func() { m.qualifying = false })
	d.options.Changed()

	var faults map[string]string
	d.locked(func() { faults = m.setups[c.ID].faults })
	if len(faults) == len(c.Kit.Languages) {
		return qualification{fault: faults[c.Kit.Languages[0].Name]}, nil
	}
	for i, baseline := range c.Baselines {
		if faults[baseline.Language] != "" {
			continue
		}
		job := contest.Job{Kit: c.Kit, Language: baseline.Language, Upload: baseline.Upload, Timing: contest.Timing{Repeats: 1}}
		if i == 0 && !admitted {
			job.Timing = c.Timing // staff decide by this time, so it is a median like the leaderboard's
		}
		progress := contest.NewProgress(c.Kit.Limits.Log, func() {})
		result, err := m.Evaluate(ctx, job, progress)
		if err != nil {
			return q, err
		}
		if q.fault = baselineFault(baseline, result, progress); q.fault != "" {
			return q, nil
		}
		if i == 0 {
			scale := c.Kit.Scale() // as the leaderboard has it, which it is shown beside
			q.time = scale.Standing(result.Standing, contest.NewBreakdown(result.Instances)).Time
		}
	}
	return q, nil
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
	case baseline.Score != nil && !baseline.Score.Has(result.Score):
		return fmt.Sprintf("The baseline %s scores %s, and the configuration expects %s.",
			baseline.Name, contest.FormatScore(result.Score), baseline.Score)
	default:
		return ""
	}
}

const movedServer = "This server's processor or CPU allotment is not the one that timed the contest so far. Admit it on the Workers page."

// explainHold pauses a contest that a lone server may not time, so that students and
// staff are told why nothing moves, and lifts that pause when its cause is gone.
func (d *Dispatcher) explainHold(contestID string, held bool) error {
	switch reason := d.queue.Snapshot().Pauses[contestID]; {
	case held:
		if reason != "" {
			return nil
		}
		slog.Error("a contest is paused: "+movedServer, "contest", contestID)
		return d.queue.Pause(contestID, movedServer)
	case reason == movedServer:
		return d.queue.Resume(contestID)
	default:
		return nil
	}
}
