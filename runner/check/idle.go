//go:build linux

package check

import (
	"context"
	"slices"

	"flavium/app/contest"
)

// emptyUpload tries the least that the upload form takes.
func (c *contestCheck) emptyUpload(ctx context.Context) error {
	return c.idle(ctx, "An empty upload", contest.Job{Kit: c.Kit, Upload: []byte("\n")})
}

// silentUpload tries a classic contest's harness with a program that builds and
// exits at once. Other contests are tried by the probe named silence, which needs no particular language.
func (c *contestCheck) silentUpload(ctx context.Context) error {
	job, _, known := c.forgeJob("")
	if !known {
		return nil // the empty upload is as near as it gets
	}
	return c.idle(ctx, "An upload that exits without a word", job)
}

// idle makes sure that doing nothing neither breaks the contest nor wins it.
func (c *contestCheck) idle(ctx context.Context, name string, job contest.Job) error {
	a, err := c.evaluate(ctx, job)
	if err != nil {
		return err
	}
	const remedy = "Make the run script fail, or the checker reject, when the upload does no work."
	beatsAll := len(c.scored) > 0 && !slices.ContainsFunc(c.scored, func(baseline attempt) bool {
		return c.Kit.Order.Totals().Compare(baseline.Standing, a.Standing) < 0
	})
	worthless := c.Kit.Order == contest.Highest && a.Score <= 0
	switch {
	case a.Verdict == contest.SystemError:
		c.report(systemError(name, a))
	case a.Verdict != contest.Scored:
		c.report(fine("%s ends with %s.", name, a.Verdict))
	case beatsAll && !worthless:
		c.report(fault("%s scores %s, which no baseline beats.", name, contest.FormatScore(a.Score)).fix(remedy))
	case worthless || len(c.scored) > 0 && c.Kit.Order == contest.Lowest:
		c.report(fine("%s scores %s.", name, contest.FormatScore(a.Score)))
	default:
		c.report(warning("%s scores %s.", name, contest.FormatScore(a.Score)).fix(remedy))
	}
	if a.Verdict == contest.Scored && c.specimen == nil {
		c.specimen = &a
	}
	return nil
}
