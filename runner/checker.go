//go:build linux

package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

// The checker's exit codes and files, after the Kattis convention for output validators.
const (
	exitAccepted = 42
	exitRejected = 43

	scoreFile        = "score.txt"
	teamMessageFile  = "teammessage.txt"
	judgeMessageFile = "judgemessage.txt"
	metricsFile      = "metrics.json"
	multiplierFile   = "score_multiplier.txt"
	nextPassFile     = "nextpass.in"
)

// Bounds on what is kept of a checker's feedback.
const (
	longestMessage = 4 << 10
	mostMetrics    = 100
	longestMetric  = 100
)

// check is the judge that asks the contest's checker.
func (e *evaluation) check(ctx context.Context, c testCase, stdout *os.File) (judgement, error) {
	step := e.step(e.checkScripts, e.kit.CheckScript, e.kit.Limits.CheckTime, e.checkLimits())
	step.ShowFolder = true
	step.Work = sandbox.Empty
	step.Args = []sandbox.Arg{sandbox.HostFile(e.path(c.Input)), sandbox.HostFile(e.path(c.Answer)), sandbox.WorkDir("/")}
	for _, arg := range e.kit.CheckArgs {
		step.Args = append(step.Args, sandbox.Literal(arg))
	}
	step.Collect = []string{scoreFile, teamMessageFile, judgeMessageFile, metricsFile, multiplierFile, nextPassFile}
	step.Env = append(slices.Clip(step.Env), "FLAVIUM_INSTANCE="+c.Name, "FLAVIUM_TIME_MS="+strconv.FormatInt(c.ran.Milliseconds(), 10))
	step.Stdin = stdout
	checkerOut, checkerErr := newExcerpt(longestMessage), newExcerpt(longestMessage)
	step.Stdout, step.Stderr = checkerOut, checkerErr

	c.step.Kind = contest.CheckStep
	e.progress.Begin(c.step)
	exit, err := e.workspace.Run(ctx, step)
	if err != nil {
		return judgement{}, fmt.Errorf("checkScript: %w", err)
	}
	messageSize := longestMessage
	if !c.public {
		messageSize = e.excerptSize()
	}
	j, err := readFeedback(exit, messageSize)
	if _, partial := exit.Files[multiplierFile]; err == nil && j.accepted && partial && len(e.kit.Groups) > 0 {
		err = fmt.Errorf("the checker wrote %s, and a group earns all its points or none", multiplierFile)
	}
	j.notes = joinLines(shorten(exit.Files[judgeMessageFile], longestMessage), checkerOut.String(), checkerErr.String())
	if err != nil && j.notes != "" {
		err = fmt.Errorf("%w. It wrote:\n%s", err, j.notes)
	}
	return j, err
}

// readFeedback turns a checker's exit code and files into a judgement.
func readFeedback(exit sandbox.Exit, messageSize int) (judgement, error) {
	switch {
	case exit.Exceeded != sandbox.NoLimit:
		return judgement{}, fmt.Errorf("the checker ran into its %s", exit.Exceeded)
	case exit.Signal != 0:
		return judgement{}, fmt.Errorf("the checker was killed by %s", signalName(exit))
	case exit.Code != exitAccepted && exit.Code != exitRejected:
		return judgement{}, fmt.Errorf("the checker exited with code %d, where %d accepts and %d rejects", exit.Code, exitAccepted, exitRejected)
	}
	file := func(name string) ([]byte, bool) {
		data, exists := exit.Files[name]
		return bytes.TrimPrefix(data, []byte(contest.BOM)), exists
	}

	j := judgement{accepted: exit.Code == exitAccepted}
	teamMessage, _ := file(teamMessageFile)
	if text := shorten(teamMessage, messageSize); text != "" {
		j.message = contest.Say("The checker says: %s", text)
	} else if !j.accepted {
		j.message = contest.Say("The checker rejected the output. Compare it with what the task asks for.")
	}
	if !j.accepted {
		return j, nil
	}

	var err error
	j.score = 1
	if text, exists := file(scoreFile); exists {
		if j.score, err = parseScore(text); err != nil {
			return judgement{}, fmt.Errorf("the checker's %s holds %s: %w", scoreFile, quote(text), err)
		}
	}
	if text, exists := file(multiplierFile); exists {
		share, err := parseScore(text)
		if err != nil || share < 0 || share > 1 {
			return judgement{}, fmt.Errorf("the checker's %s holds %s, and must hold a number from 0 to 1", multiplierFile, quote(text))
		}
		j.score *= share
	}
	if _, exists := file(nextPassFile); exists {
		return judgement{}, fmt.Errorf("the checker wrote %s, and tasks with several passes are not supported", nextPassFile)
	}
	if text, exists := file(metricsFile); exists {
		if j.metrics, err = parseMetrics(text); err != nil {
			return judgement{}, fmt.Errorf("the checker's %s must be a flat map of numbers: %w", metricsFile, err)
		}
	}
	return j, nil
}

func parseMetrics(text []byte) (contest.Metrics, error) {
	var metrics contest.Metrics
	if err := json.Unmarshal(text, &metrics); err != nil {
		return nil, err
	}
	if len(metrics) > mostMetrics {
		return nil, fmt.Errorf("it has more than %d keys", mostMetrics)
	}
	for key := range metrics {
		if len(key) > longestMetric {
			return nil, fmt.Errorf("the key %s is longer than %d bytes", quote([]byte(key)), longestMetric)
		}
	}
	return metrics, nil
}

// joinLines puts the texts that are not blank on lines of their own.
func joinLines(texts ...string) string {
	var lines []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}
