package contest

import (
	"cmp"
	"math"
	"strconv"
	"time"
)

// Standing is the part of a result that decides its rank. Its figures are
// rounded with [RoundScore] and [RoundTime], so that entries are compared at
// the precision shown and the leaderboard never contradicts itself.
type Standing struct {
	Score    float64
	Accepted int           // instances that count and were accepted
	Time     time.Duration // wall time; an instance that is not accepted is charged the limit
}

// Order says which end of the scores wins.
type Order string

// The orders.
const (
	Highest Order = "highest"
	Lowest  Order = "lowest"
)

// Ordering says how standings compare.
type Ordering struct {
	// AcceptedFirst puts the number of accepted instances before the score. It is
	// set wherever failing an instance, which then adds nothing, could better the score.
	AcceptedFirst bool
	Scores        Order // empty if the score says no more than the time
	Time          bool  // the shorter time goes first, after all the above
}

// Compare is negative if a ranks before b, and zero if they tie.
func (o Ordering) Compare(a, b Standing) int {
	if byScore := o.CompareScores(a, b); byScore != 0 || !o.Time {
		return byScore
	}
	return cmp.Compare(a.Time, b.Time)
}

// CompareScores is Compare without regard to time.
func (o Ordering) CompareScores(a, b Standing) int {
	switch {
	case o.AcceptedFirst && a.Accepted != b.Accepted:
		return cmp.Compare(b.Accepted, a.Accepted)
	case o.Scores == "":
		return 0
	case o.Scores == Lowest:
		return cmp.Compare(a.Score, b.Score)
	default:
		return cmp.Compare(b.Score, a.Score)
	}
}

// Totals returns how plain totals compare, without regard to time.
func (o Order) Totals() Ordering { return Ordering{AcceptedFirst: o == Lowest, Scores: o} }

// Worse reports whether one plain total has solved fewer instances than another, or has a worse score.
func (o Order) Worse(a, b Standing) bool {
	return a.Accepted < b.Accepted || o.Totals().Compare(a, b) > 0
}

// Range holds the scores from Min to Max.
type Range struct{ Min, Max float64 }

// Has reports whether a rounded score lies in the range.
func (r Range) Has(score float64) bool {
	return RoundScore(r.Min) <= score && score <= RoundScore(r.Max)
}

// String gives the range as the configuration has it.
func (r Range) String() string {
	if r.Min == r.Max {
		return FormatScore(r.Min)
	}
	return "{min: " + FormatScore(r.Min) + ", max: " + FormatScore(r.Max) + "}"
}

// RoundScore keeps six decimals, or six significant digits of a smaller number.
func RoundScore(score float64) float64 {
	text := strconv.FormatFloat(score, 'f', 6, 64)
	if math.Abs(score) < 0.1 {
		text = strconv.FormatFloat(score, 'g', 6, 64)
	}
	rounded, _ := strconv.ParseFloat(text, 64) // cannot fail on FormatFloat's output
	if rounded == 0 {
		return 0 // not -0
	}
	return rounded
}

// FormatScore shows every digit of a rounded score.
func FormatScore(score float64) string {
	if size := math.Abs(score); size != 0 && (size < 1e-6 || size >= 1e15) {
		return strconv.FormatFloat(score, 'g', -1, 64)
	}
	return strconv.FormatFloat(score, 'f', -1, 64)
}

// RoundTime keeps tenths of a millisecond below one second, and milliseconds above.
func RoundTime(d time.Duration) time.Duration {
	if d < time.Second {
		return d.Round(100 * time.Microsecond)
	}
	return d.Round(time.Millisecond)
}

// FormatTime shows a measured time as [RoundTime] leaves it.
func FormatTime(d time.Duration) string {
	if d = RoundTime(d); d < time.Second {
		return strconv.FormatFloat(Milliseconds(d), 'f', 1, 64) + " ms"
	}
	return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) + " s"
}

// Milliseconds gives a measured time as [RoundTime] leaves it, for JSON and CSV.
func Milliseconds(d time.Duration) float64 {
	return float64(RoundTime(d).Microseconds()) / 1000
}
