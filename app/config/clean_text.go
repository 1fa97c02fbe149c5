package config

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flavium/app/contest"
)

// copyCleanText copies text as UTF-8 with LF and no byte order mark, and any other data unchanged.
// Only the whole file tells which it is, so it is read twice.
//
// What this writes goes into a contest's revision, and so must stay the same in every version.
func copyCleanText(w io.Writer, file *io.SectionReader) (int64, error) {
	head := make([]byte, len(contest.BOM))
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	decoded := func() io.Reader {
		var text io.Reader = io.NewSectionReader(file, 0, file.Size())
		if contest.HasBOM(head) {
			text = transform.NewReader(text, unicode.BOMOverride(transform.Nop))
		}
		return text
	}
	var found traits
	switch _, err := copyPieces(&found, decoded(), file.Size(), ""); {
	case errors.Is(err, errBinary) || err == nil && !found.isText(file.Size(), contest.IsUTF16(head)):
		return copyPieces(w, file, file.Size(), "")
	case err != nil:
		return 0, err
	case found.lf == 0:
		return copyPieces(w, decoded(), file.Size(), "\r")
	default:
		return copyPieces(w, decoded(), file.Size(), "\r\n")
	}
}

var errBinary = errors.New("the file has control bytes")

// traits are what tells text from other data.
type traits struct {
	size         int64
	cr, lf, crlf int
	notUTF8      bool
	undecodable  bool // it has U+FFFD, which a decoder puts for what it cannot read
}

// Write takes a file's next piece. At a control byte it fails with errBinary.
func (t *traits) Write(piece []byte) (int, error) {
	if slices.ContainsFunc(piece, func(b byte) bool { return isControlByte[b] }) {
		return 0, errBinary
	}
	t.size += int64(len(piece))
	t.cr += bytes.Count(piece, []byte("\r"))
	t.lf += bytes.Count(piece, []byte("\n"))
	t.crlf += bytes.Count(piece, []byte("\r\n"))
	t.notUTF8 = t.notUTF8 || !utf8.Valid(piece)
	t.undecodable = t.undecodable || bytes.Contains(piece, []byte("\uFFFD"))
	return len(piece), nil
}

// isControlByte is a table because every byte of every instance is looked up.
var isControlByte = func() (table [256]bool) {
	for b := range ' ' {
		table[b] = b != '\t' && b != '\n' && b != '\r'
	}
	return table
}()

func (t *traits) isText(fileSize int64, fromUTF16 bool) bool {
	if fromUTF16 {
		// Nearly any bytes are valid UTF-16, but only in text are most of them ASCII.
		return !t.undecodable && t.size <= fileSize*3/4
	}
	// Text in a Windows code page is told from binary data by its regular line ends.
	return !t.notUTF8 || t.crlf >= 2 && t.crlf == t.lf && t.crlf == t.cr
}

// largestPiece is how much of a file is in memory at once.
const largestPiece = 256 << 10

// copyPieces copies about size bytes, with LF in place of lineEnd unless that is empty.
// No write ends inside a character or a CRLF.
func copyPieces(w io.Writer, r io.Reader, size int64, lineEnd string) (written int64, _ error) {
	pieces := bufio.NewScanner(r)
	pieces.Buffer(make([]byte, min(size+1, largestPiece)), largestPiece)
	pieces.Split(beforeLastCharacter)
	for pieces.Scan() {
		piece := pieces.Bytes()
		if lineEnd != "" && bytes.Contains(piece, []byte(lineEnd)) {
			piece = bytes.ReplaceAll(piece, []byte(lineEnd), []byte("\n"))
		}
		n, err := w.Write(piece)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	return written, pieces.Err()
}

// beforeLastCharacter is a [bufio.SplitFunc] that holds back what the next read may complete.
func beforeLastCharacter(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if !atEOF {
		for end--; end > 0 && end > len(data)-utf8.UTFMax && !utf8.RuneStart(data[end]); {
			end--
		}
		if end > 0 && data[end-1] == '\r' && data[end] == '\n' {
			end--
		}
	}
	if end <= 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}
