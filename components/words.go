package components

import (
	"context"
	"strconv"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

func verdictName(ctx context.Context, verdict contest.Verdict) string {
	switch verdict {
	case contest.Scored:
		return t(ctx, "Scored")
	case contest.Accepted:
		return t(ctx, "Accepted")
	case contest.Rejected:
		return t(ctx, "Rejected")
	case contest.Skipped:
		return t(ctx, "Not run")
	case contest.ResetFailed:
		return t(ctx, "Build failed")
	case contest.RunFailed:
		return t(ctx, "Run failed")
	case contest.NoScore:
		return t(ctx, "No score")
	case contest.TimeLimit:
		return t(ctx, "Time limit")
	case contest.MemoryLimit:
		return t(ctx, "Memory limit")
	case contest.OutputLimit:
		return t(ctx, "Output limit")
	default:
		return t(ctx, "System error")
	}
}

func stepName(ctx context.Context, step contest.Step) string {
	switch {
	case step.Kind == contest.ResetStep || step.Kind == contest.SetupStep:
		return t(ctx, "Preparing")
	case step.Run > 1:
		return t(ctx, "Re-measuring: run %d of %d", step.Run, step.Runs)
	case step.Instances > 0:
		return t(ctx, "Instance %d of %d", step.Instance, step.Instances)
	case step.Kind == contest.CheckStep:
		return t(ctx, "Checking")
	default:
		return t(ctx, "Running")
	}
}

// stepPercent says how far a job is through its current run. Reset counts as one instance.
func stepPercent(step contest.Step) string {
	done := 0
	if step.Kind != contest.ResetStep && step.Kind != contest.SetupStep {
		done = max(step.Instance, 1)
	}
	return strconv.Itoa(100 * done / (max(step.Instances, 1) + 1))
}

// stateName gives a submission's state in a few words.
func stateName(ctx context.Context, s view.Submission) string {
	switch {
	case s.State == contest.Waiting && s.Position == 1:
		return t(ctx, "Next in the queue")
	case s.State == contest.Waiting:
		return t(ctx, "Number %d in the queue", s.Position)
	case s.State == contest.Running:
		return t(ctx, "Running")
	case s.State == contest.Cancelled:
		return t(ctx, "Cancelled")
	case s.Placing.Rank > 0:
		return t(ctx, "Rank %d", s.Placing.Rank)
	case s.Scored():
		return strings.TrimSuffix(t(ctx, "Score %s", scoreText(ctx, s.Result.Score))+" · "+unrankedWord(ctx, s.Placing.Unranked), " · ")
	default:
		return verdictName(ctx, s.Result.Verdict)
	}
}

// Headline is the title of a result page's tab.
func Headline(ctx context.Context, s view.Submission) string {
	return stateName(ctx, s) + " · " + s.Pseudonym
}

func unrankedWord(ctx context.Context, why view.Unranked) string {
	switch why {
	case view.Pending:
		return t(ctx, "pending")
	case view.Contending:
		return t(ctx, "in the top")
	case view.Superseded:
		return t(ctx, "not your row")
	case view.Hidden:
		return t(ctx, "hidden by staff")
	case view.Withdrawn:
		return t(ctx, "withdrawn")
	case view.Archived:
		return t(ctx, "archived")
	case view.Late:
		return t(ctx, "too late")
	case view.ByStaff:
		return t(ctx, "trial by staff")
	case view.NotAllAccepted, view.WrongAnswer:
		return t(ctx, "not ranked")
	default:
		return ""
	}
}

func unrankedName(ctx context.Context, rule contest.Ranking, placing view.Placing) string {
	switch placing.Unranked {
	case view.Pending:
		return t(ctx, "The leaderboard is frozen. Your rank stays secret until it is revealed.")
	case view.Contending:
		return t(ctx, "You are in the top %d. Your place appears here the moment it is revealed.", placing.Contenders)
	case view.Superseded:
		if rule.Entry == contest.LastEntry || rule.Entry == contest.ChosenEntry {
			return t(ctx, "Another result of your ticket holds your row.")
		}
		return t(ctx, "Your ticket has a better result, and that one holds your row.")
	case view.NotAllAccepted:
		return t(ctx, "This is not ranked, because every instance must be accepted, the samples too.")
	case view.WrongAnswer:
		return t(ctx, "This is not ranked, because it gave a wrong answer. Giving none would only have cost that instance.")
	case view.Hidden:
		return t(ctx, "The staff have hidden this entry: %s", placing.Reason)
	case view.Withdrawn:
		return t(ctx, "You have withdrawn this entry from the leaderboard.")
	case view.Archived:
		return t(ctx, "The contest has changed since this result, so it is archived. Upload again to be ranked.")
	case view.Late:
		return t(ctx, "This was uploaded after the contest closed, so it is not ranked.")
	default:
		return t(ctx, "This is a trial by staff, so it is not ranked.")
	}
}

func rankLabel(ctx context.Context, c view.Contest, placing view.Placing) string {
	if c.Frozen && placing.Unrevealed {
		return t(ctx, "Your rank at the freeze")
	}
	return t(ctx, "Your rank")
}

// roughly gives an estimate, no more exactly than it deserves.
func roughly(ctx context.Context, d time.Duration) string {
	switch {
	case d < 55*time.Second:
		return t(ctx, "about %d s", int((d+5*time.Second-1)/(5*time.Second))*5)
	case d < 90*time.Minute:
		return t(ctx, "about %d min", int(d.Round(time.Minute).Minutes()))
	default:
		return t(ctx, "about %.1f h", d.Hours())
	}
}

// spread gives the range of a result's measurements.
func spread(ctx context.Context, s contest.Spread) string {
	fastest, slowest := timeText(ctx, s.Fastest), timeText(ctx, s.Slowest)
	if number, unit, _ := strings.Cut(fastest, " "); strings.HasSuffix(slowest, " "+unit) {
		fastest = number
	}
	return fastest + "–" + slowest
}

func metric(ctx context.Context, metrics contest.Metrics, key string) string {
	if value, ok := metrics[key]; ok {
		return scoreText(ctx, contest.RoundScore(value))
	}
	return "–"
}

// rowID names a leaderboard's row. A ticket's row keeps it when its entry changes, and so slides.
func rowID(row view.Row) string {
	if row.Rank == 0 {
		return "baseline-" + strconv.FormatInt(row.ID, 10)
	}
	return pseudonymID(row.Pseudonym)
}

func pseudonymID(pseudonym string) string {
	return "row-" + strings.ReplaceAll(strings.ToLower(pseudonym), " ", "-")
}
