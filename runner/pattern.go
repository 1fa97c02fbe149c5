//go:build linux

package runner

import (
	"bytes"
	"errors"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// pattern is a regular expression that can be applied to a very long text.
//
// Go's regexp reads only tens of megabytes a second. So a pattern first looks
// for a literal that every match contains, widens each find up to the nearest
// bytes that no match can contain, and gives the regexp just those windows.
type pattern struct {
	*regexp.Regexp
	literal  []byte    // in every match; may be empty
	anyCase  bool      // literal is in lower case and stands for either
	consumes [256]bool // bytes that a match may contain
}

// patterns keeps each contest's pattern, since compiling one can take longer than
// the rest of a short job. The zero value is ready for use.
type patterns struct {
	mu    sync.Mutex
	known map[string]*pattern
}

func (c *patterns) compile(expression string) (*pattern, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.known[expression]; p != nil {
		return p, nil
	}
	p, err := compilePattern(expression)
	if c.known == nil {
		c.known = map[string]*pattern{}
	}
	c.known[expression] = p
	return p, err
}

func compilePattern(expression string) (*pattern, error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if tree.MaxCap() == 0 {
		return nil, errors.New("it has no group")
	}
	endLinesAsJava(tree)
	p := &pattern{}
	if p.Regexp, err = regexp.Compile(tree.String()); err != nil {
		return nil, err
	}
	for b := utf8.RuneSelf; b < len(p.consumes); b++ {
		p.consumes[b] = true
	}
	p.study(tree, true)
	return p, nil
}

// endLinesAsJava lets $ match before a last line break, as it does in the
// expressions of the Kotlin flavium and in nearly every other dialect.
func endLinesAsJava(tree *syntax.Regexp) {
	for _, sub := range tree.Sub {
		endLinesAsJava(sub)
	}
	optional := func(r rune) *syntax.Regexp {
		return &syntax.Regexp{Op: syntax.OpQuest, Sub: []*syntax.Regexp{{Op: syntax.OpLiteral, Rune: []rune{r}}}}
	}
	end := *tree
	switch {
	case end.Op == syntax.OpEndLine:
		*tree = syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{optional('\r'), &end}}
	case end.Op == syntax.OpEndText && end.Flags&syntax.WasDollar != 0:
		*tree = syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{optional('\r'), optional('\n'), &end}}
	}
}

// study notes the bytes that a part of the expression consumes and, if every
// match passes through that part, its longest literal.
func (p *pattern) study(tree *syntax.Regexp, required bool) {
	switch tree.Op {
	case syntax.OpLiteral:
		anyCase := tree.Flags&syntax.FoldCase != 0
		for _, r := range tree.Rune {
			p.allow(r, r)
			for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
				p.allow(other, other)
			}
		}
		if required {
			p.require(string(tree.Rune), anyCase)
		}
	case syntax.OpCharClass:
		for i := 0; i < len(tree.Rune); i += 2 {
			p.allow(tree.Rune[i], tree.Rune[i+1])
		}
	case syntax.OpAnyChar:
		p.allow(0, unicode.MaxRune)
	case syntax.OpAnyCharNotNL:
		p.allow(0, '\n'-1)
		p.allow('\n'+1, unicode.MaxRune)
	case syntax.OpAlternate, syntax.OpQuest, syntax.OpStar:
		required = false
	case syntax.OpRepeat:
		required = required && tree.Min > 0
	}
	for _, sub := range tree.Sub {
		p.study(sub, required)
	}
}

func (p *pattern) allow(first, last rune) {
	for r := first; r <= min(last, unicode.MaxASCII); r++ {
		p.consumes[r] = true
	}
}

// require keeps the longest piece of a literal that can be searched for by its bytes.
func (p *pattern) require(literal string, anyCase bool) {
	unsearchable := func(r rune) bool {
		// K and S are the ASCII letters with a third form: the Kelvin sign and the long s.
		return r > unicode.MaxASCII || anyCase && strings.ContainsRune("KkSs", r)
	}
	for piece := range strings.FieldsFuncSeq(literal, unsearchable) {
		if len(piece) > len(p.literal) {
			p.literal, p.anyCase = []byte(piece), anyCase
			if anyCase {
				p.literal = lowerASCII(p.literal)
			}
		}
	}
}

// windows yields pieces of text that hold all its matches but the empty ones.
// Each includes the byte on either side, so that anchors and \b see what they
// would see in the whole text.
func (p *pattern) windows(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		haystack := text
		if p.anyCase {
			haystack = lowerASCII(text)
		}
		for from := 0; from < len(text); {
			found := bytes.Index(haystack[from:], p.literal)
			if found < 0 {
				return
			}
			start, end := from+found, from+found
			for start > 0 && p.consumes[text[start-1]] {
				start--
			}
			for end < len(text) && p.consumes[text[end]] {
				end++
			}
			from = end + 1
			if start < end && !yield(text[max(start-1, 0):min(end+1, len(text))]) {
				return
			}
		}
	}
}

func lowerASCII(text []byte) []byte {
	lower := make([]byte, len(text))
	for i, c := range text {
		lower[i] = lowerByte(c)
	}
	return lower
}

func lowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
