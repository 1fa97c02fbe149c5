package contest

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Scale turns results into standings, by a contest's rule and by the results that
// an audience knows. A result's own [Standing] is its plain total: the sum of its
// scores, and of its times with the limit for each failed instance.
type Scale struct {
	Ranking
	Order   Order
	RunTime time.Duration

	// Signed is set once an instance is known to have scored below zero.
	Signed bool
	// Best holds the best value of each instance for a relative rule. It is kept by the number
	// of instances, so that results from before one was added are compared among themselves.
	Best map[int][]float64
}

// Scale returns the contest's scale before any result is known.
func (k *Kit) Scale() Scale {
	return Scale{Ranking: k.Ranking, Order: k.Order, RunTime: k.Limits.RunTime}
}

// LessIsBetter reports whether an instance's value is the better the lower it is.
func (s *Scale) LessIsBetter() bool { return s.By == ByTime || s.Order == Lowest }

// noBest is worse than any value, and unlike an infinity it can be sent as JSON.
func (s *Scale) noBest() float64 {
	if s.LessIsBetter() {
		return math.MaxFloat64
	}
	return -math.MaxFloat64
}

// Plain reports whether every result's standing is its plain total.
func (s *Scale) Plain() bool {
	return s.By != ByTime && !s.Relative && s.Combine != Mean && s.Combine != Geomean && s.Penalty <= 1
}

// Ordering returns how standings on this scale compare.
func (s *Scale) Ordering() Ordering {
	o := Ordering{Scores: Highest, Time: s.Ties != TiesByUpload && s.Ties != TiesShared}
	switch {
	case s.Relative:
		o.AcceptedFirst = s.Combine == Geomean
	case s.By == ByTime && s.Combine != Geomean:
		o = Ordering{Time: true}
	case s.By == ByTime:
		o.Scores = Lowest
	default:
		o.Scores, o.AcceptedFirst = s.Order, s.Order == Lowest || s.Signed || s.Combine == Geomean
	}
	return o
}

// TimeRanks reports whether a result's time can bear on its rank.
func (s *Scale) TimeRanks() bool { return s.By == ByTime || s.Ordering().Time }

// BearsOn reports whether a result may have made the scale what it is.
func (s *Scale) BearsOn(instances Breakdown) bool { return s.Relative || instances.has(anyNegative) }

// Learn takes a result into account, and reports whether that has changed the scale. Copies of it stay as they are.
func (s *Scale) Learn(total Standing, instances Breakdown) (changed bool) {
	if !s.Relative {
		changed, s.Signed = !s.Signed && instances.has(anyNegative), s.Signed || instances.has(anyNegative)
		return changed
	}
	n := max(instances.Len(), 1)
	best, less, i := s.Best[n], s.LessIsBetter(), 0
	if best == nil {
		best = slices.Repeat([]float64{s.noBest()}, n)
	}
	for figures := range instances.orOne(total).All() {
		if value := s.value(figures); figures.Accepted && value != best[i] && value < best[i] == less {
			if !changed {
				best, changed = slices.Clone(best), true
			}
			best[i] = value
		}
		i++
	}
	if changed {
		known := map[int][]float64{}
		maps.Copy(known, s.Best)
		known[n], s.Best = best, known
	}
	return changed
}

// orOne takes a result without instances for one of a single instance.
func (b Breakdown) orOne(total Standing) Breakdown {
	if b != "" {
		return b
	}
	return NewBreakdown([]InstanceResult{{Counts: true, Verdict: Accepted, Score: total.Score, Time: total.Time}})
}

// value is an instance's score, or the seconds that it is charged.
func (s *Scale) value(figures Figures) float64 {
	switch {
	case s.By != ByTime:
		return figures.Score
	case figures.Accepted:
		return max(figures.Time, breakdownTick).Seconds()
	default:
		return s.Charge().Seconds()
	}
}

// Charge is the time that a failed instance costs.
func (s *Scale) Charge() time.Duration { return time.Duration(max(s.Penalty, 1) * float64(s.RunTime)) }

// Standing returns what the rule makes of a scored result. The scale need not have learnt it.
func (s *Scale) Standing(total Standing, instances Breakdown) Standing {
	if s.Plain() {
		return total
	}
	n, standing := max(instances.Len(), 1), total
	if instances != "" {
		standing.Time = RoundTime(total.Time + time.Duration(n-total.Accepted)*(s.Charge()-s.RunTime))
	}
	var sum float64
	switch {
	case s.Relative || s.Combine == Geomean:
		sum, n = s.addUp(total, instances, s.Best[n])
	case s.By == ByTime:
		sum = standing.Time.Seconds()
	case s.Order == Lowest && instances != "": // where a failed instance must not lower a mean
		sum, n = total.Score, total.Accepted
	default:
		sum = total.Score
	}
	switch s.Combine {
	case Mean:
		sum /= float64(max(n, 1))
	case Geomean:
		sum = math.Exp(sum / float64(max(n, 1)))
	}
	standing.Score = RoundScore(sum)
	return standing
}

// addUp sums the instances' values or, for a geometric mean, their logarithms. That
// mean leaves out a failed instance that has no value, and is 0 if any value is 0 or less.
func (s *Scale) addUp(total Standing, instances Breakdown, best []float64) (sum float64, terms int) {
	i := -1
	for figures := range instances.orOne(total).All() {
		i++
		value := s.value(figures)
		switch {
		case !s.Relative:
		case !figures.Accepted:
			value = 0
		case best == nil || value < best[i] == s.LessIsBetter():
			value = 100
		default:
			value = 100 * closeness(value, best[i])
		}
		switch {
		case s.Combine != Geomean:
			sum, terms = sum+value, terms+1
		case figures.Accepted || s.By == ByTime && !s.Relative:
			sum, terms = sum+math.Log(max(value, 0)), terms+1
		}
	}
	return sum, terms
}

// closeness is 1 for equal values, 0 for values of different signs, and otherwise the smaller in size over the larger.
func closeness(a, b float64) float64 {
	switch {
	case a == b:
		return 1
	case a < 0 != (b < 0):
		return 0
	default:
		return min(math.Abs(a), math.Abs(b)) / max(math.Abs(a), math.Abs(b))
	}
}

// Entry returns a scored entry with its figures on this scale.
func (s *Scale) Entry(plain *Entry) *Entry {
	if s.Plain() {
		return plain
	}
	entry := *plain
	entry.Standing = s.Standing(plain.Standing, plain.Instances)
	entry.Spread.Fastest += entry.Time - plain.Time
	entry.Spread.Slowest += entry.Time - plain.Time
	return &entry
}
