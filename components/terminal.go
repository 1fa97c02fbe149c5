package components

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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
	column := 0
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case char == '\r':
			column = 0
		case char == '\b':
			column = max(column-1, 0)
		case char == '\x1b':
			var parameters string
			var command byte
			parameters, command, text = escape(text)
			switch {
			case command == 'm':
				p.set(parameters)
			case command == 'G':
				to, _ := strconv.Atoi(parameters)
				column = min(max(to, 1)-1, len(cells))
			case command == 'K' && parameters == "2":
				cells, column = cells[:0], 0
			case command == 'K' && parameters != "1":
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

// escape reads what follows an ESC. The command is 0 unless it is a whole control sequence.
func escape(text []byte) (parameters string, command byte, rest []byte) {
	between := func(low, high rune) func(rune) bool { return func(r rune) bool { return r >= low && r <= high } }
	switch {
	case len(text) == 0:
		return "", 0, nil
	case text[0] == '[':
		rest = bytes.TrimLeftFunc(text[1:], between(0x20, 0x3f))
		if len(rest) == 0 || !between(0x40, 0x7e)(rune(rest[0])) {
			return "", 0, rest
		}
		return string(text[1 : len(text)-len(rest)]), rest[0], rest[1:]
	case text[0] == ']': // a title or link, up to a bell or the next escape
		if end := bytes.IndexAny(text, "\a\x1b"); end >= 0 {
			return "", 0, text[end:]
		}
		return "", 0, nil
	default:
		rest = bytes.TrimLeftFunc(text, between(0x20, 0x2f))
		_, size := utf8.DecodeRune(rest)
		return "", 0, rest[size:]
	}
}

// set applies the parameters of a "select graphic rendition" sequence.
func (p *pen) set(parameters string) {
	var codes []int
	for field := range strings.SplitSeq(strings.ReplaceAll(parameters, ":", ";"), ";") {
		code, _ := strconv.Atoi(field) // an empty one means 0
		codes = append(codes, code)
	}
	for len(codes) > 0 {
		code := codes[0]
		codes = codes[1:]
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
			p.foreground, codes = richColour(codes)
		case code == 48:
			p.background, codes = richColour(codes)
		case code/10 == 3 || code/10 == 9:
			p.foreground = basicColour(code % 10)
		case code/10 == 4 || code/10 == 10:
			p.background = basicColour(code % 10)
		}
	}
}

func basicColour(number int) uint8 {
	if number > 7 {
		return 0
	}
	return uint8(number + 1)
}

// richColour reads a colour out of 256 or of 16 million, and returns the nearest of the eight, which stay legible.
func richColour(codes []int) (colour uint8, rest []int) {
	nearest := func(red, green, blue int) uint8 {
		number, half := 0, max(red, green, blue)/2
		for bit, part := range []int{red, green, blue} {
			if part > half {
				number |= 1 << bit
			}
		}
		return basicColour(number)
	}
	switch {
	case len(codes) >= 4 && codes[0] == 2:
		return nearest(codes[1], codes[2], codes[3]), codes[4:]
	case len(codes) < 2 || codes[0] != 5:
		return 0, nil
	case codes[1] >= 0 && codes[1] < 16:
		return basicColour(codes[1] % 8), codes[2:]
	case codes[1] >= 16 && codes[1] < 232:
		return nearest((codes[1]-16)/36, (codes[1]-16)/6%6, (codes[1]-16)%6), codes[2:]
	default:
		return 0, codes[2:] // a grey
	}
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
