//go:build linux

package runner

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
)

func mustPattern(t testing.TB, expression string) *regexp.Regexp {
	t.Helper()
	p, err := compilePattern(expression)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestReadScore(t *testing.T) {
	const success = `success (.*?) %`
	tests := []struct {
		rule, expression, stdout string
		score                    float64
		problem                  string
	}{
		{"the first group is the score", success, "a\nsuccess 87.5 %\nb", 87.5, ""},
		{"a decimal comma", success, "success 87,5 %", 87.5, ""},
		{"a comma after zero is decimal", success, "success 0,125 %", 0.125, ""},
		{"so is one after four digits", success, "success 1234,567 %", 1234.567, ""},
		{"three digits after a comma are ambiguous", success, "success 1,234 %", 0, `"1,234" can be read in two ways`},
		{"grouped digits are refused", success, "success 1,234,567.5 %", 0, "no commas"},
		{"a sign, an exponent and padding", success, "success  -1.5e2  %", -150, ""},
		{"a point at the end", `Your score is (\d+\.\d*)`, "Your score is 12.\r\n", 12, ""},
		{"equal values agree", success, "success 5 %\nsuccess 5.00 %\nsuccess 5 %", 5, ""},
		{"different values do not", success, "success 5 % success 6 %", 0, `"5" and "6"`},
		{"nor does garbage", success, "success 5 %\nsuccess no %", 0, `"5" and "no"`},
		{"no match", success, "failure", 0, "without printing"},
		{"a group that took no part", `done|score (\d+)`, "done", 0, "without printing"},
		{"NaN", success, "success NaN %", 0, "not a finite number"},
		{"Inf", success, "success -Inf %", 0, "not a finite number"},
		{"an overflow", success, "success 1e999 %", 0, "not a finite number"},
		{"hexadecimal", success, "success 0x1p4 %", 0, "not a finite number"},
		{"a match across lines", `Total:\s+(\d+)`, "Total:\n  7\n", 7, ""},
		{"$ passes the last line break", `got (\d+)$`, "got 1\ngot 2\r\n", 2, ""},
		{"$ passes a carriage return", `(?m)^got (\d+)$`, "forgot 1\r\ngot 2\r\nend", 2, ""},
		{"any case", `(?i)Points: (\d+)`, "POINTS: 3", 3, ""},
		{"a long token is cut", success, "success " + strings.Repeat("x", 999) + " %", 0, `xx…" is not`},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			score, problem := readScore(mustPattern(t, test.expression), []byte(test.stdout))
			equal(t, "score", score, test.score)
			equal(t, "scored", problem.IsZero(), test.problem == "")
			contains(t, problem.String(), test.problem)
		})
	}
}

var expressions = []string{
	`success (.*?) %`, `Your score is (\d+\.\d*)`, `(\d+)\s+points`, `(?i)score: (\S+)`, `(?m)^(\d+)$`, `\A(\d+)`, `(\d*)`,
	`\b(\d+)\b`, `(?s)a(.*)b`, `(?:a|b+)(\d)?\z`, `é(.)$`, `(a{0,2}1)\B`, `(?i)(k1)`,
}

func FuzzReadScore(f *testing.F) {
	for _, expression := range expressions {
		f.Add(expression, []byte("success 87,5 %\nYour score is 1.\r\n12 points SCORE: 1e999 a1b"))
	}
	f.Fuzz(func(t *testing.T, expression string, stdout []byte) {
		p, err := compilePattern(expression)
		if err != nil {
			t.Skip()
		}
		score, problem := readScore(p, stdout)
		if !finite(score) || len(problem.String()) > 1000 {
			t.Fatalf("score %v, problem %q", score, problem)
		}
		if problem.IsZero() && !p.Match(stdout) {
			t.Fatalf("score %v without a match", score)
		}
	})
}

// BenchmarkReadScoreIn1MiB reads as much output as a log keeps by default.
func BenchmarkReadScoreIn1MiB(b *testing.B) {
	const line = "c restart 1832 learnt 99120 clauses, 14 decisions\n"
	stdout := append(bytes.Repeat([]byte(line), 1<<20/len(line)), "Your score is 12.5\n7 points\nsuccess 3 %\n"...)
	for _, expression := range []string{`Your score is (\d+\.\d*)`, `success (.*?) %`, `(\d+)\s+points`, `(?i)your score is (\S+)`} {
		b.Run(expression, func(b *testing.B) {
			p := mustPattern(b, expression)
			for b.Loop() {
				if _, problem := readScore(p, stdout); !problem.IsZero() {
					b.Fatal(problem)
				}
			}
		})
	}
}
