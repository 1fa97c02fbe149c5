package contest

import (
	"slices"
	"testing"
	"time"
)

func TestACurveHasFewPointsAndKeepsItsShape(t *testing.T) {
	took := func(times ...time.Duration) Breakdown {
		instances := []InstanceResult{{Counts: true, Verdict: Rejected, Time: time.Hour}}
		for _, time := range times {
			instances = append(instances, InstanceResult{Counts: true, Verdict: Accepted, Time: time})
		}
		return NewBreakdown(instances)
	}
	if got := took(3*time.Second, time.Second).Curve(); !slices.Equal(got, []Solved{{}, {1, time.Second}, {2, 4 * time.Second}}) {
		t.Errorf("two instances: %v", got)
	}
	if got := took().Curve(); got != nil {
		t.Errorf("one instance: %v", got)
	}
	got := took(append(slices.Repeat([]time.Duration{time.Millisecond}, 20_000), time.Minute, time.Minute)...).Curve()
	if len(got) > 2*curveSteps+2 || !slices.Equal(got[len(got)-2:], []Solved{{20_001, 80 * time.Second}, {20_002, 140 * time.Second}}) {
		t.Errorf("many quick instances and two slow ones: %v", got)
	}
}
