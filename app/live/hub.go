// Package live keeps event streams up to date. It knows no HTML and no SQL.
//
// Nothing is queued for a viewer. When a topic is woken, each of its streams is
// asked what it has to send now, and that is written without blocking. A stream
// whose reader is slow is left alone until it has caught up and is then asked
// again, so it skips to the newest state. An idle stream has no goroutine.
package live

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Topic is something that changes.
type Topic struct {
	Name string
	ID   int64
	// Tick is the least time between two rounds. Changes within it share one
	// frame, and the first change after a quiet spell goes out at once.
	Tick time.Duration
	// Limit, if set, is how many streams may watch. The oldest gives way.
	Limit int
}

// Heartbeat is how often every stream is sent a sign of life.
const Heartbeat = 15 * time.Second

// Hub holds the open streams.
type Hub struct {
	capacity  int
	heartbeat func() []byte
	done      chan struct{}
	attaching chan struct{} // holds a token for each first frame that is being made
	unsent    atomic.Int64  // bytes of frames that wait for slow readers

	mu      sync.Mutex
	streams map[*stream]struct{} // nil once closed
	topics  map[Topic]*audience
}

type audience struct {
	streams []*stream // oldest first; holds ended ones until the next heartbeat
	serving bool      // a goroutine is making rounds
	woken   bool      // there was a change since its last round began
}

// NewHub returns a hub for so many streams. It sends each the given frame at its start and with every Heartbeat.
func NewHub(capacity int, heartbeat func() []byte) *Hub {
	h := &Hub{
		capacity:  capacity,
		heartbeat: heartbeat,
		done:      make(chan struct{}),
		attaching: make(chan struct{}, attachingAtOnce),
		streams:   map[*stream]struct{}{},
		topics:    map[Topic]*audience{},
	}
	go h.beat()
	return h
}

// Streams returns how many streams are open.
func (h *Hub) Streams() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.streams)
}

// Full reports whether another stream would be one too many.
func (h *Hub) Full() bool { return h.Streams() >= h.capacity }

// Wake says that topics have changed. It never blocks.
func (h *Hub) Wake(topics ...Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, topic := range topics {
		if a := h.topics[topic]; a != nil {
			if a.woken = true; !a.serving {
				a.serving = true
				go h.serve(topic, a)
			}
		}
	}
}

func (h *Hub) serve(topic Topic, a *audience) {
	var round []*stream
	for {
		h.mu.Lock()
		if !a.woken {
			a.serving = false
			h.mu.Unlock()
			return
		}
		a.woken = false
		round = append(round[:0], a.streams...)
		h.mu.Unlock()

		start := time.Now()
		for _, s := range round {
			s.pump()
		}
		// However large the audience, serving it takes at most a third of one CPU.
		time.Sleep(max(topic.Tick, 2*time.Since(start)))
	}
}

func (h *Hub) add(s *stream, topics []Topic) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.streams == nil || len(h.streams) >= h.capacity {
		return false
	}
	h.streams[s] = struct{}{}
	for _, topic := range topics {
		a := h.topics[topic]
		if a == nil {
			a = &audience{}
			h.topics[topic] = a
		}
		if topic.Limit > 0 && len(a.streams) >= topic.Limit {
			if a.streams = slices.DeleteFunc(a.streams, (*stream).hasEnded); len(a.streams) >= topic.Limit {
				go a.streams[0].end()
				a.streams = slices.Delete(a.streams, 0, 1)
			}
		}
		a.streams = append(a.streams, s)
	}
	return true
}

func (h *Hub) remove(s *stream) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.streams, s)
}

// beat also clears ended streams from their topics, all in one pass.
func (h *Hub) beat() {
	ticker := time.NewTicker(Heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-h.done:
			return
		case <-ticker.C:
		}
		h.mu.Lock()
		streams := slices.Collect(maps.Keys(h.streams))
		for topic, a := range h.topics {
			if a.streams = slices.DeleteFunc(a.streams, (*stream).hasEnded); len(a.streams) == 0 {
				delete(h.topics, topic)
			}
		}
		h.mu.Unlock()
		frame := h.heartbeat()
		for _, s := range streams {
			s.ping(frame)
		}
	}
}

// Close ends all streams and refuses new ones. Call it once.
func (h *Hub) Close() {
	close(h.done)
	h.mu.Lock()
	streams := h.streams
	h.streams = nil
	h.mu.Unlock()
	for s := range streams {
		s.end()
	}
}
