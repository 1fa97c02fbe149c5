package bench

import (
	"fmt"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

// loadPages asks for the contest page 50 times a second until it is stopped.
func (s server) loadPages() (stop func()) {
	done, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for ticker := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticker:
				s.Get("/sat/")
			}
		}
	}()
	return func() {
		close(done)
		<-ended
	}
}

func BenchmarkJobBesideViewers(b *testing.B) {
	newServer := func() server {
		folder := withLoad(b, rig.NewFolder(b, rig.Shell("sat", "workFolder: work")))
		seed(b, folder, course{submissions: 1000})
		return serve(b, folder)
	}
	alone, crowded := newServer(), newServer()
	crowded.keepOffTheJobsCPUs()
	crowded.viewers(5000, "")
	job := fmt.Sprint("./load work ", int(200*1000/alone.Judge("sat", "./load work 200").TimeMS)) // about a second
	took := func(s server) time.Duration { return time.Duration(s.Judge("sat", job).TimeMS * 1e6) }
	times := medians(9, func() time.Duration {
		defer crowded.loadPages()()
		return took(crowded)
	}, idle, idle, idle, func() time.Duration { return took(alone) })
	against("A CPU-bound job beside 5,000 viewers and 50 page loads a second (floor: alone)", times[0], times[4], 1.03)
}

// BenchmarkRanking uploads two programs that differ by 5%, and counts the pairs of their entries that are in the right order.
func BenchmarkRanking(b *testing.B) {
	const uploads = 40
	for _, timing := range []struct{ name, setting string }{{"one sample", "timing: {repeats: 1}"}, {"the defaults", "timing: {}"}} {
		b.Run(timing.name, func(b *testing.B) {
			s := serve(b, withLoad(b, rig.NewFolder(b, rig.Shell("sat", "workFolder: work", timing.setting))))
			s.keepOffTheJobsCPUs()
			trial := s.Judge("sat", "./load work 200")
			s.Act(s.StaffPath(trial) + "/delete")
			steps := 20 * max(int(10*200/trial.TimeMS), 1) // about 200 ms
			s.viewers(2000, "")
			var fast, slow []rig.Submission
			for range uploads {
				slow = append(slow, s.Judge("sat", fmt.Sprint("./load work ", steps/20*21)))
				fast = append(fast, s.Judge("sat", fmt.Sprint("./load work ", steps)))
			}
			rank := map[string]int{}
			for _, entry := range s.Leaderboard("sat").Entries {
				rank[entry.Pseudonym] = entry.Rank
			}
			right := 0
			for _, f := range fast {
				for _, s := range slow {
					if rank[f.Pseudonym] < rank[s.Pseudonym] {
						right++
					}
				}
			}
			share := 100 * float64(right) / (uploads * uploads)
			r := row{work: "Pairs 5% apart that rank rightly beside 2,000 viewers, with " + timing.name, figure: fmt.Sprintf("%.1f%%", share)}
			if timing.name == "the defaults" {
				r.target, r.verdict = "≥ 95%", met(share >= 95)
			}
			rows = append(rows, r)
		})
	}
}
