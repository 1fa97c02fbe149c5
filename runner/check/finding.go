//go:build linux

package check

import (
	"fmt"
	"strings"

	"flavium/app/contest"
)

// Severity says how much a finding matters.
type Severity int

// The severities. Only a fault makes a contest unfit to open.
const (
	Fine Severity = iota
	Warning
	Fault
)

func (s Severity) String() string { return [...]string{"ok", "warning", "fault"}[s] }

// A Finding is one thing that the check learned.
type Finding struct {
	Severity Severity
	Text     string
	Evidence string // lines that a step printed
	Remedy   string // what to change; empty if all is fine
}

// A Reporter is told how the check goes. Its methods may be called from any goroutine.
type Reporter interface {
	// Section names what the next findings are about: the host, or a contest.
	Section(title string)
	// Progress says what is being tried, and what share of the whole is done.
	Progress(share float64, activity string)
	Finding(Finding)
}

func fine(format string, args ...any) Finding {
	return Finding{Severity: Fine, Text: fmt.Sprintf(format, args...)}
}

func warning(format string, args ...any) Finding {
	return Finding{Severity: Warning, Text: fmt.Sprintf(format, args...)}
}

func fault(format string, args ...any) Finding {
	return Finding{Severity: Fault, Text: fmt.Sprintf(format, args...)}
}

func (f Finding) fix(format string, args ...any) Finding {
	f.Remedy = fmt.Sprintf(format, args...)
	return f
}

// showing adds the last lines of a text as evidence.
func (f Finding) showing(text string) Finding {
	const mostLines, widest = 8, 200
	lines := strings.Split(strings.TrimSpace(text), "\n")
	lines = lines[max(len(lines)-mostLines, 0):]
	for i, line := range lines {
		if len(line) > widest {
			lines[i] = line[:widest] + "…"
		}
	}
	f.Evidence = strings.ToValidUTF8(strings.Join(lines, "\n"), "?")
	return f
}

// count puts a number before a noun with a regular plural.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list names the first few of many.
func list(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// withVerdict names the instances of a result that got a verdict.
func withVerdict(result contest.Result, verdict contest.Verdict) []string {
	var names []string
	for _, instance := range result.Instances {
		if instance.Verdict == verdict {
			names = append(names, instance.Name)
		}
	}
	return names
}
