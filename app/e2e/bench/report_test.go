package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// row is one line of the table that a run ends with.
type row struct{ work, figure, floor, ratio, target, verdict string }

var (
	rows    []row
	growths []string // lines of the second table, which sets a course beside one ten times its size
)

func TestMain(m *testing.M) {
	if file := os.Getenv(staticVariable); file != "" {
		serveStatically(file)
	}
	code := m.Run()
	var lines []string
	for _, r := range rows {
		lines = append(lines, fmt.Sprintf("| %s\t| %s\t| %s\t| %s\t| %s\t| %s\t|", r.work, r.figure, r.floor, r.ratio, r.target, r.verdict))
	}
	printTable(lines, "Work", "Figure", "Floor", "Ratio", "Target", "Met")
	printTable(growths, "Work", "600 students, 10,000 submissions", "Ten times that", "Growth")
	if built != "" {
		_ = os.RemoveAll(built) // a temporary folder
	}
	os.Exit(code)
}

// printTable prints Markdown, as docs/performance.md holds it.
func printTable(lines []string, headings ...string) {
	if len(lines) == 0 {
		return
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintf(table, "\n| %s\t|\n%s|\n%s\n", strings.Join(headings, "\t| "), strings.Repeat("| ---\t", len(headings)), strings.Join(lines, "\n"))
	_ = table.Flush() // to the terminal
}

func met(holds bool) string {
	if holds {
		return "yes"
	}
	return "NO"
}

// against reports a time as a multiple of its floor. A target of 0 is none.
func against(work string, figure, floor time.Duration, target float64) {
	ratio := float64(figure) / float64(floor)
	r := row{work: work, figure: show(figure), floor: show(floor), ratio: fmt.Sprintf("%.2fx", ratio)}
	if target > 0 {
		r.target, r.verdict = fmt.Sprintf("≤ %gx", target), met(ratio <= target)
	}
	rows = append(rows, r)
}

// within reports a figure that has a fixed target.
func within(work, figure, target string, holds bool) {
	rows = append(rows, row{work: work, figure: figure, target: target, verdict: met(holds)})
}

func show(d time.Duration) string {
	switch size := d.Abs(); {
	case size < time.Millisecond:
		return fmt.Sprintf("%.0f µs", float64(d)/1e3)
	case size < time.Second:
		return fmt.Sprintf("%.1f ms", float64(d)/1e6)
	default:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
}

func quantile(times []time.Duration, q float64) time.Duration {
	return slices.Sorted(slices.Values(times))[int(q*float64(len(times)-1)+0.5)]
}

// medians measures each in turn, n times over, so that the machine's drift favours none.
func medians(n int, measures ...func() time.Duration) (result []time.Duration) {
	times := make([][]time.Duration, len(measures))
	for range n {
		for i, measure := range measures {
			times[i] = append(times[i], measure())
		}
	}
	for _, measured := range times {
		result = append(result, quantile(measured, 0.5))
	}
	return result
}

func timed(work func()) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}
}
