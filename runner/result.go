//go:build linux

package runner

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"flavium/app/contest"
)

// total is the sum of the outcomes that count.
type total struct {
	contest.Standing
	counted   int
	missed    int // groups
	cpu       time.Duration
	memory    contest.Bytes
	metrics   contest.Metrics
	disturbed bool
}

func (e *evaluation) add(outcomes []outcome) total {
	var sum total
	for _, o := range outcomes {
		if !o.Counts {
			continue
		}
		sum.counted++
		sum.cpu += o.cpu
		sum.memory = max(sum.memory, o.memory)
		if o.Verdict != contest.Accepted {
			sum.Time += e.kit.Limits.RunTime
			continue
		}
		sum.Accepted++
		sum.disturbed = sum.disturbed || o.disturbed()
		sum.Score += o.Score
		sum.Time += o.Time
		if sum.metrics == nil && len(o.metrics) > 0 {
			sum.metrics = contest.Metrics{}
		}
		for key, value := range o.metrics {
			sum.metrics[key] += value
		}
	}
	maps.DeleteFunc(sum.metrics, func(_ string, value float64) bool { return !finite(value) })
	for key, value := range sum.metrics {
		sum.metrics[key] = contest.RoundScore(value)
	}
	if len(e.job.Instances()) == 0 {
		sum.Accepted = 0
	}
	if len(e.kit.Groups) > 0 {
		sum.Score, sum.missed = e.kit.Points(e.job.Instances(), e.instanceResults(outcomes))
	}
	sum.Score, sum.Time = contest.RoundScore(sum.Score), contest.RoundTime(sum.Time)
	return sum
}

// instanceResults is empty in a contest without instances.
func (e *evaluation) instanceResults(outcomes []outcome) (results []contest.InstanceResult) {
	for _, o := range outcomes[:len(e.job.Instances())] {
		results = append(results, o.rounded())
	}
	return results
}

func finite(value float64) bool { return !math.IsInf(value, 0) && !math.IsNaN(value) }

// conclude makes the result of the first pass.
func (e *evaluation) conclude(first []outcome) contest.Result {
	sum := e.add(first)
	result := contest.Result{Standing: sum.Standing, CPU: sum.cpu, Memory: sum.memory, Metrics: sum.metrics}
	if len(e.job.Instances()) == 0 {
		result.Verdict, result.Message = soleVerdict(first[0])
		result.Time = contest.RoundTime(first[0].Time)
	} else {
		result.Verdict, result.Message = e.verdict(first, sum)
		result.Instances = e.instanceResults(first)
	}
	if result.Verdict != contest.Scored {
		result.Score = 0
	}
	result.Spread = contest.Spread{Runs: 1, Fastest: result.Time, Slowest: result.Time}
	return result
}

// soleVerdict is the verdict in a contest without instances.
func soleVerdict(o outcome) (contest.Verdict, contest.Text) {
	switch o.Verdict {
	case contest.Accepted:
		return contest.Scored, contest.Text{}
	case contest.Rejected:
		return contest.NoScore, o.Message
	default:
		return o.Verdict, o.Message
	}
}

// verdict is the verdict in a contest with instances. Its message says no more
// about hidden instances than the student may know.
func (e *evaluation) verdict(outcomes []outcome, sum total) (contest.Verdict, contest.Text) {
	limits, scale := e.kit.Limits, e.kit.Scale()
	verdict := contest.Scored
	if sum.Accepted == 0 {
		verdict = contest.NoScore
	}
	counted := outcomes[len(outcomes)-sum.counted:]
	one := counted[0]
	allAlike := !slices.ContainsFunc(counted, func(o outcome) bool { return o.Verdict != one.Verdict || o.Failure != one.Failure })
	switch {
	case !finite(sum.Score):
		return contest.NoScore, contest.Say("The scores of the instances add up to more than a number can hold. Please tell the staff.")
	case sum.Accepted == sum.counted:
		return verdict, contest.Text{}
	case e.clock.ranOut:
		return verdict, outOfJobTime(limits)
	case e.kit.Ranking.Require == contest.AllAccepted:
		failed := slices.IndexFunc(outcomes, func(o outcome) bool { return o.Verdict != contest.Accepted })
		return verdict, contest.Say("Instance %s was not accepted. All must be, so the job stopped there.", strconv.Itoa(failed+1))
	case allAlike && one.Verdict != contest.Rejected:
		return verdict, one.ForStudent().Message
	case verdict == contest.NoScore:
		return verdict, contest.Say("No instance that counts was accepted. Look at their verdicts, and try your program on inputs of your own.")
	case sum.missed > 0:
		return verdict, contest.Say("Groups without points: %s of %s. A group ends at its first instance that is not accepted.",
			strconv.Itoa(sum.missed), strconv.Itoa(len(e.kit.Groups)))
	default:
		return verdict, contest.Say("Instances not accepted: %s of %s. Each of them scores nothing and is charged %s.",
			strconv.Itoa(sum.counted-sum.Accepted), strconv.Itoa(sum.counted), FormatLimit(scale.Charge()))
	}
}
