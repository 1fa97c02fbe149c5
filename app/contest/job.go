package contest

import (
	"slices"
	"time"
)

// State is where a job is in its life.
type State string

// The states.
const (
	Waiting   State = "waiting"
	Running   State = "running"
	Finished  State = "finished"
	Cancelled State = "cancelled"
)

// Job is one attempt at evaluating an upload, as a worker gets it.
type Job struct {
	ID       int64
	Attempt  int // rises with each claim; only the newest attempt can store a result
	Kit      *Kit
	Language string
	Upload   []byte
	// SetupOnly readies the machine for the language and the checker, and runs no upload.
	// The result is empty, or a system error that says what the machine lacks.
	SetupOnly bool
	// Final runs the kit's final instances, none of which is a sample.
	Final bool
	// Timing and Bar decide how often the job is measured: see Contends and Runs.
	Timing Timing
	// Bar is the last of the public top, or nil while the top has room.
	Bar *Bar
}

// Bar is a standing to come close to, with the scale that it is on.
type Bar struct {
	Standing
	Scale Scale
}

// Instances returns the instances that the job runs, in order.
func (j Job) Instances() []Instance {
	if j.Final {
		return j.Kit.FinalInstances
	}
	return j.Kit.Instances
}

// Contends reports whether a job is measured again: if its time can bear on its rank, and it would reach
// the top by running a tenth faster than it first did. Slower is the share by which the processor was slow for that.
func (j Job) Contends(first Standing, instances []InstanceResult, slower float64) bool {
	scale := j.Kit.Scale()
	if j.Bar != nil {
		scale = j.Bar.Scale
	}
	switch {
	case !scale.Require.MetBy(NewBreakdown(instances)) || !scale.TimeRanks():
		return false
	case j.Bar == nil:
		return true
	}
	faster := func(d time.Duration) time.Duration { return time.Duration(float64(d) * (1 - slower) / 1.1) }
	instances = slices.Clone(instances)
	for i := range instances {
		instances[i].Time = faster(instances[i].Time)
	}
	first.Time = faster(first.Time)
	return scale.Ordering().Compare(scale.Standing(first, NewBreakdown(instances)), j.Bar.Standing) <= 0
}

// Runs says how many measurements a contender gets at most, given what one takes on
// the clock. It is an odd number, so that the median is a time that was really measured.
func (j Job) Runs(took time.Duration) int {
	budget := min(j.Timing.Budget, j.Kit.Limits.JobTime)
	runs := min(j.Timing.Repeats, int(budget/max(took, 1)))
	return max(runs-1+runs%2, 1)
}

// Measurement is one repeat of a scored job.
type Measurement struct {
	Standing
	Scored bool
}

// MedianIsSettled reports whether the rest of the planned measurements can be left out.
// If most of them are in and lie within 2%, so does the median, whatever the rest would be.
func MedianIsSettled(done []Measurement, planned int) bool {
	if len(done) <= planned/2 || len(done)%2 == 0 {
		return false
	}
	fastest, slowest := done[0].Time, done[0].Time
	for _, m := range done {
		if !m.Scored {
			return false
		}
		fastest, slowest = min(fastest, m.Time), max(slowest, m.Time)
	}
	return slowest-fastest <= fastest/50
}

// Median returns the time that counts for a first run and its repeats. A repeat
// that fails or scores worse counts as the slowest of all, so it never helps.
func (o Order) Median(first Standing, repeats []Measurement) (time.Duration, Spread) {
	slowest := first.Time
	for _, repeat := range repeats {
		slowest = max(slowest, repeat.Time)
	}
	times := []time.Duration{first.Time}
	for _, repeat := range repeats {
		if !repeat.Scored || o.Worse(repeat.Standing, first) {
			repeat.Time = slowest
		}
		times = append(times, repeat.Time)
	}
	slices.Sort(times)
	return times[len(times)/2], Spread{Runs: len(times), Fastest: times[0], Slowest: slowest}
}
