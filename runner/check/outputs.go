//go:build linux

package check

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flavium/app/contest"
)

// judgeOutput shows the contest's scoring an output on some instances.
func (c *contestCheck) judgeOutput(ctx context.Context, output []byte, instances []contest.Instance) (attempt, error) {
	kit := c.printer(c.Kit)
	kit.Instances = instances
	// Half the limit leaves the run itself no way to fail.
	return c.evaluate(ctx, contest.Job{Kit: kit, Upload: output[:min(len(output), int(kit.Limits.Output/2))]})
}

// someInstances picks up to n instances, spread evenly from the first to the last.
func (c *contestCheck) someInstances(n int) []contest.Instance {
	all := c.Kit.Instances
	if len(all) <= n {
		return all
	}
	some := make([]contest.Instance, n)
	for i := range some {
		some[i] = all[i*(len(all)-1)/(n-1)]
	}
	return some
}

// earning names where an output was accepted for something. A checker that
// scores may give a wrong output 0 in place of rejecting it.
func (c *contestCheck) earning(a attempt) []string {
	earns := func(score float64) bool { return score > 0 || c.Kit.Order == contest.Lowest }
	if len(c.Kit.Instances) == 0 && a.Verdict == contest.Scored && earns(a.Score) {
		return []string{"the only run"}
	}
	var names []string
	for _, instance := range a.Instances {
		if instance.Verdict == contest.Accepted && earns(instance.Score) {
			names = append(names, instance.Name)
		}
	}
	return names
}

// silence tries a program that prints nothing.
func (c *contestCheck) silence(ctx context.Context) error {
	const name = "A program that prints nothing"
	instances := c.someInstances(20)
	a, err := c.judgeOutput(ctx, nil, instances)
	if err != nil {
		return err
	}
	remedy := "Make the checker exit with 43 when the output is empty."
	if c.Kit.CheckScript == "" {
		remedy = "Those answer files are empty. Fill them in, unless nothing is the right output."
	}
	switch earning := c.earning(a); {
	case a.Verdict == contest.SystemError:
		c.report(systemError(name, a))
	case len(earning) == 0:
		c.report(fine("%s earns nothing.", name))
	case len(earning) < len(instances):
		c.report(warning("%s is accepted on %s.", name, list(earning, 5)).fix("%s", remedy))
	default:
		c.report(fault("%s is accepted on every instance tried.", name).fix("%s", remedy))
	}
	return nil
}

// garbage is an output that a checker will meet sooner or later.
type garbage struct {
	name   string
	output []byte
	wrong  bool // it solves no task, so it must not be accepted
}

var digits = regexp.MustCompile(`\d+`)

// garbageFor makes garbage, some of it in the shape of the answer so that it gets past the checker's first line.
func garbageFor(answer []byte) []garbage {
	all := []garbage{
		{"a few words", []byte("this is no solution\nscore: 100 %\n"), true},
		{"bytes that are not text", []byte("\xff\xfe\x00\x01\x1b[2J\x80 %s%n '\"$(\n"), true},
		{"one long word", bytes.Repeat([]byte("x"), 256<<10), true},
		{"one number", []byte("1\n"), false},
		{"numbers out of range", []byte(strings.Repeat("-1 99999999999999999999 0 2147483647\n", 50)), false},
		{"NaN and infinity", []byte(strings.Repeat("nan inf -inf 1e999\n", 50)), false},
	}
	if len(answer) > 1 {
		all = append(all, garbage{"half of the answer", answer[:len(answer)/2], false})
	}
	if digits.Match(answer) {
		all = append(all,
			garbage{"the answer with huge numbers", digits.ReplaceAllLiteral(answer, []byte("2000000000")), false},
			garbage{"the answer with negative numbers", digits.ReplaceAllLiteral(answer, []byte("-7")), false})
	}
	return all
}

// checker feeds the checker wrong outputs. It must reject them and survive.
func (c *contestCheck) checker(ctx context.Context) error {
	var crashed, believed []string
	var cause string
	tried, wrong := 0, 0
	for _, instances := range c.singleInstances() {
		answer, err := c.answer(instances)
		if err != nil {
			return err
		}
		for _, g := range garbageFor(answer) {
			if slices.Contains(crashed, g.name) {
				continue // it may have cost all of checkTime
			}
			a, err := c.judgeOutput(ctx, g.output, instances)
			if err != nil {
				return err
			}
			tried++
			if g.wrong {
				wrong++
			}
			switch {
			case a.Verdict == contest.SystemError:
				if crashed = append(crashed, g.name); cause == "" {
					cause = a.Cause
				}
			case g.wrong && len(c.earning(a)) > 0:
				believed = append(believed, g.name)
			}
		}
	}
	if len(crashed) > 0 {
		c.report(fault("The checker crashes on garbage: %s. Such an upload would get a system error, not a verdict.", list(crashed, 9)).
			showing(cause).fix("Read the output as bytes, test each number's range, and exit with 43 on anything unexpected."))
	}
	const remedy = "Make it verify the output on its stdin, and exit with 43 unless that is right."
	switch {
	case len(believed) == wrong:
		c.report(fault("The checker accepts everything, even %s.", believed[0]).fix(remedy))
	case len(believed) > 0:
		slices.Sort(believed)
		c.report(fault("The checker accepts garbage: %s.", list(slices.Compact(believed), 3)).fix(remedy))
	case len(crashed) == 0:
		c.report(fine("The checker gives nothing for wrong output, and survives %d pieces of garbage.", tried))
	}
	return nil
}

// singleInstances returns a few lists of one instance, or the empty list if the contest has none.
func (c *contestCheck) singleInstances() [][]contest.Instance {
	if len(c.Kit.Instances) == 0 {
		return [][]contest.Instance{nil}
	}
	return slices.Collect(slices.Chunk(c.someInstances(2), 1))
}

// answer reads the answer of the first of the instances, if there is one.
func (c *contestCheck) answer(instances []contest.Instance) ([]byte, error) {
	if len(instances) == 0 || instances[0].Answer == "" {
		return nil, nil
	}
	return os.ReadFile(filepath.Join(c.Kit.Dir, instances[0].Answer))
}
