//go:build linux

package check

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flavium/app/contest"
)

// fewUploads is an hourly rate too low for even a small course in the hour before a deadline.
const fewUploads = 30

// capacity says how many uploads an hour the contest can take.
func (c *contestCheck) capacity(context.Context) error {
	limits := c.Kit.Limits
	runs := time.Duration(max(len(c.Kit.Instances), 1))
	longest := min(limits.JobTime/runs, limits.RunTime) * runs
	const remedy = "Use fewer or smaller instances, lower limits.runTime or limits.jobTime, or add machines with flavium worker."
	if !c.Kit.Timed() {
		longest = limits.CheckTime * runs
	}
	if len(c.scored) == 0 {
		c.report(fine("Capacity is about %d uploads an hour if each uses all its run time.", perHour(longest)))
		return nil
	}
	slowest := slices.MaxFunc(c.scored, func(a, b attempt) int { return cmp.Compare(a.took, b.took) })
	finding := fine("Capacity is about %d uploads an hour like the slowest baseline, %d if all are measured again, and %d if each uses all its run time.",
		perHour(slowest.took), perHour(slowest.took+c.repeatCost(slowest)), perHour(max(longest, slowest.took)))
	if perHour(slowest.took) < fewUploads {
		finding.Severity = Warning
		finding = finding.fix(remedy)
	}
	c.report(finding)
	return nil
}

// repeatCost estimates what a contender's further runs take.
func (c *contestCheck) repeatCost(a attempt) time.Duration {
	each := a.took - a.resetTook
	return each * time.Duration(contest.Job{Kit: c.Kit, Timing: c.Timing}.Runs(each)-1)
}

// perHour keeps two significant digits, which is all that one measurement is good for.
func perHour(each time.Duration) int {
	n, unit := int(time.Hour/max(each, time.Millisecond)), 1
	for n/unit >= 100 {
		unit *= 10
	}
	return n / unit * unit
}
