package components

import (
	"bytes"
	"html"

	"github.com/a-h/templ"

	"flavium/app/contest"
)

const (
	// blockLines is how many lines share an element. A browser lays out only the blocks in sight.
	blockLines = 200
	// mostElements is far above what a real log needs at once. Beyond it the text
	// goes on without colours or marks, so that no program can make its page huge.
	mostElements = 50_000
)

// markup is a log's HTML in the making.
type markup struct {
	bytes.Buffer
	elements int
	block    string // the class of the open block, if any
	lines    int    // in it
	drawn    pen    // of the open span, if any
}

// output adds a stream's lines, drawn with a pen that they may change.
func (m *markup) output(p *pen, stream contest.Stream, data []byte) {
	for left := bytes.Count(data, []byte("\n")); len(data) > 0; left-- {
		class := [...]string{contest.Stdout: "stdout", contest.Stderr: "stderr", contest.Heading: "heading"}[stream]
		if m.elements > mostElements {
			class = "stdout"
		}
		if class != m.block || m.lines == blockLines {
			m.end()
			if m.WriteString(`<div class="` + class); left >= blockLines {
				m.WriteString(" long")
			}
			m.WriteString(`">`)
			m.block, m.elements = class, m.elements+1
		}
		var line []byte
		line, data, _ = bytes.Cut(data, []byte("\n"))
		p.line(m, bytes.TrimSuffix(line, []byte("\r")))
		m.WriteByte('\n')
		m.lines++
	}
}

func (m *markup) text(p pen, text string) {
	if m.elements > mostElements {
		p = pen{}
	}
	if text != "" {
		m.use(p)
		m.WriteString(html.EscapeString(text))
	}
}

func (m *markup) use(p pen) {
	if p == m.drawn {
		return
	}
	if m.drawn != (pen{}) {
		m.WriteString("</span>")
	}
	if m.drawn = p; p != (pen{}) {
		m.WriteString(`<span class="` + p.classes() + `">`)
		m.elements++
	}
}

// gap adds a note on what was left out.
func (m *markup) gap(note string) {
	if m.elements++; m.elements <= mostElements {
		m.end()
		m.WriteString(`<div class="gap">` + html.EscapeString(note) + "</div>")
	}
}

// end closes what is open.
func (m *markup) end() {
	if m.use(pen{}); m.block != "" {
		m.WriteString("</div>")
	}
	m.block, m.lines = "", 0
}

func (m *markup) component() templ.Component {
	m.end()
	return templ.Raw(m.String())
}
