package live

import (
	"errors"
	"log/slog"
	"net"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Feed returns what one viewer has not been sent yet, which may be nothing, and
// whether the stream ends after it. Calls never overlap. The hub does not change
// the frame, so many feeds can return the same one.
type Feed func() (frame []byte, last bool)

const (
	// sendBuffer bounds what the kernel holds for a reader that has stalled.
	sendBuffer = 64 << 10
	// stallLimit is how long a reader may take over one frame.
	stallLimit = time.Minute
	// mostUnsent bounds the frames that wait for slow readers. Past it, a stream
	// that falls behind is closed, and its viewer connects again.
	mostUnsent = 32 << 20
	// attachingAtOnce is how many first frames, which are the largest, are made at a time.
	attachingAtOnce = 4
)

type stream struct {
	hub   *Hub
	conn  *net.TCPConn
	raw   syscall.RawConn
	ended atomic.Bool

	mu     sync.Mutex
	feed   Feed
	behind bool // a goroutine is writing the rest of a frame

	// tryWrite writes as much of unsent as the kernel takes at once. It is made
	// once, because a closure for each frame would be most of a round's garbage.
	tryWrite func(fd uintptr) bool
	unsent   []byte
	failed   bool
}

// Attach takes over a connection. It writes head, and from then on what feed
// returns: once now, and again whenever one of the topics is woken. A hub that
// is full or closed closes the connection.
func (h *Hub) Attach(conn *net.TCPConn, head []byte, feed Feed, topics ...Topic) {
	raw, err := conn.SyscallConn()
	s := &stream{hub: h, conn: conn, raw: raw, feed: feed}
	s.tryWrite = func(fd uintptr) bool {
		n, err := syscall.Write(int(fd), s.unsent)
		s.unsent = s.unsent[max(n, 0):]
		s.failed = err != nil && !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR)
		return true
	}
	s.mu.Lock()
	if errors.Join(err, conn.SetDeadline(time.Time{}), conn.SetWriteBuffer(sendBuffer)) == nil && h.add(s, topics) {
		s.send(slices.Concat(head, h.heartbeat()), false)
	} else {
		s.end()
	}
	s.mu.Unlock()
	h.attaching <- struct{}{}
	s.pump()
	<-h.attaching
}

func (s *stream) pump() {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a stream failed", "panic", cause, "stack", string(debug.Stack()))
			s.end()
		}
	}()
	if !s.behind && !s.hasEnded() {
		s.send(s.feed())
	}
}

// ping keeps proxies from closing an idle stream, and finds the viewers who have left.
func (s *stream) ping(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.behind {
		s.send(frame, false)
	}
}

// send needs s.mu.
func (s *stream) send(frame []byte, last bool) {
	if s.unsent = frame; len(frame) > 0 && (s.raw.Write(s.tryWrite) != nil || s.failed) {
		last, s.unsent = true, nil
	}
	rest := s.unsent
	s.unsent = nil
	switch {
	case len(rest) > 0 && s.hub.unsent.Load() >= mostUnsent:
		s.end()
	case len(rest) > 0:
		s.behind = true
		s.hub.unsent.Add(int64(len(frame)))
		go s.catchUp(rest, len(frame), last)
	case last:
		s.end()
	}
}

func (s *stream) catchUp(rest []byte, frameSize int, last bool) {
	err := s.conn.SetWriteDeadline(time.Now().Add(stallLimit))
	if err == nil {
		_, err = s.conn.Write(rest)
	}
	s.hub.unsent.Add(-int64(frameSize))
	if errors.Join(err, s.conn.SetWriteDeadline(time.Time{})) != nil || last {
		s.end()
		return
	}
	s.mu.Lock()
	s.behind = false
	s.mu.Unlock()
	s.pump()
}

func (s *stream) hasEnded() bool { return s.ended.Load() }

func (s *stream) end() {
	if !s.ended.Swap(true) {
		s.hub.remove(s)
		_ = s.conn.Close() // the viewer is gone either way
	}
}
