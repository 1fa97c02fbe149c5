package remote_test

import (
	"fmt"
	"testing"
	"time"

	"flavium/app/e2e/rig"
	"flavium/queue/remote"
)

// BenchmarkWorkersDrain times the same queue of sleeping jobs on one worker process and on eight.
func BenchmarkWorkersDrain(b *testing.B) {
	const jobs = 32
	var one, eight time.Duration
	for b.Loop() {
		one += drain(b, 1, jobs)
		eight += drain(b, 8, jobs)
	}
	b.ReportMetric(one.Seconds()/float64(b.N), "s/one-worker")
	b.ReportMetric(eight.Seconds()/float64(b.N), "s/eight-workers")
	b.ReportMetric(one.Seconds()/eight.Seconds(), "times-as-fast")
}

func drain(b *testing.B, workers, jobs int) time.Duration {
	broker := startBroker(b)
	a := broker.serve(remote.DefaultDeadline, rig.Shell("c"))
	for i := range workers {
		startWorker(b, broker.URL, fmt.Sprint("worker", i))
	}
	rig.Eventually(b, "all have joined", func() bool { return counted(a.Client) == workers })
	a.Act("/queue/pause")
	var all []rig.Submission
	for range jobs {
		all = append(all, a.Submit("c", "sleep 1; echo score 1"))
	}
	start := time.Now()
	a.Act("/queue/resume")
	// A student's stream for each job would take its share of the processors that all these machines share.
	rig.Eventually(b, "the queue is empty", func() bool { return done(b, a) == jobs })
	took := time.Since(start)
	for _, s := range all {
		rig.Equal(b, "the verdict", a.Read(s).Verdict, "scored")
	}
	return took
}

func done(b *testing.B, a *rig.Arena) int {
	summary, err := a.Server.Arena.Console().Summary("c")
	rig.Must(b, err)
	return summary.Ranked
}
