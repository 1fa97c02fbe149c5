//go:build linux

package runner

import (
	"context"
	"fmt"
	"time"

	"flavium/app/contest"
)

// rerunPauses come before each further try, and outlast a neighbour's burst of a second or two.
var rerunPauses = []time.Duration{0, 100 * time.Millisecond, 200 * time.Millisecond, 400 * time.Millisecond, 800 * time.Millisecond}

// reruns is what one job may spend on replacing runs that the host disturbed.
type reruns struct {
	budget   time.Duration // what is left of it
	hopeless bool          // no try of some run was clean, so the host is busy for good
}

// pause waits before the next try, after so many. It reports whether there may be one.
func (r *reruns) pause(ctx context.Context, tries int) bool {
	if tries > len(rerunPauses) {
		return false
	}
	r.budget -= rerunPauses[tries-1]
	select {
	case <-time.After(rerunPauses[tries-1]):
		return true
	case <-ctx.Done():
		return false
	}
}

// untilClean calls run until the host leaves it alone, and returns the outcome that stands.
func (r *reruns) untilClean(ctx context.Context, run func(again bool) (outcome, error)) (outcome, error) {
	best, err := run(false)
	for last, tries := best, 1; err == nil && last.disturbed(); tries++ {
		// A run that went past its limit has a doubtful verdict, which is worth one more in any case.
		if affordable := r.budget > 0 && !r.hopeless; !affordable && (!last.pastLimit || tries > 1) || !r.pause(ctx, tries) {
			r.hopeless = true
			break
		}
		last, err = run(true)
		if r.budget -= last.took; last.replaces(best) {
			best = last
		}
	}
	if err == nil && best.starved {
		err = fmt.Errorf("the host was too busy to tell whether the run keeps its time limit: others took %s of %s",
			contest.FormatTime(best.lost), contest.FormatTime(best.Time))
	}
	return best, err
}

// disturbed reports whether the host may have changed what counts of a run: the
// time of an accepted one, or the verdict of one that never had its full limit.
func (o outcome) disturbed() bool { return o.starved || o.lost > 0 && o.Verdict == contest.Accepted }

// replaces reports whether a later try stands in place of a disturbed one. It never
// looks at which is faster, so a program gains nothing by being run again.
func (o outcome) replaces(earlier outcome) bool {
	switch {
	case earlier.starved || o.starved:
		return earlier.starved
	case o.Verdict != contest.Accepted:
		return earlier.pastLimit // or else the host would have cost the student a verdict
	default:
		return o.lost.Seconds()/o.Time.Seconds() < earlier.lost.Seconds()/earlier.Time.Seconds()
	}
}

// mostRetakes bounds how often one measurement is taken again for a slow processor.
// They need no pause between them, since only running shows when that is over.
const mostRetakes = 8

// untilSteady replaces a measurement for which the processor was slow, and returns the one that stands.
func (r *reruns) untilSteady(best measurement, again func() measurement) measurement {
	for retakes := 0; best.slowed() && best.took <= r.budget && retakes < mostRetakes; retakes++ {
		next := again()
		if r.budget -= next.took; !next.Scored {
			break
		}
		if next.slowdown < best.slowdown {
			best = next
		}
	}
	return best
}
