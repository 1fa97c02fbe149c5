//go:build linux

package runner

import (
	"bytes"
	"context"
	"errors"
	"strconv"

	"flavium/app/contest"
)

// mostMatches bounds the memory that the matches in one window take.
const mostMatches = 1_000_000

// readScore finds the score of a classic run in its stdout. If there is none,
// it tells the student why. It gives up early when ctx ends.
func readScore(ctx context.Context, p *pattern, stdout []byte) (score float64, problem contest.Text) {
	var first, previous []byte
	for window := range p.windows(stdout) {
		if ctx.Err() != nil {
			break
		}
		if bytes.Equal(window, previous) {
			continue
		}
		previous = window
		matches := p.FindAllSubmatch(window, mostMatches+1)
		if len(matches) > mostMatches {
			return 0, contest.Say("The run printed more than %s scores. Remove your own output that looks like a score.",
				strconv.Itoa(mostMatches))
		}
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
	}
	if first == nil {
		return 0, contest.Say("The run ended without printing a score. Look at the output to see where it stopped.")
	}
	return score, contest.Text{}
}
