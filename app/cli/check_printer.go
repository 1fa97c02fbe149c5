//go:build linux

package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"flavium/runner/check"
)

// checkPrinter prints a check's findings as they come. Below them, a
// terminal gets a progress bar; anything else gets the findings alone.
type checkPrinter struct {
	console Console
	// barWidth and textWidth are the columns of Err and Out, or 0 for what is no terminal.
	barWidth, textWidth int

	mu               sync.Mutex
	bar              string // as it stands on the screen
	sections         int
	faults, warnings int
}

func newCheckPrinter(console Console) *checkPrinter {
	return &checkPrinter{console: console, barWidth: terminalColumns(console.Err), textWidth: terminalColumns(console.Out)}
}

func (p *checkPrinter) Section(title string) {
	p.eraseBar()
	if p.sections++; p.sections > 1 {
		title = "\n" + title
	}
	fmt.Fprintln(p.console.Out, title)
}

func (p *checkPrinter) Progress(share float64, activity string) {
	if p.barWidth == 0 {
		return
	}
	const cells = 20
	full := int(share * cells)
	line := fmt.Sprintf("%s%s %2.0f %% %s", strings.Repeat("█", full), strings.Repeat("░", cells-full), 100*share, printable(activity))
	bar := ansi.Truncate(line, p.barWidth-1, "")
	p.mu.Lock()
	defer p.mu.Unlock()
	if bar != p.bar {
		p.bar = bar
		fmt.Fprint(p.console.Err, "\r", bar, ansi.EraseLineRight)
	}
}

func (p *checkPrinter) eraseBar() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != "" {
		p.bar = ""
		fmt.Fprint(p.console.Err, "\r", ansi.EraseLineRight)
	}
}

const findingIndent = "           "

func (p *checkPrinter) Finding(finding check.Finding) {
	style := ansi.NewStyle().ForegroundColor(ansi.Green)
	switch finding.Severity {
	case check.Fault:
		p.faults++
		style = ansi.NewStyle().Bold().ForegroundColor(ansi.Red)
	case check.Warning:
		p.warnings++
		style = ansi.NewStyle().ForegroundColor(ansi.Yellow)
	}
	label := fmt.Sprintf("%-7s", finding.Severity)
	if p.textWidth > 0 && os.Getenv("NO_COLOR") == "" {
		label = style.Styled(label)
	}
	lines := p.wrap(finding.Text)
	for line := range strings.Lines(finding.Evidence) {
		lines = append(lines, "| "+printable(strings.TrimRight(line, "\r\n")))
	}
	if finding.Remedy != "" {
		lines = append(lines, p.wrap("→ "+finding.Remedy)...)
	}
	p.eraseBar()
	fmt.Fprintf(p.console.Out, "  %s  %s\n", label, strings.Join(lines, "\n"+findingIndent))
}

// wrap breaks a text between words to fit a terminal. Elsewhere it stays one line, for grep.
func (p *checkPrinter) wrap(text string) []string {
	width := p.textWidth - len(findingIndent)
	var lines []string
	for i, word := range strings.Split(printable(text), " ") {
		if last := len(lines) - 1; i > 0 && (width < 20 || len(lines[last])+1+len(word) < width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// printable keeps what a step printed from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, ansi.Strip(text))
}

func (p *checkPrinter) conclude() {
	next := ""
	if p.faults > 0 {
		next = " Mend the faults, then check again."
	}
	fmt.Fprintf(p.console.Out, "\nFaults: %d. Warnings: %d.%s\n", p.faults, p.warnings, next)
}
