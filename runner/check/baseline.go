//go:build linux

package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/runner"
)

// baseline runs one of the staff's solutions and holds it to what they expect.
func (c *contestCheck) baseline(ctx context.Context, baseline contest.Baseline) error {
	a, err := c.evaluate(ctx, contest.Job{Kit: c.Kit, Language: baseline.Language, Upload: baseline.Upload})
	if err != nil {
		return err
	}
	name := fmt.Sprintf("Baseline %q", baseline.Name)
	if a.Verdict != contest.Scored {
		c.report(c.unscored(name, a))
		return nil
	}
	advised := contest.Range{Min: a.Score, Max: a.Score}
	if baseline.Score == nil || !baseline.Score.Has(a.Score) {
		again, err := c.evaluate(ctx, contest.Job{Kit: c.Kit, Language: baseline.Language, Upload: baseline.Upload})
		if err != nil {
			return err
		}
		if again.Verdict == contest.Scored {
			advised = around(a.Score, again.Score)
		}
	}
	c.report(c.judgeBaseline(name, baseline.Score, advised, a))
	if !c.Kit.Ranking.Require.MetBy(contest.NewBreakdown(a.Instances)) {
		c.report(warning("%s misses ranking.require, so it will not stand on the leaderboard.", name).showing(firstFailure(a)).fix("Mend it, or use another baseline."))
	}
	c.scored = append(c.scored, a)
	if slowest := slowestAccepted(a.Result); slowest > c.Kit.Limits.RunTime/2 {
		c.report(warning("%s has a run of %s, more than half of the limit of %s. On a busier or slower host it may fail.",
			name, contest.FormatTime(slowest), runner.FormatLimit(c.Kit.Limits.RunTime)).
			fix("Raise limits.runTime, unless solutions are meant to use all of it."))
	}
	if len(c.Kit.FinalInstances) == 0 {
		return nil
	}
	final, err := c.evaluate(ctx, contest.Job{Kit: c.Kit, Language: baseline.Language, Upload: baseline.Upload, Final: true})
	if err != nil {
		return err
	}
	if name += " on the final instances"; final.Verdict == contest.Scored {
		c.report(fine("%s scores %s.", name, summary(final)))
	} else {
		c.report(c.unscored(name, final))
	}
	return nil
}

// around returns what to expect of a program that has scored a and b. Two runs say little of how far it varies, so there is room to spare.
func around(a, b float64) contest.Range {
	if a == b {
		return contest.Range{Min: a, Max: a}
	}
	room := max(2*math.Abs(a-b), math.Abs(a)/100)
	step := math.Pow(10, math.Floor(math.Log10(room)))
	return contest.Range{Min: contest.RoundScore(math.Floor((min(a, b)-room)/step) * step), Max: contest.RoundScore(math.Ceil((max(a, b)+room)/step) * step)}
}

func (c *contestCheck) judgeBaseline(name string, expected *contest.Range, advised contest.Range, a attempt) Finding {
	late := withVerdict(a.Result, contest.TimeLimit)
	switch {
	// A weak baseline may be meant to fail some instances. Its score then says so.
	case expected != nil && expected.Has(a.Score):
		return fine("%s scores %s, as expected.", name, summary(a))
	case len(late) > 0:
		return c.overTime(name, late).fix("Raise the limit or use a faster baseline. If it is meant to be that slow, give it score: %s.", advised)
	case expected != nil:
		return fault("%s scores %s, but the configuration expects %s.", name, summary(a), expected).
			showing(firstFailure(a)).
			fix("Mend the baseline, the answers or the scoring. If the score is right, write score: %s.", advised)
	default:
		return warning("%s scores %s, and the configuration does not say what it should score.", name, summary(a)).
			showing(firstFailure(a)).
			fix("If that is right, give the baseline score: %s, so that a change is noticed. If not, mend the baseline or the answers.", advised)
	}
}

