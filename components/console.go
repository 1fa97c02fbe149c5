package components

import (
	"bytes"
	"context"
	"unicode/utf8"

	"github.com/a-h/templ"

	"flavium/app/contest"
)

// Console renders a log piece by piece. It remembers where it is and each stream's colours.
type Console struct {
	Offset int64 // of what comes next
	pens   [3]pen
}

// Lines renders chunks that follow those rendered before.
func (c *Console) Lines(ctx context.Context, chunks []contest.Chunk) templ.Component {
	var out markup
	for _, chunk := range chunks {
		if chunk.Offset > c.Offset {
			out.gap(t(ctx, "… %s left out …", contest.Bytes(chunk.Offset-c.Offset).String()))
		}
		if c.Offset = chunk.End(); chunk.Stream == contest.Heading {
			c.pens, chunk.Data = [3]pen{}, headings(ctx, chunk.Data) // another program starts
		}
		out.output(&c.pens[chunk.Stream], chunk.Stream, chunk.Data)
	}
	return out.component()
}

// Jump moves on to chunks further down the log, with a note on what lies between, and renders them.
func (c *Console) Jump(ctx context.Context, chunks []contest.Chunk) templ.Component {
	if len(chunks) == 0 {
		return templ.NopComponent
	}
	var note markup
	note.gap(t(ctx, "… %s left out here. The log's download has all that was kept …", contest.Bytes(chunks[0].Offset-c.Offset).String()))
	c.Offset, c.pens = chunks[0].Offset, [3]pen{}
	return templ.Join(note.component(), c.Lines(ctx, chunks))
}

// Shortened says that a log was cut to fit the budget for logs.
func Shortened(ctx context.Context) templ.Component {
	var note markup
	note.gap(t(ctx, "This log was cut shorter to save room on the arena's disk. Your result is not affected. Print less to keep all of it."))
	return note.component()
}

// headings gives the runner's own words in the viewer's language.
func headings(ctx context.Context, lines []byte) (translated []byte) {
	for line := range bytes.Lines(lines) {
		switch string(bytes.TrimSuffix(line, []byte("\n"))) {
		case contest.RerunHeading:
			line = []byte(t(ctx, "Once more, because the machine was busy") + "\n")
		case contest.ResetHeading:
			line = []byte(t(ctx, "Preparation") + "\n")
		case contest.RunHeading:
			line = []byte(t(ctx, "Run") + "\n")
		}
		translated = append(translated, line...)
	}
	return translated
}

// Skip moves on to an offset without rendering, but minds the colours that are set on the way.
func (c *Console) Skip(chunks []contest.Chunk, offset int64) {
	var unseen markup
	for _, chunk := range chunks {
		if chunk.Offset >= offset {
			break
		}
		if chunk.Stream == contest.Heading {
			c.pens = [3]pen{}
		}
		if data := chunk.Data[:min(chunk.End(), offset)-chunk.Offset]; bytes.IndexByte(data, '\x1b') >= 0 {
			unseen.Reset()
			unseen.output(&c.pens[chunk.Stream], chunk.Stream, data)
		}
	}
	c.Offset = offset
}

// Open renders the unfinished lines, which a later call replaces.
func (c *Console) Open(lines [2][]byte) templ.Component {
	var out markup
	for stream, line := range lines {
		// The rest of a character may be yet to come.
		for back := 1; back < utf8.UTFMax && back <= len(line); back++ {
			if tail := line[len(line)-back:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
				line = line[:len(line)-back]
				break
			}
		}
		out.output(new(c.pens[stream]), contest.Stream(stream), line)
	}
	return out.component()
}

// Append adds content to the element with an id, when it arrives on a stream.
func Append(id string, content templ.Component) templ.Component {
	return swap(id, "beforeend", content)
}

// excerptLines renders chunks by themselves, as for staff.
func excerptLines(ctx context.Context, chunks []contest.Chunk) templ.Component {
	if len(chunks) == 0 {
		return templ.NopComponent
	}
	return (&Console{Offset: chunks[0].Offset}).Lines(ctx, chunks)
}
