package config

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// cleanedWhole states the rule for a file that is in memory. Stored revisions were made by it.
func cleanedWhole(data []byte) []byte {
	text := bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		if len(text) > len(data)*3/4 || bytes.ContainsRune(text, utf8.RuneError) {
			return data
		}
	}
	count := func(part string) int { return bytes.Count(text, []byte(part)) }
	switch crlf := count("\r\n"); {
	case bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) }),
		!utf8.Valid(text) && (crlf < 2 || crlf != count("\n") || crlf != count("\r")):
		return data
	case count("\n") == 0:
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	default:
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
}

func TestCleaningInPiecesIsLikeCleaningWhole(t *testing.T) {
	words := []string{"1", "22 ", "\r\n", "\r\n", "\r\n", "\r", "\n", "ä", "€", "😀", "\uFFFD", "\uFEFF", "\xf6", "\x80", "\xe2\x82", "\x00"}
	random, changed := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 20_000 {
		var text string
		if round%40 == 0 { // a piece ends among the words
			text = strings.Repeat("x", []int{largestPiece, 4096, 2048}[random.IntN(3)]-random.IntN(12))
		}
		for range random.IntN(9) {
			text += words[random.IntN(len(words))]
		}
		switch way := random.IntN(6); way {
		case 0, 1:
			text, _ = unicode.UTF16(unicode.Endianness(way == 0), unicode.UseBOM).NewEncoder().String(text)
			text += []string{"", "", "", "x", "\xd8\xd8"}[random.IntN(5)]
		case 2:
			text = "\uFEFF" + text
		}
		var got bytes.Buffer
		size, err := copyCleanText(&got, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
		want := cleanedWhole([]byte(text))
		if err != nil || size != int64(len(want)) || !bytes.Equal(got.Bytes(), want) {
			t.Fatalf("%d bytes that end in %q became %q (%v)", len(text), text[max(len(text)-60, 0):], got.Bytes()[max(got.Len()-60, 0):], err)
		}
		if string(want) != text {
			changed++
		}
	}
	if changed < 2000 || changed > 18_000 {
		t.Errorf("%d files were changed, so one side of the rule was hardly tried", changed)
	}
}