// unscored explains why an upload that should have a score has none.
func (c *contestCheck) unscored(name string, a attempt) Finding {
	late := withVerdict(a.Result, contest.TimeLimit)
	switch {
	case a.Verdict == contest.SystemError:
		return systemError(name, a)
	case len(late) > 0:
		return c.overTime(name, late).fix("Raise the limit or use a faster baseline.")
	case a.Verdict == contest.NoScore && c.isClassic():
		return fault("%s gets no score from regexScore `%s`: %s", name, c.Kit.RegexScore, a.Message).
			showing(a.printed(contest.Stdout)).
			fix("Make regexScore match the line that the run script prints on stdout, with the number alone as its first group.")
	}
	finding := fault("%s ends with %s: %s", name, a.Verdict, a.Message).showing(a.output())
	if len(a.Instances) > 0 {
		finding = finding.showing(firstFailure(a))
	}
	switch a.Verdict {
	case contest.TimeLimit:
		return finding.fix("Raise that time limit (limits.runTime, jobTime or resetTime), or use a faster baseline.")
	case contest.MemoryLimit:
		return finding.fix("Raise limits.memory, or give the program a smaller heap.")
	case contest.OutputLimit:
		return finding.fix("Raise limits.output, or print less.")
	case contest.ResetFailed:
		if language, _ := c.Kit.Language(a.source.Language); language.Setup.Toolchain != "" {
			return finding.fix("Mend the file, or the language's flags.")
		}
		return finding.fix("Mend resetScript or the file. A compiler outside /usr needs a line under mounts, and its PATH under env.")
	default:
		return finding.fix("Mend runScript, the file, or the checker and its answers.")
	}
}

func (c *contestCheck) overTime(name string, late []string) Finding {
	return fault("%s is over the time limit (limits.runTime %s, limits.jobTime %s) on %s.", name,
		runner.FormatLimit(c.Kit.Limits.RunTime), runner.FormatLimit(c.Kit.Limits.JobTime), list(late, 5))
}

func systemError(name string, a attempt) Finding {
	return fault("%s ends in a system error.", name).showing(a.Cause).
		fix("Mend what the cause names. A checker must exit with 42 or 43, whatever it reads.")
}

func summary(a attempt) string {
	if a.Time == 0 { // an answer
		return contest.FormatScore(a.Score)
	}
	return contest.FormatScore(a.Score) + " in " + contest.FormatTime(a.Time)
}

// firstFailure shows the first instance that was not accepted, with what it printed on stderr.
func firstFailure(a attempt) string {
	i := slices.IndexFunc(a.Instances, func(r contest.InstanceResult) bool { return r.Verdict != contest.Accepted })
	if i < 0 {
		return ""
	}
	instance := a.Instances[i]
	return fmt.Sprintf("%s%s: %s. %s", a.stderrOf(i), instance.Name, instance.Verdict, instance.Message)
}

func slowestAccepted(result contest.Result) time.Duration {
	if len(result.Instances) == 0 {
		return result.Time
	}
	var slowest time.Duration
	for _, instance := range result.Instances {
		if instance.Verdict == contest.Accepted {
			slowest = max(slowest, instance.Time)
		}
	}
	return slowest
}

// starter runs the file that students begin with. It need not score, but it must build.
func (c *contestCheck) starter(ctx context.Context, starter contest.Source) error {
	a, err := c.evaluate(ctx, contest.Job{Kit: c.Kit, Language: starter.Language, Upload: starter.Content})
	if err != nil {
		return err
	}
	name := "The starter file"
	if starter.Language != "" {
		name = "The starter for " + c.Kit.LanguageTitle(starter.Language)
	}
	switch {
	case a.Verdict == contest.Scored:
		c.specimen = &a
		c.report(fine("%s scores %s.", name, summary(a)))
	case a.Verdict == contest.SystemError || a.Verdict == contest.ResetFailed:
		c.report(c.unscored(name, a))
	case a.Verdict == contest.NoScore && c.isClassic() && len(c.Baselines) == 0:
		finding := c.unscored(name, a)
		finding.Severity = Warning
		c.report(finding)
	default:
		c.report(fine("%s builds, and ends with %s.", name, a.Verdict))
	}
	return nil
}
