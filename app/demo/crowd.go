package demo

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/examples"
)

const (
	// crowdWaiting is the most that the crowd lets wait, so that a visitor's upload is soon served.
	crowdWaiting = 3
	// eagerUploads is how many uploads it makes at full speed. After that it spares the machine.
	eagerUploads = 240
	eagerPause   = 300 * time.Millisecond
	calmPause    = 15 * time.Second
)

// Crowd uploads the examples' solutions through the real pipeline until the
// context ends. Like a class, it starts with poor ones and gets better.
func Crowd(ctx context.Context, a *arena.Arena, chosen []examples.Example) {
	for uploads := 0; ; {
		pause := eagerPause
		if uploads >= eagerUploads {
			pause = calmPause
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		waiting := 0
		for _, c := range a.Contests() {
			waiting += a.Queue(c).Waiting
		}
		if waiting >= crowdWaiting {
			continue
		}
		example := chosen[uploads%len(chosen)]
		_, err := a.Submit(example.ID, arena.Upload{Content: pick(example.Solutions(), uploads/len(chosen)).Source})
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
