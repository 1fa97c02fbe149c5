package config_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"flavium/app/contest"
)

func TestTheFileAsEditorsSaveIt(t *testing.T) {
	s := newSite(t, nil)
	clean := oneContest("title: Größe", "introduction: |", "  One", "", "  Two", "regexScore: score (.*)", "limits:", "  runTime: 1s")
	want := s.load(clean).Contests[0]
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for way, saved := range map[string]string{
		"BOM":               "\ufeff" + clean,
		"UTF-16":            utf16,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"trailing blanks":   strings.ReplaceAll(clean, "\n", " \t\n"),
		"tabs after keys":   strings.ReplaceAll(clean, ": ", ":\t"),
		"no-break spaces":   strings.NewReplacer("  ", "\u00a0\u00a0", ": ", ":\u00a0").Replace(clean),
		"no last line end":  strings.TrimSpace(clean),
		"document markers":  "%YAML 1.2\n---\n" + clean + "...\n",
		"keys with no text": clean + "    timing:\n    mounts:\n    runScript:\noperator:\n",
		"comments":          "# ours\n" + strings.ReplaceAll(clean, "1s", "1s # short") + "\n\n# end",
	} {
		equal(t, way, s.load(saved).Contests[0], want)
	}
}

func TestSpellingsOfLimits(t *testing.T) {
	s := newSite(t, nil)
	for _, text := range []string{"90s", "90 s", "1m30s", "1 min 30 sec", "1.5m", "1,5 min", "90 Seconds", "90000ms", "90\u00a0s", "'90s '"} {
		equal(t, text, s.contest("limits:", "  runTime: "+text).Kit.Limits.RunTime, 90*time.Second)
	}
	for _, text := range []string{"1MiB", "1 MB", "1mb", "1M", "1Mi", "1024 KB", "1048576 bytes", "1.0 megabytes"} {
		equal(t, text, s.contest("limits:", "  upload: "+text).Kit.Limits.Upload, contest.MiB)
	}
}

func TestSpellingsOfDates(t *testing.T) {
	s := newSite(t, nil)
	for want, texts := range map[string][]string{
		"2027-01-31T22:59:00Z": {
			"2027-01-31 23:59", "2027-01-31T23:59:00", "2027-1-31  23:59", "2027/01/31 23:59", "31.01.2027 23:59", "31.1.2027, 23:59 Uhr",
			"31/01/2027 23:59", "1/31/2027 11:59 PM", "31 Jan 2027 23:59", "Sunday, January 31st, 2027 at 11:59pm", "31. Januar 2027 23:59",
			"2027-01-31T22:59:00.000Z", "2027-01-31 22:59 UTC", "2027-01-31 17:59 -05:00", "2027-02-01T04:29+0530", "2027-01-31 23:59 GMT+1",
		},
		"2027-01-31T23:00:00Z": {"2027-01-31", "31.01.2027", "2027-01-31 24:00", "2027-02-01 12 am"},
		// The clocks change on these days.
		"2027-03-28T22:00:00Z": {"2027-03-28", "28. März 2027"},
		"2027-03-28T01:00:00Z": {"2027-03-28 03:00"},
		"2027-10-30T23:59:00Z": {"2027-10-31 01:59"},
		"2027-10-31T01:30:00Z": {"2027-10-31 02:30 +01:00"},
		"2027-10-31T02:00:00Z": {"2027-10-31 03:00"},
	} {
		for _, text := range texts {
			equal(t, text, s.contest("timezone: Europe/Berlin", "closes: "+text).Schedule.Closes.UTC().Format(time.RFC3339), want)
		}
	}
	skipped := s.contest("timezone: America/Havana", "opens: 2027-03-14").Schedule.Opens
	equal(t, "a day without a midnight", skipped.Format(time.RFC3339), "2027-03-14T01:00:00-04:00")
}

func TestPatternsThatJavaAndGoShare(t *testing.T) {
	s := newSite(t, nil)
	for _, pattern := range []string{`(?i)score:\s*(?<n>[-+0-9.]+)`, `\[ok\] [a-z] && ([[:digit:]\[]+)`, `\Q[a[b\E ([0-9]+)`} {
		equal(t, "pattern", s.contest("regexScore: |", "  "+pattern).Kit.RegexScore, pattern)
	}
}

func TestMarkup(t *testing.T) {
	tests := []struct{ rule, text, want string }{
		{"Markdown", "# Task\n\n- `a<b`\n  - c", "<h1>Task</h1> <ul> <li><code>a&lt;b</code> <ul> <li>c</li> </ul> </li> </ul>"},
		{"a fence is code", "```c\n<p>\n```", "<pre><code>&lt;p&gt; </code></pre>"},
		{"indented HTML is not", "<div>\n\n      <p>a *b*</p>\n\n      text <b>c</b>\n\n</div>", "<div> <p>a *b*</p> <p>text <b>c</b></p> </div>"},
		{"a table", "|a|\n|-:|\n|1|", `<table> <thead> <tr> <th align="right">a</th> </tr> </thead> <tbody> <tr> <td align="right">1</td> </tr> </tbody> </table>`},
		{"links send no referrer", "[a](https://example.edu) <a href='/x' target=_blank>b</a>",
			`<p><a href="https://example.edu" rel="noreferrer">a</a> <a href="/x" rel="noreferrer">b</a></p>`},
		{"nothing runs", `<p onclick="x()" hx-get="/admin">a</p><script>x()</script><a href="javascript:x()">b</a>`, "<p>a</p>b"},
		{"nothing restyles", `<p id="queue" class="c" style="color:red">a</p><style>p{}</style>`, "<p>a</p>"},
		{"nothing loads from other hosts",
			`<p><img src="https://example.edu/a.png"><img src="//example.edu/a"><img src="/\example.edu"><iframe src="https://example.edu"></iframe></p>`, "<p></p>"},
		{"an image may be inline", "![a](data:image/png;base64,AAAA)", `<p><img src="data:image/png;base64,AAAA" alt="a"/></p>`},
		{"tags stay in their box", "</div></div><div><b>a", "<div><b>a </b></div>"},
	}
	s := newSite(t, nil)
	for _, test := range tests {
		got := s.contest("introduction: |", "  "+strings.ReplaceAll(test.text, "\n", "\n  ")).Introduction
		equal(t, test.rule, strings.Join(strings.Fields(string(got)), " "), test.want)
	}
}
