package bench

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

// BenchmarkNewBest times a change that moves every relative score, up to the page that shows it.
func BenchmarkNewBest(b *testing.B) {
	const instances = 100
	folder := rig.NewFolder(b, rig.Instances("sat", "checkScript: checker/check.sh", "ranking: {relative: true}")).
		Write("checker/check.sh", "#!/bin/sh\ncat >\"$3/score.txt\"; exit 42\n")
	for i := range instances {
		folder.Write(fmt.Sprintf("instances/%d.in", i), "")
	}
	seed(b, folder, course{submissions: 10_000, scoredInstances: instances})
	s := serve(b, folder)
	best := s.Judge("sat", "echo 1e7")
	path, page := s.StaffPath(best), s.Stream("/sat/events")
	page.Until(best.Pseudonym)
	took := medians(9, func() time.Duration {
		s.Staff(http.MethodPost, path+"/hide", `{"reason":"measuring"}`).Is(http.StatusOK)
		time.Sleep(500 * time.Millisecond) // the page's tick would otherwise hold the next change back
		return timed(func() {
			s.Act(path + "/restore")
			page.Until(best.Pseudonym)
		})()
	})[0]
	within("A new best among 10,000 relative scores of 100 instances, to the page", show(took), "≤ 100 ms", took <= 100*time.Millisecond)
}
