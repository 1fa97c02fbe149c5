//go:build linux

package runner

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// shorten makes valid text of at most about limit bytes from what a program wrote.
func shorten(data []byte, limit int) string {
	data = bytes.TrimSpace(data)
	if len(data) > limit {
		return strings.ToValidUTF8(string(data[:limit]), "") + "…"
	}
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

// quote shows a token that a program wrote inside a sentence.
func quote(token []byte) string { return strconv.Quote(shorten(token, 40)) }

// excerpt is a writer that keeps the start and the end of a stream.
type excerpt struct {
	half       int
	head, tail []byte
	dropped    int
}

func newExcerpt(size int) *excerpt { return &excerpt{half: size / 2} }

func (e *excerpt) Write(data []byte) (int, error) {
	fits := min(len(data), e.half-len(e.head))
	e.head = append(e.head, data[:fits]...)
	rest := data[fits:]
	excess := max(len(e.tail)+len(rest)-e.half, 0)
	old := min(excess, len(e.tail))
	e.tail = append(append(e.tail[:0], e.tail[old:]...), rest[excess-old:]...)
	e.dropped += excess
	return len(data), nil
}

func (e *excerpt) String() string {
	gap := ""
	if e.dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", e.dropped)
	}
	return strings.ToValidUTF8(string(e.head)+gap+string(e.tail), "\uFFFD")
}
