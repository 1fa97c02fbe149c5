//go:build linux

package check

import (
	"context"
	"slices"
)

// noBaseline says what cannot be checked without a baseline.
func (c *contestCheck) noBaseline(context.Context) error {
	c.report(warning("There is no baseline, so nothing shows that a right solution gets its score.").
		fix("Add your own solution: baselines: [{name: Reference, file: solutions/%s, score: 100}]", c.Kit.FileName(c.Kit.Languages[0].Name)))
	return nil
}

// columns finds the leaderboard's extra columns that would stay empty.
func (c *contestCheck) columns(context.Context) error {
	for _, column := range c.Columns {
		filled := slices.ContainsFunc(c.scored, func(a attempt) bool {
			_, ok := a.Metrics[column.Key]
			return ok
		})
		if !filled && len(c.scored) > 0 {
			c.report(warning("The column %q stays empty for every baseline.", column.Title).
				fix("Have the checker write the key %q to metrics.json, or remove the column.", column.Key))
		}
	}
	return nil
}

// samples says whether students will have anything to watch, and anything to discover.
func (c *contestCheck) samples(context.Context) error {
	samples := len(c.Kit.Samples())
	switch hidden := len(c.Kit.Instances) - samples; {
	case !c.Kit.Timed():
		c.report(fine("An answer is judged on %s.", count(len(c.Kit.Instances), "instance")))
	case samples == 0:
		c.report(warning("There is no sample, so students see no live output of their program, and no reason for a rejection.").
			fix("Put one or two small instances into sample/ and the others into secret/, both inside the instances folder."))
	case hidden == 0:
		c.report(warning("All instances are samples. They are public, so an upload can simply print their answers.").
			fix("Put the instances that count into secret/, beside sample/."))
	default:
		c.report(fine("Students watch %s; the score comes from %s.", count(samples, "sample"), count(hidden, "hidden instance")))
	}
	return nil
}

// groups says that a Kattis package's scoring rules are not applied.
func (c *contestCheck) groups(context.Context) error {
	c.report(warning("Group scoring is asked for in %s, and is not read from there. The instances of all groups simply add up.",
		list(c.relative(c.source.GroupScoring...), 3)).
		fix("List the folders with their points under groups, or have the checker write each instance's worth to score.txt."))
	return nil
}
