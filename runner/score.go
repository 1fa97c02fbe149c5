//go:build linux

package runner

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"

	"flavium/app/contest"
)

// mostMatches bounds the memory that the matches take.
const mostMatches = 1_000_000

// readScore finds the score of a classic run in its stdout. If there is none, it tells the student why.
func readScore(pattern *regexp.Regexp, stdout []byte) (score float64, problem contest.Text) {
	matches := pattern.FindAllSubmatch(stdout, mostMatches+1)
	if len(matches) > mostMatches {
		return 0, contest.Say("The run printed more than %s scores. Remove your own output that looks like a score.",
			strconv.Itoa(mostMatches))
	}
	var first []byte
	for _, match := range matches {
		text := bytes.TrimSpace(match[1])
		if len(text) == 0 || bytes.Equal(text, first) {
			continue
		}
		value, err := parseScore(text)
		switch {
		case first != nil && (err != nil || value != score):
			return 0, contest.Say("The run printed two different scores, %s and %s. Remove your own output that looks like a score.",
				quote(first), quote(text))
		case errors.Is(err, errAmbiguous):
			return 0, contest.Say("The score %s can be read in two ways. It must be printed with a decimal point and no commas.",
				quote(text))
		case err != nil:
			return 0, contest.Say("The score %s is not a finite number. Look at the output to see what went wrong.", quote(text))
		case first == nil:
			first, score = text, value
		}
	}
	if first == nil {
		return 0, contest.Say("The run ended without printing a score. Look at the output to see where it stopped.")
	}
	return score, contest.Text{}
}
