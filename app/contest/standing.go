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
	// HighestSigned is Highest where an instance can score below zero. It is never configured: see [Order.Given].
	HighestSigned Order = "highest, signed"
)

// Given returns the order that applies, given whether any instance is known to have scored below zero.
func (o Order) Given(negative bool) Order {
	if o == Highest && negative {
		return HighestSigned
	}
	return o
}

// AcceptedFirst reports whether the number of accepted instances goes before the
// score. It does wherever failing an instance, which then adds nothing, could better the sum.
func (o Order) AcceptedFirst() bool { return o != Highest }

// Compare is negative if a ranks before b, and zero if they tie.
func (o Order) Compare(a, b Standing) int {
	return cmp.Or(o.CompareScores(a, b), cmp.Compare(a.Time, b.Time))
}

// CompareScores is Compare without regard to time.
func (o Order) CompareScores(a, b Standing) int {
	switch {
	case a.Accepted != b.Accepted && o.AcceptedFirst():
		return cmp.Compare(b.Accepted, a.Accepted)
	case o == Lowest:
		return cmp.Compare(a.Score, b.Score)
	default:
		return cmp.Compare(b.Score, a.Score)
	}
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
