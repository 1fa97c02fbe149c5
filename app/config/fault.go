package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// Fault is one thing to mend in a configuration.
type Fault struct {
	File    string // as it was given to Load
	Line    int
	Message string // the cause and, after a semicolon, the remedy
}

// Faults is every fault of a configuration, in the order of their lines.
type Faults []Fault

func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fmt.Sprintf("%s:%d: %s", fault.File, fault.Line, fault.Message)
	}
	return strings.Join(lines, "\n")
}

// report collects faults, and knows where each key was written.
type report struct {
	file   string
	lines  map[string]int // by path, such as "tenants.0.limits.runTime"
	unread []string       // paths whose value or key was refused
	faults Faults
}

func (r *report) fault(line int, format string, args ...any) {
	r.faults = append(r.faults, Fault{File: r.file, Line: line, Message: fmt.Sprintf(format, args...)})
}

func (r *report) err() error {
	if len(r.faults) == 0 {
		return nil
	}
	slices.SortStableFunc(r.faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
	return slices.Compact(r.faults)
}

// place is a key of the file, whether or not it was written.
type place struct {
	report *report
	path   string
}

func (p place) key(name string) place {
	return place{p.report, strings.TrimPrefix(p.path+"."+name, ".")}
}

func (p place) index(i int) place { return p.key(strconv.Itoa(i)) }

func (p place) line() int { return nearestLine(p.report.lines, p.path) }

func (p place) written() bool { return p.report.lines[p.path] != 0 }

// name returns the last key of the path.
func (p place) name() string {
	path := strings.TrimRight(p.path, ".0123456789")
	return cmp.Or(path[strings.LastIndexByte(path, '.')+1:], "the file")
}

// fault reports a fault, unless it only follows from a value that could not be read.
func (p place) fault(format string, args ...any) {
	for _, path := range p.report.unread {
		if p.path == path || strings.HasPrefix(p.path, path+".") {
			return
		}
	}
	p.report.fault(p.line(), format, args...)
}

// refuse reports a value that could not be read.
func (p place) refuse(format string, args ...any) {
	p.fault(format, args...)
	p.report.unread = append(p.report.unread, p.path)
}

// unreadable reports a file that the system would not hand over.
func (p place) unreadable(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	p.fault("%s: %s cannot be read (%v); let the user who runs flavium read it", p.name(), path, err)
}

// linesBelow returns the lines of this key and those under it, by their path from here.
func (p place) linesBelow() map[string]int {
	lines := map[string]int{"": p.line()}
	for path, line := range p.report.lines {
		if rest, ok := strings.CutPrefix(path, p.path+"."); ok {
			lines[rest] = line
		}
	}
	return lines
}

// nearest returns the known word that takes the fewest edits to reach, and
// whether it is close enough to be what was meant.
func nearest(word string, known []string) (string, bool) {
	word = strings.ToLower(word[:min(len(word), 64)])
	best, fewest := "", len(word)+64
	for _, candidate := range known {
		if edits := editDistance(word, strings.ToLower(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best, fewest <= max(2, len(word)/3)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
