//go:build linux

package runner

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"flavium/app/contest"
)

// comparison judges an output by its answer, like Kattis's default output validator.
type comparison struct {
	caseSensitive  bool
	spaceSensitive bool
	// A number may be off by either tolerance. A negative one is not in force.
	absolute, relative float64
}

func newComparison(args []string) (comparison, error) {
	c := comparison{absolute: -1, relative: -1}
	for i := 0; i < len(args); i++ {
		switch option := args[i]; option {
		case "case_sensitive":
			c.caseSensitive = true
		case "space_change_sensitive":
			c.spaceSensitive = true
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			if i++; i == len(args) {
				return c, fmt.Errorf("%s needs a number after it, such as 1e-6", option)
			}
			tolerance, ok := parseDecimal([]byte(args[i]))
			if !ok || tolerance < 0 {
				return c, fmt.Errorf("%s is followed by %q; write a number such as 1e-6", option, args[i])
			}
			if option != "float_relative_tolerance" {
				c.absolute = tolerance
			}
			if option != "float_absolute_tolerance" {
				c.relative = tolerance
			}
		default:
			return c, fmt.Errorf("unknown option %q; without a checker the options are case_sensitive, space_change_sensitive, "+
				"float_tolerance, float_absolute_tolerance and float_relative_tolerance", option)
		}
	}
	return c, nil
}

// difference describes the first difference, and is zero if the output is right.
func (c comparison) difference(output, answer []byte) contest.Text {
	answer = bytes.TrimPrefix(answer, []byte(contest.BOM))
	if bytes.Equal(output, answer) {
		return contest.Text{}
	}
	got, want := tokens{rest: output}, tokens{rest: answer}
	line := func() string {
		read := output[:len(output)-len(got.rest)]
		return strconv.Itoa(1 + bytes.Count(read, []byte("\n")))
	}
	for {
		gotSpace, gotToken := got.next()
		wantSpace, wantToken := want.next()
		switch {
		case len(gotToken) == 0 && len(wantToken) > 0:
			return contest.Say("The output ends where %s was expected.", quote(wantToken))
		case len(gotToken) > 0 && len(wantToken) == 0:
			return contest.Say("Line %s of the output has %s after the end of the answer.", line(), quote(gotToken))
		case !c.same(gotToken, wantToken):
			return contest.Say("Line %s of the output has %s where %s was expected.", line(), quote(gotToken), quote(wantToken))
		case c.spaceSensitive && !sameSpace(gotSpace, wantSpace):
			return contest.Say("The spaces or line breaks near line %s of the output differ from the answer.", line())
		case len(gotToken) == 0:
			return contest.Text{}
		}
	}
}

func (c comparison) same(got, want []byte) bool {
	if bytes.Equal(got, want) {
		return true
	}
	if c.absolute >= 0 || c.relative >= 0 {
		if expected, isNumber := parseDecimal(want); isNumber {
			value, ok := parseDecimal(got)
			off := math.Abs(value - expected)
			return ok && (off <= c.absolute || c.relative >= 0 && off <= c.relative*math.Abs(expected))
		}
	}
	if c.caseSensitive || len(got) != len(want) {
		return false
	}
	for i := range got {
		if lowerByte(got[i]) != lowerByte(want[i]) {
			return false
		}
	}
	return true
}

func lowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// sameSpace lets an answer that was saved with CRLF stand for one with LF.
func sameSpace(got, want []byte) bool {
	return bytes.Equal(got, want) || bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r\n"), []byte("\n")))
}

// tokens splits text at ASCII white space.
type tokens struct{ rest []byte }

// next returns a token and the space before it. The token is empty at the end.
func (t *tokens) next() (space, token []byte) {
	start := 0
	for start < len(t.rest) && isSpace(t.rest[start]) {
		start++
	}
	end := start
	for end < len(t.rest) && !isSpace(t.rest[end]) {
		end++
	}
	space, token, t.rest = t.rest[:start], t.rest[start:end], t.rest[end:]
	return space, token
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
