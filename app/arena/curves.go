package arena

import (
	"sync"

	"flavium/app/contest"
)

// curves remembers the curves of results, so that a new leader costs each open page no more than its drawing.
type curves struct {
	mu    sync.Mutex
	known map[contest.Breakdown][]contest.Solved
}

func (c *curves) of(instances contest.Breakdown) []contest.Solved {
	const most = 4096
	c.mu.Lock()
	defer c.mu.Unlock()
	curve, known := c.known[instances]
	if !known {
		if c.known == nil || len(c.known) >= most {
			c.known = map[contest.Breakdown][]contest.Solved{}
		}
		curve = instances.Curve()
		c.known[instances] = curve
	}
	return curve
}
