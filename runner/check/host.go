//go:build linux

package check

import (
	"context"
	"strings"
	"time"

	"flavium/app/contest"
)

// confinement says whether the check saw what students will meet.
func (r *configCheck) confinement(context.Context) error {
	confinement := r.sandbox.Confinement()
	if confinement.Whole() {
		r.report(fine("Confinement is whole."))
		return nil
	}
	var remedies []string
	for _, finding := range confinement.Findings {
		if !finding.Holds && finding.Remedy != "" {
			remedies = append(remedies, finding.Remedy)
		}
	}
	r.report(warning("Confinement is %s. Limits and hidden files are checked only as far as it goes, and flavium serve will refuse to start here.",
		confinement.Summary()).showing(strings.Join(remedies, "\n")).fix("Run flavium doctor, which says how to mend it."))
	return nil
}

// The same work is timed noiseRuns times. A spread above tolerableNoise swaps close ranks even after repeats.
const (
	noiseRuns      = 9
	tolerableNoise = 0.10
	busyLoop       = `i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; echo done 1`
)

// noise measures how much the time of fixed work varies on this host.
func (r *configCheck) noise(ctx context.Context) error {
	kit := classic(r.standIn(&contest.Kit{Dir: r.scripts, Order: contest.Highest}))
	a, err := r.evaluate(ctx, contest.Job{
		Kit: kit, Upload: []byte(busyLoop), Timing: contest.Timing{Repeats: noiseRuns, Budget: time.Minute},
	})
	if err != nil {
		return err
	}
	r.report(noiseFinding(a.Result, r.sandbox.Machine()))
	return nil
}

func noiseFinding(result contest.Result, machine string) Finding {
	if result.Verdict != contest.Scored {
		return fault("A plain shell script does not run on this host (%s).", result.Verdict).
			showing(result.Cause).fix("Run flavium doctor, which says what is missing.")
	}
	spread := result.Spread
	noise := float64(spread.Slowest-spread.Fastest) / float64(result.Time)
	finding := fine("Timing noise is %.1f %%: the same work took from %s to %s in %s on %s.", 100*noise,
		contest.FormatTime(spread.Fastest), contest.FormatTime(spread.Slowest), count(spread.Runs, "run"), machine)
	if noise > tolerableNoise {
		finding.Severity = Warning
		return finding.fix("Times closer than that can swap ranks. Stop other work on this host, or raise timing.repeats and timing.budget.")
	}
	return finding
}
