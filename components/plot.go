package components

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"flavium/app/view"
)

// The drawing area of a chart, inside a view box of 480 by 230.
const plotLeft, plotRight, plotTop, plotBottom = 62.0, 470.0, 10.0, 204.0

type point struct{ X, Y float64 }

type series struct {
	Name   string
	Class  string
	Points []point
	Steps  bool // a value holds until the next point
}

type plot struct {
	Title  string
	X, Y   axis
	Series []series
}

// axis maps values to a stretch of the drawing.
type axis struct {
	Label    func(float64) string
	Whole    bool // has ticks on whole numbers only
	from, to float64
}

func (a axis) at(value, start, end float64) float64 {
	if a.to == a.from {
		return (start + end) / 2
	}
	return start + (value-a.from)/(a.to-a.from)*(end-start)
}

// ticks returns the ends of the axis and its middle.
func (a axis) ticks() []float64 {
	middle := (a.from + a.to) / 2
	if a.Whole {
		middle = math.Floor(middle)
	}
	switch {
	case a.to == a.from:
		return []float64{a.from}
	case middle == a.from:
		return []float64{a.from, a.to}
	default:
		return []float64{a.from, middle, a.to}
	}
}

// fitted returns the plot with axes that span its points.
func (p plot) fitted() plot {
	first := true
	for _, s := range p.Series {
		for _, pt := range s.Points {
			if first {
				p.X.from, p.X.to, p.Y.from, p.Y.to, first = pt.X, pt.X, pt.Y, pt.Y, false
			}
			p.X.from, p.X.to = min(p.X.from, pt.X), max(p.X.to, pt.X)
			p.Y.from, p.Y.to = min(p.Y.from, pt.Y), max(p.Y.to, pt.Y)
		}
	}
	return p
}

func (p plot) x(value float64) float64 { return p.X.at(value, plotLeft, plotRight) }
func (p plot) y(value float64) float64 { return p.Y.at(value, plotBottom, plotTop) }

func (p plot) path(s series) string {
	var d strings.Builder
	for i, pt := range s.Points {
		format := "L%.1f %.1f"
		if i == 0 {
			format = "M%.1f %.1f"
		} else if s.Steps {
			format = "H%.1fV%.1f"
		}
		fmt.Fprintf(&d, format, p.x(pt.X), p.y(pt.Y))
	}
	return d.String()
}

func coordinate(value float64) string { return strconv.FormatFloat(value, 'f', 1, 64) }

// anchor keeps the labels at the ends of the x axis inside the drawing.
func anchor(i, n int) string {
	switch {
	case n > 1 && i == 0:
		return "start"
	case n > 1 && i == n-1:
		return "end"
	default:
		return "middle"
	}
}

func whole(value float64) string { return strconv.FormatFloat(value, 'f', 0, 64) }

// short gives a number in at most about seven characters.
func short(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 1e7 {
		return whole(value)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

func solvedPlot(ctx context.Context, curves []view.Curve) plot {
	p := plot{
		Title: t(ctx, "Instances solved against time spent"),
		X:     axis{Label: func(v float64) string { return timeText(ctx, time.Duration(v)) }},
		Y:     axis{Label: whole, Whole: true},
	}
	for i, curve := range curves {
		s := series{Name: curve.Name, Class: string(curve.Kind)}
		switch {
		case curve.Kind == view.OwnCurve:
			s.Name = t(ctx, "you")
		case curve.Kind == view.LeaderCurve:
			s.Name = t(ctx, "%s, the leader", curve.Name)
		case i%2 == 0:
			s.Class += " other"
		}
		for _, solved := range curve.Points {
			s.Points = append(s.Points, point{float64(solved.Time), float64(solved.Instances)})
		}
		p.Series = append(p.Series, s)
	}
	return p
}

// bar is one column of a bar chart.
type bar struct {
	Label string
	Value float64
}

// barPlot lays bars out: bar i spans i to i+1 on the x axis, and its label names its start. End names the end of the last.
func barPlot(title string, bars []bar, end string, y axis) plot {
	p := plot{Title: title, Y: y, X: axis{Whole: true, to: float64(len(bars))}}
	p.X.Label = func(v float64) string {
		if int(v) == len(bars) {
			return end
		}
		return bars[int(v)].Label
	}
	for _, b := range bars {
		p.Y.to = max(p.Y.to, b.Value)
	}
	if p.Y.to == 0 {
		p.Y.to = 1
	}
	return p
}
