package web

import (
	"cmp"
	"sync"
)

// cache shares what is rendered among all who would get the same.
type cache[Key, Stamp comparable, Value any] struct {
	// size bounds the cache, whose keys come from requests; 0 is usualSize. Streams keep the slots that they have.
	size int

	mu    sync.Mutex
	slots map[Key]*slot[Stamp, Value]
}

const usualSize = 256

func (c *cache[Key, Stamp, Value]) slot(key Key) *slot[Stamp, Value] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slots[key] == nil {
		if c.slots == nil || len(c.slots) >= cmp.Or(c.size, usualSize) {
			c.slots = map[Key]*slot[Stamp, Value]{}
		}
		c.slots[key] = &slot[Stamp, Value]{}
	}
	return c.slots[key]
}

// forget has the next to ask for a key start afresh.
func (c *cache[Key, Stamp, Value]) forget(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.slots, key)
}

// slot holds one value for as long as its stamp stays the same.
type slot[Stamp comparable, Value any] struct {
	mu    sync.Mutex
	stamp Stamp
	value *Value
}

// get returns the value for a stamp. Build is given the last value, or nil, to reuse parts of it.
func (s *slot[Stamp, Value]) get(stamp Stamp, build func(last *Value) (*Value, error)) (*Value, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.value == nil || s.stamp != stamp {
		value, err := build(s.value)
		if err != nil {
			return nil, err
		}
		s.stamp, s.value = stamp, value
	}
	return s.value, nil
}
