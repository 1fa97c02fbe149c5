package dispatch

import (
	"flavium/app/contest"
	"flavium/app/view"
)

// recentJobs is how many jobs the share of disturbed runs covers.
const recentJobs = 100

// mostPostponements is how often a round of a final is run again for want of a clean run.
const mostPostponements = 2

func (d *Dispatcher) recordDisturbance(job contest.Disturbance) {
	if job.TimedRuns > 0 {
		d.locked(func() { d.recent = append(d.recent[max(len(d.recent)-recentJobs+1, 0):], job) })
	}
}

// Disturbance sums up the latest jobs since the server started, on all machines.
func (d *Dispatcher) Disturbance() (sum view.Disturbance) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, job := range d.recent {
		sum.Runs, sum.DisturbedRuns = sum.Runs+job.TimedRuns, sum.DisturbedRuns+job.DisturbedRuns
		if sum.Jobs++; job.Disturbed {
			sum.DisturbedJobs++
		}
	}
	return sum
}
