package demo

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/source"
	"flavium/examples"
)

const (
	// crowdWaiting is the most that the crowd lets wait, so that a visitor's upload is soon served.
	crowdWaiting = 3
	// eagerUploads is how many uploads it makes at full speed. After that it spares the machine.
	eagerUploads = 240
	eagerPause   = 300 * time.Millisecond
	calmPause    = 15 * time.Second
	// yieldingPause leaves room for the finale, whose final would wait behind an eager crowd.
	yieldingPause = 5 * time.Second
)

// Crowd uploads the examples' solutions through the real pipeline until the
// context ends. Like a class, it starts with poor ones and gets better.
// It also plays the finale, until that is ready for its reveal.
func Crowd(ctx context.Context, a *arena.Arena, chosen []examples.Example) {
	var finale sync.WaitGroup
	defer finale.Wait()
	var yielding atomic.Bool
	if example, ok := finaleOf(chosen); ok {
		yielding.Store(true)
		finale.Go(func() {
			defer yielding.Store(false)
			if err := playFinale(ctx, a, example); err == nil {
				slog.Info("the finale is ready for its reveal", "page", "/admin/contests/"+FinaleID+"/finale")
			} else if ctx.Err() == nil {
				slog.Warn("the finale is left as it is", "reason", err)
			}
		})
	}
	for uploads := 0; ; {
		pause := eagerPause
		if uploads >= eagerUploads {
			pause = calmPause
		} else if uploads > 0 && yielding.Load() {
			pause = yieldingPause
		}
		if rest(ctx, pause) != nil {
			return
		}
		waiting := 0
		for _, c := range a.Contests() {
			waiting += a.Queue(c).Waiting
		}
		if waiting >= crowdWaiting {
			continue
		}
		example := chosen[uploads%len(chosen)]
		_, err := a.Submit(example.ID, arena.Upload{Files: []source.File{{Content: pick(example.Solutions(), uploads/len(chosen)).Source}}})
		if _, refused := errors.AsType[*contest.Refusal](err); err != nil && !refused { // staff may have closed the contest
			slog.Error("the crowd could not upload", "error", err)
		}
		uploads++
	}
}

// pick draws from solutions, poor to good, of which each second round opens up a better one.
// The first rounds leave out the poorest, which may not score, so that the leaderboard moves at once.
func pick(solutions []examples.Solution, round int) examples.Solution {
	best := min(2+round/2, len(solutions)-1)
	if round < 3 || rand.IntN(2) == 0 {
		return solutions[best]
	}
	return solutions[rand.IntN(best+1)]
}
