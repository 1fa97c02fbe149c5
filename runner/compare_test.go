//go:build linux

package runner

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestComparison(t *testing.T) {
	tests := []struct{ rule, args, output, answer, difference string }{
		{"space and case do not matter", "", "  Yes\r\n\n3\t4", "YES 3 4\n", ""},
		{"only ASCII case", "", "Ä", "ä", `"Ä" where "ä"`},
		{"a byte order mark and CRLF in the answer", "space_change_sensitive", "1\n2\n", "\uFEFF1\r\n2\r\n", ""},
		{"an empty answer", "", "\n", "", ""},
		{"a wrong token", "", "1\n2\n4\n", "1 2 3", `Line 3 of the output has "4" where "3"`},
		{"too little", "", "1", "1 2", `ends where "2"`},
		{"too much", "", "1\n2", "1", `Line 2 of the output has "2" after the end`},
		{"numbers are text by default", "", "1.0", "1", `"1.0"`},
		{"case_sensitive", "case_sensitive", "yes", "YES", `"yes"`},
		{"space_change_sensitive", "space_change_sensitive", "1  2\n", "1 2\n", "spaces"},
		{"the last line break is space", "space_change_sensitive", "1", "1\n", "spaces"},
		{"within either tolerance", "float_tolerance 1e-3", "0.0005 1000.5 3.14e0 ok", "0 1000 3.14 OK", ""},
		{"beyond both", "float_tolerance 1e-3", "1.01", "1", `"1.01"`},
		{"absolute alone", "float_absolute_tolerance 1e-3", "1000.5", "1000", `"1000.5"`},
		{"relative alone", "float_relative_tolerance 1e-3", "-1000.5 0.0005", "-1000 0", `"0.0005"`},
		{"NaN is near nothing", "float_tolerance 1e9", "nan", "1", `"nan"`},
		{"a word is no zero", "float_tolerance 1", "zero", "0", `"zero"`},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			c, err := newComparison(strings.Fields(test.args))
			if err != nil {
				t.Fatal(err)
			}
			difference := c.difference([]byte(test.output), []byte(test.answer))
			equal(t, "accepted", difference.IsZero(), test.difference == "")
			contains(t, difference.String(), test.difference)
		})
	}
}

func TestBadComparisonOptionsAreRefused(t *testing.T) {
	for _, args := range []string{"float_tolerance", "float_tolerance small", "float_tolerance -1", "exact"} {
		if _, err := newComparison(strings.Fields(args)); err == nil {
			t.Errorf("%q was taken", args)
		}
	}
}

func TestExcerptKeepsBothEndsHoweverItIsWritten(t *testing.T) {
	const text = "0123456789abcdef"
	for size := 1; size <= len(text); size++ {
		short, whole := newExcerpt(8), newExcerpt(len(text))
		for at := 0; at < len(text); at += size {
			fmt.Fprint(io.MultiWriter(short, whole), text[at:min(at+size, len(text))])
		}
		equal(t, "short", short.String(), "0123\n[8 bytes left out]\ncdef")
		equal(t, "whole", whole.String(), text)
	}
}
