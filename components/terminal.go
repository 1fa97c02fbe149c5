package components

import (
	"bytes"
	"image/color"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// pen is how text is drawn. A colour is 0 for the default, or one of the eight ANSI colours plus 1.
type pen struct {
	foreground, background          uint8
	bold, faint, italic, underlined bool
}

type cell struct {
	char rune
	pen  pen
}

// line turns one line of a program's output into HTML as a terminal would have
// shown it: colours apply, and a carriage return or backspace lets later text
// overwrite earlier text. Any other control sequence is dropped. The pen
// carries over to the next line.
func (p *pen) line(out *markup, text []byte) {
	if utf8.Valid(text) && !bytes.ContainsFunc(text, isControl) {
		out.text(*p, string(text))
		return
	}
	var cells []cell
	var sequence ansi.Parser
	sequence.SetParamsSize(parser.MaxParamsSize)
	column := 0
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		if char == ansi.ESC {
			_, _, size, _ = ansi.DecodeSequence(text, ansi.NormalState, &sequence)
		}
		isCommand := ansi.HasCsiPrefix(text[:size])
		text = text[size:]
		switch {
		case char == '\r':
			column = 0
		case char == '\b':
			column = max(column-1, 0)
		case char == ansi.ESC && isCommand:
			switch first, _ := sequence.Param(0, 0); {
			case sequence.Command() == 'm':
				p.set(sequence.Params())
			case sequence.Command() == 'G':
				column = min(max(first, 1)-1, len(cells))
			case sequence.Command() == 'K' && first == 2:
				cells, column = cells[:0], 0
			case sequence.Command() == 'K' && first == 0:
				cells = cells[:column]
			}
		case char != 0 && isControl(char):
		default:
			if char == 0 {
				char = '␀'
			}
			if column == len(cells) {
				cells = append(cells, cell{})
			}
			cells[column], column = cell{char, *p}, column+1
		}
	}
	for len(cells) > 0 {
		var run strings.Builder
		drawn := cells[0].pen
		for ; len(cells) > 0 && cells[0].pen == drawn; cells = cells[1:] {
			run.WriteRune(cells[0].char)
		}
		out.text(drawn, run.String())
	}
}

func isControl(char rune) bool { return char != '\t' && unicode.IsControl(char) }

// set applies the parameters of a "select graphic rendition" sequence.
func (p *pen) set(codes ansi.Params) {
	if len(codes) == 0 {
		*p = pen{}
	}
	for len(codes) > 0 {
		code, used := codes[0].Param(0), 1
		switch {
		case code == 0:
			*p = pen{}
		case code == 1 || code == 2 || code == 22:
			p.bold, p.faint = code == 1, code == 2
		case code == 3 || code == 23:
			p.italic = code == 3
		case code == 4 || code == 24:
			p.underlined = code == 4
		case code == 38:
			p.foreground, used = richColour(codes)
		case code == 48:
			p.background, used = richColour(codes)
		case code/10 == 3 || code/10 == 9:
			p.foreground = basicColour(code % 10)
		case code/10 == 4 || code/10 == 10:
			p.background = basicColour(code % 10)
		}
		codes = codes[used:]
	}
}

func basicColour(number int) uint8 {
	if number > 7 {
		return 0
	}
	return uint8(number + 1)
}

// richColour reads a colour out of 256 or of 16 million, and returns the nearest of the eight, which stay legible.
// A grey gives the default.
func richColour(codes ansi.Params) (colour uint8, used int) {
	var rich color.Color = color.Black
	if used = ansi.ReadStyleColor(codes, &rich); used == 0 {
		return 0, len(codes)
	}
	red, green, blue, _ := rich.RGBA()
	if red == green && green == blue {
		return 0, used
	}
	number, half := 0, max(red, green, blue)/2
	for bit, part := range []uint32{red, green, blue} {
		if part > half {
			number |= 1 << bit
		}
	}
	return basicColour(number), used
}

func (p pen) classes() string {
	var classes []string
	add := func(applies bool, class string) {
		if applies {
			classes = append(classes, class)
		}
	}
	add(p.foreground > 0, "fg"+strconv.Itoa(int(p.foreground)-1))
	add(p.background > 0, "bg"+strconv.Itoa(int(p.background)-1))
	add(p.bold, "ansi-bold")
	add(p.faint, "ansi-faint")
	add(p.italic, "ansi-italic")
	add(p.underlined, "ansi-underline")
	return strings.Join(classes, " ")
}
