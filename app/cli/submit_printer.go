package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"flavium/app/client"
	"flavium/app/contest"
	"flavium/app/view"
)

// submitPrinter shows a submission's way through the arena. On a terminal its
// state is one line that is rewritten; anywhere else each change gets a line.
type submitPrinter struct {
	console Console
	quiet   bool // the program's output is left out
	columns int
	// oneScreen is set if Out and Err are both terminals, and so share their lines.
	oneScreen bool

	latest  client.Submission
	status  string // as last shown
	drawn   int    // the width of the status on the screen
	midLine bool   // the program has left a line unfinished where our own go
	lost    bool
}

func newSubmitPrinter(console Console, quiet bool) *submitPrinter {
	columns := terminalColumns(console.Err)
	return &submitPrinter{console: console, quiet: quiet, columns: columns, oneScreen: columns > 0 && terminalColumns(console.Out) > 0}
}

func (p *submitPrinter) begin(c client.Contest, s client.Submission) {
	p.say("Uploaded to %s. You are %s. Your secret link:\n  %s", c.Title, s.Pseudonym, s.URL)
	p.State(s)
}

func (p *submitPrinter) State(s client.Submission) {
	if p.latest = s; p.lost {
		p.lost = false
		p.say("Connected again.")
	}
	status := describeState(s, p.columns > 0)
	if status == p.status {
		return
	}
	if p.status = status; p.columns > 0 {
		p.draw()
	} else if status != "" {
		p.say("%s", status)
	}
}

// describeState gives the details that change often only if they are to be overwritten.
func describeState(s client.Submission, detailed bool) string {
	switch {
	case s.State == contest.Waiting && s.Paused:
		return fmt.Sprintf("Number %d in the queue, which is paused", s.Position)
	case s.State == contest.Waiting && s.WaitMS >= 1000 && detailed:
		return fmt.Sprintf("Number %d in the queue, about %s to go", s.Position, time.Duration(s.WaitMS/1000)*time.Second)
	case s.State == contest.Waiting:
		return fmt.Sprintf("Number %d in the queue", s.Position)
	case s.State != contest.Running:
		return ""
	case detailed && s.Step.Run > 1:
		return fmt.Sprintf("Measuring your time again: run %d", s.Step.Run)
	case detailed && s.Step.Instance > 0:
		return fmt.Sprintf("Running instance %d of %d", s.Step.Instance, s.Step.Instances)
	default:
		return "Running"
	}
}

func (p *submitPrinter) Heading(title string) {
	if !p.quiet {
		p.say("--- %s ---", title)
	}
}

func (p *submitPrinter) Stdout(text string) { p.pass(p.console.Out, text, p.oneScreen) }
func (p *submitPrinter) Stderr(text string) { p.pass(p.console.Err, text, true) }

func (p *submitPrinter) pass(to io.Writer, text string, amongOurs bool) {
	if p.quiet {
		return
	}
	p.erase()
	fmt.Fprint(to, text)
	if amongOurs {
		p.midLine = !strings.HasSuffix(text, "\n")
	}
	p.draw()
}

func (p *submitPrinter) Restart() {
	p.say("The run was interrupted, and starts again from the beginning.")
}

func (p *submitPrinter) Lost(cause error) {
	p.lost, p.status = true, ""
	p.say("Lost the arena: %v. Your submission is stored. Reconnecting...", cause)
}

func (p *submitPrinter) say(format string, values ...any) {
	if p.erase(); p.midLine {
		p.midLine, format = false, "\n"+format
	}
	fmt.Fprintf(p.console.Err, format+"\n", values...)
	p.draw()
}

func (p *submitPrinter) draw() {
	if p.erase(); p.columns > 0 && !p.midLine {
		p.drawn = min(len(p.status), p.columns-1)
		fmt.Fprint(p.console.Err, p.status[:p.drawn])
	}
}

// erase uses spaces, because Windows' console may not know escape sequences.
func (p *submitPrinter) erase() {
	if p.drawn > 0 {
		fmt.Fprint(p.console.Err, "\r", strings.Repeat(" ", p.drawn), "\r")
		p.drawn = 0
	}
}

// clear ends the status for good.
func (p *submitPrinter) clear() {
	p.status = ""
	if p.erase(); p.midLine {
		p.say("")
	}
}

func (p *submitPrinter) conclude(s client.Submission) {
	if s.State == contest.Cancelled {
		p.say("\nThe staff took this upload out of the queue. You can upload again.")
		return
	}
	row := func(label, format string, values ...any) {
		p.say("%-10s %s", label+":", fmt.Sprintf(format, values...))
	}
	p.say("")
	if row("Verdict", "%s", s.Verdict); s.Message != "" {
		row("Message", "%s", s.Message)
	}
	if len(s.Instances) > 0 {
		row("Instances", "%s", countVerdicts(s))
	}
	explained := map[contest.Verdict]bool{contest.Accepted: true} // one hint for each kind of failure
	for i, instance := range s.Instances {
		switch {
		case instance.Message == "":
		case instance.Sample:
			row("Sample", "%s: %s", instance.Name, instance.Message)
		case !explained[instance.Verdict] && instance.Message != s.Message:
			explained[instance.Verdict] = true
			row("Hint", "Instance %d: %s", i+1, instance.Message)
		}
	}
	if s.Verdict == contest.Scored {
		row("Score", "%s", contest.FormatScore(s.Score))
		if s.TimeMS > 0 { // an answer has none
			row("Time", "%s", contest.FormatTime(time.Duration(s.TimeMS*float64(time.Millisecond))))
		}
		if s.Disturbed {
			row("Note", "The machine was busy during every try, so this time may be too long.")
		}
		row("Rank", "%s", describeRank(s))
	}
	row("Link", "%s", s.URL)
}

func countVerdicts(s client.Submission) string {
	var order []contest.Verdict
	counts := map[contest.Verdict]int{}
	samples := 0
	for _, instance := range s.Instances {
		if instance.Sample {
			samples++
		}
		if counts[instance.Verdict]++; counts[instance.Verdict] == 1 {
			order = append(order, instance.Verdict)
		}
	}
	parts := make([]string, len(order))
	for i, verdict := range order {
		parts[i] = fmt.Sprintf("%d %s", counts[verdict], verdict)
	}
	if samples > 0 && samples < len(s.Instances) {
		return fmt.Sprintf("%s (samples among them, which do not count: %d)", strings.Join(parts, ", "), samples)
	}
	return strings.Join(parts, ", ")
}

func describeRank(s client.Submission) string {
	switch {
	case s.Rank > 0:
		return fmt.Sprintf("%d of %d", s.Rank, s.RankOf)
	case s.Unranked == view.Pending:
		return "secret while the leaderboard is frozen"
	case s.Unranked == view.Superseded:
		return "none, because another result holds your ticket's row"
	case s.Unranked == view.NotAllAccepted:
		return "none, because every instance must be accepted"
	case s.Unranked == view.WrongAnswer:
		return "none, because no answer may be wrong"
	default:
		return fmt.Sprintf("none (%s)", s.Unranked)
	}
}
