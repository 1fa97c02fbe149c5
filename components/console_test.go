package components

import (
	"html"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/a-h/templ"

	"flavium/app/contest"
)

func rendered(tb testing.TB, component templ.Component) string {
	var out strings.Builder
	if err := component.Render(Viewer{Language: English}.Context(), &out); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// shown gives output to a log in pieces, and renders its finished and unfinished lines.
func shown(tb testing.TB, pieces ...string) (lines, open string) {
	log := contest.NewLog(contest.MiB, func() {})
	for _, piece := range pieces {
		_, _ = log.Writer(contest.Stdout).Write([]byte(piece))
	}
	var console Console
	excerpt := log.Read(0)
	lines = rendered(tb, console.Lines(Viewer{Language: English}.Context(), excerpt.Chunks))
	return lines, rendered(tb, console.Open(excerpt.Open))
}

// block is how one block of stdout is rendered. A span that reaches its end takes the last newline in.
func block(inner string) string {
	return `<div class="stdout">` + strings.Replace(inner+"\n</div>", "</span>\n</div>", "\n</span></div>", 1)
}

func TestOutputShowsAsInATerminal(test *testing.T) {
	for output, want := range map[string]string{
		"<script>&\"":                     "&lt;script&gt;&amp;&#34;",
		"windows\r":                       "windows",
		"\xff\x00":                        "\uFFFD␀",
		" 10%\r 50%\r100%":                "100%",
		"loading\rok":                     "okading",
		"loading\rok\x1b[K":               "ok",
		"loading\x1b[2K\x1b[1Gok":         "ok",
		"\x1b[31ma\x1b[mb\x1b[38;5;244mc": `<span class="fg1">a</span>bc`,
		"\x1b[38:2::0:200:0;1ma":          `<span class="fg2 ansi-bold">a</span>`,
		"\x1b]8;;https://example.edu\x1b\\link\x1b]8;;\x1b\\": "link",
		"cut\x1b[38;2": "cut",
		"\x9b1m\x1b":   "\uFFFD1m",
		"\x1b[" + strings.Repeat("0;", 99) + "0mlong": "long",
		"ab\bc":                                 "ac",
		"\x1b[1;31mred\x1b[0m plain":            `<span class="fg1 ansi-bold">red</span> plain`,
		"\x1b[92ma\nb\x1b[39m":                  `<span class="fg2">a` + "\nb</span>",
		"\x1b[38;5;21ma\x1b[38;2;250;240;0mb":   `<span class="fg4">a</span><span class="fg3">b</span>`,
		"\x1b]0;title\a\x1b[?25l\x1b(B\x1b[2Ax": "x",
	} {
		if got, _ := shown(test, output+"\n"); got != block(want) {
			test.Errorf("%q shows as %q, want %q", output, got, block(want))
		}
	}
}

func TestACharacterSplitOverTwoWritesShowsWhole(test *testing.T) {
	if _, open := shown(test, "5 \xe2\x82"); open != block("5 ") {
		test.Errorf("after the first write: %q", open)
	}
	if lines, _ := shown(test, "5 \xe2\x82", "\xac\n"); lines != block("5 €") {
		test.Errorf("after the second: %q", lines)
	}
}

func TestColoursCarryOverAResumedStream(test *testing.T) {
	chunks := []contest.Chunk{{Data: []byte("\x1b[32mone\ntwo\n")}}
	var console Console
	console.Skip(chunks, 9)
	got := rendered(test, console.Lines(Viewer{Language: English}.Context(), contest.ChunksFrom(chunks, 9)))
	if want := block(`<span class="fg2">two</span>`); got != want {
		test.Errorf("got %q, want %q", got, want)
	}
}

func TestNoOutputMakesItsPageHuge(test *testing.T) {
	const pen = "\x1b[1;3;4;31;42m"
	for name, turn := range map[string][2]string{
		"a colour that stays": {"x\n", ""}, "a colour for each letter": {"\x1b[31mx\x1b[32mx", ""}, "streams that take turns": {"\n", "\n"},
	} {
		log := contest.NewLog(contest.MiB, func() {})
		streams := [2]io.Writer{log.Writer(contest.Stdout), log.Writer(contest.Stderr)}
		_, _ = io.WriteString(streams[0], pen)
		for range int(contest.MiB) / len(turn[0]) / 2 {
			_, _ = io.WriteString(streams[0], turn[0])
			_, _ = io.WriteString(streams[1], turn[1])
		}
		if size := len(rendered(test, excerptLines(Viewer{Language: English}.Context(), log.Read(0).Chunks))); size > 5<<20 || size < 50<<10 {
			test.Errorf("%s: %d bytes", name, size)
		}
	}
}

func FuzzOutputStaysText(f *testing.F) {
	f.Add("</div><hx-partial>\n\nevent: done\r", "\x1b[31m<b>\xe2")
	f.Add("\x1b[38;5;-9m\x1b[99999999999G\x1b[", "48;2;1m\b\x1b[K\xc2\x9b")
	f.Add("plain & simple\n", "")
	ownTags := regexp.MustCompile(`<(div|span) class="[a-z0-9 -]+">|</(div|span)>`)
	f.Fuzz(func(test *testing.T, first, second string) {
		lines, open := shown(test, first, second)
		markup := lines + open
		text := ownTags.ReplaceAllString(markup, "")
		controls := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && isControl(r) })
		if strings.ContainsAny(text, `<>"`) || controls || !utf8.ValidString(text) || strings.Count(markup, "<") != 2*strings.Count(markup, "</") {
			test.Fatalf("rendered %q", markup)
		}
		output := first + second
		plain := utf8.ValidString(output) && !strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && isControl(r) })
		if plain && len(output) < 1000 && strings.HasSuffix(output, "\n") && html.UnescapeString(text) != output {
			test.Fatalf("plain text became %q", text)
		}
	})
}
