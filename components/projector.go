package components

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"flavium/app/contest"
	"flavium/app/view"
)

// shortAddress gives an address as people type it, in two parts between which a line may break.
func shortAddress(address string) (host, path string) {
	_, address, _ = strings.Cut(strings.TrimSuffix(address, "/"), "://")
	if i := strings.Index(address, "/"); i >= 0 {
		return address[:i], address[i:]
	}
	return address, ""
}

func stageName(ctx context.Context, p view.Projection) string {
	switch {
	case p.Reveal.Stage == contest.Race:
		return t(ctx, "The race")
	case p.Reveal.Stage == contest.Podium:
		return t(ctx, "The winners")
	case p.WithFinal:
		return t(ctx, "The final")
	default:
		return t(ctx, "The reveal")
	}
}

// projected returns the newest announcements, as many as leave room for the leaderboard.
// A reveal shows only those made since the close.
func projected(c view.Contest, reveal contest.Reveal) []view.Announcement {
	const most, room = 2, 240
	announcements, length := c.Announcements, 0
	for i, announcement := range announcements {
		if reveal.Stage != contest.NoReveal && c.Dates.Counts(announcement.Posted) {
			return announcements[:i]
		}
		if length += utf8.RuneCountInString(announcement.Text); i == most || i > 0 && length > room {
			return announcements[:i]
		}
	}
	return announcements
}

// withFewBaselines keeps the best baselines, so that many cannot crowd out the students.
func withFewBaselines(rows []view.Row) []view.Row {
	const most = 4
	baselines := 0
	return slices.DeleteFunc(slices.Clone(rows), func(row view.Row) bool {
		if row.Rank == 0 {
			baselines++
		}
		return row.Rank == 0 && baselines > most
	})
}

func leaderOf(board view.Leaderboard) string {
	if i := slices.IndexFunc(board.Rows, func(row view.Row) bool { return row.Rank == 1 }); i >= 0 {
		return board.Rows[i].Pseudonym
	}
	return ""
}

func medal(place int) string {
	if place < 1 || place > 3 {
		return ""
	}
	return [...]string{"gold", "silver", "bronze"}[place-1]
}

func rungClass(row view.Row) string {
	if row.Rank == 0 {
		return "baseline"
	}
	return medal(row.Rank)
}

// recordPlot draws the best score over time or, once only time improves on it, the best time.
// There must be a record.
func recordPlot(ctx context.Context, order contest.Ordering, records []*contest.Entry) plot {
	p := plot{Title: t(ctx, "Best score"), Y: axis{Label: func(v float64) string { return scoreText(ctx, v) }}, Series: []series{{Steps: true}}}
	best := records[len(records)-1]
	from := func(alike func(*contest.Entry) bool) []*contest.Entry {
		return records[slices.IndexFunc(records, alike):]
	}
	value := func(e *contest.Entry) float64 { return e.Score }
	if tied := from(func(e *contest.Entry) bool { return order.CompareScores(e.Standing, best.Standing) == 0 }); len(tied) >= 3 || order.Scores == "" {
		records, value = tied, func(e *contest.Entry) float64 { return float64(e.Time) }
		p.Title, p.Y.Label = t(ctx, "Best time"), func(v float64) string { return timeText(ctx, time.Duration(v)) }
	} else if order.AcceptedFirst { // sums over different numbers of instances do not compare
		records = from(func(e *contest.Entry) bool { return e.Accepted == best.Accepted })
	}
	var points []point
	for _, record := range records {
		points = append(points, point{float64(record.Uploaded.UnixMilli()), value(record)})
	}
	// The line goes on a little, so that the last record is a step like the others.
	first, last := points[0], points[len(points)-1]
	p.Series[0].Points = append(points, point{last.X + max((last.X-first.X)/5, 1), last.Y})
	p = p.fitted()
	p.Y.from -= (p.Y.to - p.Y.from) / 5
	return p
}

func instant(x float64) time.Time { return time.UnixMilli(int64(x)) }

// plotBox is a view box of just the drawing area.
func plotBox() string {
	return fmt.Sprint(plotLeft, plotTop, plotRight-plotLeft, plotBottom-plotTop)
}

// closing turns the path of a series into the area beneath it.
func (p plot) closing(first point) string {
	return "V" + coordinate(plotBottom) + "H" + coordinate(p.x(first.X)) + "Z"
}

func milliseconds(d time.Duration) string { return fmt.Sprint(contest.Milliseconds(d)) }

func shares(values []float64) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = strconv.FormatFloat(value, 'f', 4, 64)
	}
	return strings.Join(texts, " ")
}

func entrySummary(ctx context.Context, entry *contest.Entry) string {
	if entry.Failed() {
		return verdictName(ctx, entry.Final.Verdict)
	}
	return resultSummary(ctx, contest.Result{Verdict: contest.Scored, Standing: entry.Standing})
}
