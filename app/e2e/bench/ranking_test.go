package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

// BenchmarkNewBest times a result that moves every relative score, from the end of its last run to the page that shows it.
func BenchmarkNewBest(b *testing.B) {
	const instances = 100
	folder := rig.NewFolder(b, rig.Instances("sat", "checkScript: checker/check.sh", "ranking: {relative: true}")).
		Write("checker/check.sh", "#!/bin/sh\ncat >\"$3/score.txt\"; exit 42\n")
	for i := range instances {
		folder.Write(fmt.Sprintf("instances/%d.in", i), fmt.Sprintln(i))
	}
	seed(b, folder, course{submissions: 10_000, scoredInstances: instances})
	s := serve(b, folder)
	page, round := s.Stream("/sat/events"), 0
	took := medians(9, func() time.Duration {
		round++
		gate := fmt.Sprint(round)
		best := s.Submit("sat", fmt.Sprintf("read n; if [ $n = %d ]; then %sfi; echo %de7", instances-1, rig.Gate(gate), round))
		s.AwaitThat(best, func(s rig.Submission) bool { return len(s.Instances) == instances-1 })
		time.Sleep(500 * time.Millisecond) // the page's tick would otherwise hold the change back
		return timed(func() {
			folder.OpenGate(gate)
			page.Until(`id="row-` + strings.ReplaceAll(strings.ToLower(best.Pseudonym), " ", "-"))
		})()
	})[0]
	within("A new best among 10,000 relative scores of 100 instances, to the page", show(took), "≤ 100 ms", took <= 100*time.Millisecond)
}
