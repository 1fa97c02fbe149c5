//go:build linux

package runner

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"sync"
)

// patterns keeps each contest's pattern, since compiling one can take longer than
// the rest of a short job. The zero value is ready for use.
type patterns struct {
	mu    sync.Mutex
	known map[string]*regexp.Regexp
}

func (c *patterns) compile(expression string) (*regexp.Regexp, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.known[expression]; p != nil {
		return p, nil
	}
	p, err := compilePattern(expression)
	if c.known == nil {
		c.known = map[string]*regexp.Regexp{}
	}
	c.known[expression] = p
	return p, err
}

func compilePattern(expression string) (*regexp.Regexp, error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if tree.MaxCap() == 0 {
		return nil, errors.New("it has no group")
	}
	endLinesAsJava(tree)
	return regexp.Compile(tree.String())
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
