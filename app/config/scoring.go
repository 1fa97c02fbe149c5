package config

import (
	"errors"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// readScoring settles which of the three ways of scoring applies, and checks its settings.
func (d *draft) readScoring() {
	kit := d.contest.Kit
	for _, arg := range d.CheckArgs {
		kit.CheckArgs = append(kit.CheckArgs, string(arg))
	}
	for _, code := range d.ExitCodes {
		kit.ExitCodes = append(kit.ExitCodes, int(code))
	}
	switch {
	case d.CheckScript != "":
	case d.Instances != "":
		checkComparison(kit.CheckArgs, d.at.key("checkArgs"))
	default:
		// A block scalar ends in a line break that nobody meant as part of the pattern.
		kit.RegexScore = strings.TrimSuffix(d.RegexScore, "\n")
		checkRegex(kit.RegexScore, d.at.key("regexScore"))
		if len(d.CheckArgs) > 0 {
			d.at.key("checkArgs").fault("checkArgs has no effect when regexScore gives the score; add instances or a checkScript, or remove it")
		}
		if d.FinalInstances != "" {
			d.at.key("finalInstances").fault("finalInstances has no effect when regexScore gives the score; add instances or a checkScript, or remove it")
		}
	}
}

// checkComparison checks the options of the built-in comparison.
func checkComparison(args []string, at place) {
	flags := []string{"case_sensitive", "space_change_sensitive"}
	tolerances := []string{"float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"}
	for i := 0; i < len(args); i++ {
		switch option := args[i]; {
		case slices.Contains(flags, option):
		case slices.Contains(tolerances, option):
			if i+1 == len(args) || !isTolerance(args[i+1]) {
				at.index(i).fault("%s needs a number that is not negative after it; write [%s, 1e-6]", option, option)
				return
			}
			i++
		case strings.Contains(option, " "):
			at.index(i).fault("checkArgs takes one word an entry; write [%s]", strings.Join(strings.Fields(option), ", "))
		default:
			meant, _ := nearest(option, slices.Concat(flags, tolerances))
			at.index(i).fault("the built-in comparison has no option %q; the nearest is %q, or name a checkScript that knows it", option, meant)
			if i+1 < len(args) && isTolerance(args[i+1]) {
				i++
			}
		}
	}
}

func isTolerance(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && number >= 0 && !math.IsInf(number, 0)
}

// classOperator finds Java's [a-z&&[^b]] and [a-c[x-z]], which Go compiles to something else.
var classOperator = regexp.MustCompile(`^(?:\\.|[^\\\[]|\[(?:\\.|\[:\w+:\]|[^\\\[\]])*\])*\[(?:\\.|\[:\w+:\]|[^\\\[\]])*(&&|\[[^:])`)

var quoted = regexp.MustCompile(`\\Q.*?(\\E|$)`)

func checkRegex(pattern string, at place) {
	compiled, err := regexp.Compile(pattern)
	fault, _ := errors.AsType[*syntax.Error](err)
	switch {
	case fault != nil && javaOnly(fault) != "":
		at.fault("regexScore uses %#q, which only Java's patterns know; %s", fault.Expr, javaOnly(fault))
	case err != nil:
		at.fault(`regexScore is not a valid pattern (%v); put a backslash before a sign that is meant as text`,
			strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	case classOperator.MatchString(quoted.ReplaceAllString(pattern, "")):
		at.fault(`regexScore has "[" or "&&" inside [...], which only Java's patterns combine; list the characters in one class, and write \[ for a bracket`)
	case compiled.NumSubexp() == 0:
		at.fault(`regexScore %#q has no group; put parentheses around the score, as in 'score ([0-9.]+)'`, pattern)
	case strings.IndexAny(pattern, "“„‘") == 0:
		at.fault("regexScore is in typographic quotes, which would become part of the pattern; use 'straight quotes'")
	}
}

// javaOnly gives the remedy for a construct that Java has and Go lacks.
func javaOnly(fault *syntax.Error) string {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(fault.Expr, prefix) })
	}
	switch {
	case starts("(?=", "(?!", "(?<=", "(?<!"):
		return "match that text instead of looking around it, and keep the score in group 1"
	case starts("(?>"):
		return `write "(?:" for the atomic group`
	case fault.Code == syntax.ErrInvalidRepeatOp && strings.HasSuffix(fault.Expr, "+"):
		return `drop the last "+"`
	case starts(`\1`, `\2`, `\3`, `\k`):
		return "repeat the group's pattern instead of referring back to it"
	case starts(`\h`, `\H`, `\R`, `\Z`, `\G`, `\X`, `\u`, `\e`, `\p{`, `\P{`):
		return `write a plain class instead, such as [ \t], \n or [0-9]`
	case starts("(?x", "(?d", "(?u"):
		return "only the flags i, m and s carry over"
	default:
		return ""
	}
}
