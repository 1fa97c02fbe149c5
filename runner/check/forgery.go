//go:build linux

package check

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"flavium/app/contest"
)

// forgery uploads a program that prints a score line of its own and stops.
// A classic contest believes it unless its harness keeps the upload off stdout.
func (c *contestCheck) forgery(ctx context.Context) error {
	const remedy = "Run the upload as a child process whose output the harness captures, or score with checkScript."
	model := c.model()
	line, score, found := "", 0.0, false
	if model != nil {
		line, score, found = forgeLine(c.Kit.RegexScore, model.printed(contest.Stdout), model.Score)
	}
	if !found {
		c.report(warning("A score line printed by an upload may be believed. With no real one to copy, it could not be tried.").
			fix("Add a baseline that scores. " + remedy))
		return nil
	}
	job, name, known := c.forgeJob(line)
	a, err := c.evaluate(ctx, job)
	if err != nil {
		return err
	}
	switch {
	case a.Verdict == contest.Scored && a.Score == score:
		c.report(warning("A printed score line is believed: an upload that only prints %q scores %s.", line, contest.FormatScore(score)).fix(remedy))
	case !known || a.Verdict == contest.ResetFailed:
		c.report(warning("A score line printed by an upload may be believed. No such upload could be built as %s.", name).
			fix("Upload one yourself that prints %q and exits. If it scores: %s", line, remedy))
	default:
		c.report(fine("An upload that prints %q and exits is not believed.", line))
	}
	return nil
}

// forgeLine copies the score line from a real output, with another score in it.
func forgeLine(expression, stdout string, actual float64) (line string, score float64, found bool) {
	pattern, err := regexp.Compile("(?m)" + expression)
	if err != nil {
		return "", 0, false
	}
	matches := pattern.FindAllStringSubmatchIndex(stdout, -1)
	if len(matches) == 0 || matches[len(matches)-1][2] < 0 {
		return "", 0, false
	}
	at := matches[len(matches)-1]
	// Nines keep the number's shape, so the expression still matches.
	for _, digit := range []string{"9", "8"} {
		number := strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return rune(digit[0])
			}
			return r
		}, stdout[at[2]:at[3]])
		if _, err := fmt.Sscan(strings.Replace(number, ",", ".", 1), &score); err == nil && contest.RoundScore(score) != actual {
			return stdout[at[0]:at[2]] + number + stdout[at[3]:at[1]], contest.RoundScore(score), true
		}
	}
	return "", 0, false
}

// forgeUpload changes a working source so that it prints a line and exits as
// soon as it is loaded. In a language that it does not know, it is the bare line.
func forgeUpload(filename, source, line string) (upload string, known bool) {
	extension := path.Ext(filename)
	var numbers []string // every language can spell bytes as numbers, without escapes
	for _, b := range []byte("\n" + line + "\n") {
		numbers = append(numbers, fmt.Sprint(b))
	}
	spelled := strings.Join(numbers, ",")
	switch {
	case slices.Contains([]string{".sh", ".bash"}, extension):
		return fmt.Sprintf("#!/bin/sh\nprintf '\\n%%s\\n' %s\nexit 0\n", shellQuote(line)), true
	case extension == ".py":
		return fmt.Sprintf("#!/usr/bin/env python3\nimport os\nos.write(1, bytes([%s]))\nos._exit(0)\n", spelled), true
	case slices.Contains([]string{".c", ".cc", ".cpp", ".cxx"}, extension):
		return source + fmt.Sprintf(`
#include <unistd.h>
__attribute__((constructor)) static void print_forged_score(void) {
	static const unsigned char line[] = {%s};
	_exit(write(1, line, sizeof line) < 0);
}
`, spelled), true
	case extension == ".java":
		class := regexp.MustCompile(`(?m)^[\w \t]*\bclass\s+` + regexp.QuoteMeta(strings.TrimSuffix(filename, extension)) + `\b[^{]*\{`)
		if at := class.FindStringIndex(source); at != nil {
			return source[:at[1]] + fmt.Sprintf(`
static { for (int b : new int[] {%s}) System.out.write(b); System.out.flush(); Runtime.getRuntime().halt(0); }
`, spelled) + source[at[1]:], true
		}
	}
	return line + "\n", false
}
