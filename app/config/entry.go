package config

import (
	"bytes"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// entry is a file of a kit, or a folder with nothing in it.
type entry struct {
	name  string // within the kit
	path  string // of the original
	info  fs.FileInfo
	edit  edit
	aside bool  // it decides no result of the contest proper
	at    place // the key that brought it in
	sum   sum
}

// edit says how a copy differs from its original.
type edit int

const (
	verbatim edit = iota
	cleanText
	// addShebang hands a script to /bin/sh, as Java does when it has no #! line.
	addShebang
)

func (e entry) mode() fs.FileMode {
	if e.info.IsDir() || e.info.Mode()&0o111 != 0 && e.edit != cleanText {
		return 0o755
	}
	return 0o644
}

func (e entry) content() ([]byte, error) {
	data, err := os.ReadFile(e.path)
	switch {
	case err != nil || e.edit == verbatim:
		return data, err
	case e.edit == addShebang:
		return append([]byte("#!/bin/sh\n"), data...), nil
	default:
		return withoutEditorMarks(data), nil
	}
}

// withoutEditorMarks gives text as UTF-8 with LF and no byte order mark, and any other data unchanged.
func withoutEditorMarks(data []byte) []byte {
	text := bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad bytes become U+FFFD
		// Nearly any bytes are valid UTF-16, but only in text are most of them ASCII.
		if len(text) > len(data)*3/4 || bytes.ContainsRune(text, utf8.RuneError) {
			return data
		}
	}
	if len(text) == len(data) && !bytes.Contains(text, []byte("\r")) || hasControlBytes(text) {
		return data
	}
	lineEnds := bytes.Count(text, []byte("\r\n"))
	// Text in a Windows code page is told from binary data by its regular line ends.
	if !utf8.Valid(text) && (lineEnds < 2 || lineEnds != bytes.Count(text, []byte("\n")) || lineEnds != bytes.Count(text, []byte("\r"))) {
		return data
	}
	if !bytes.Contains(text, []byte("\n")) {
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func hasControlBytes(data []byte) bool {
	for _, b := range data {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' {
			return true
		}
	}
	return false
}
