package rig

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Stream is an open event stream. It ends with its test, or after Patience.
type Stream struct {
	t     testing.TB
	body  io.Closer
	lines *bufio.Reader
	// Seen holds the data of all events so far, and LastID the latest id.
	Seen   strings.Builder
	LastID string
}

// Event is one event of a stream.
type Event struct{ Name, Data string }

// Stream opens an event stream. Headers are names and values in turn.
func (c *Client) Stream(path string, headers ...string) *Stream {
	c.t.Helper()
	response := c.send(http.MethodGet, path, "", append([]string{"Accept", "text/event-stream"}, headers...)) //nolint:bodyclose // Close does
	s := &Stream{t: c.t, body: response.Body, lines: bufio.NewReader(response.Body)}
	limit := time.AfterFunc(Patience, s.Close)
	c.t.Cleanup(func() {
		limit.Stop()
		s.Close()
	})
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		c.t.Fatalf("%s answers %s, not a stream", path, response.Status)
	}
	return s
}

// Close hangs up.
func (s *Stream) Close() { _ = s.body.Close() }

// Read waits for the next event, or the stream's end.
func (s *Stream) Read() (event Event, err error) {
	var data []string
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return event, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "":
			if event.Data = strings.Join(data, "\n"); event.Name == "" {
				s.Seen.WriteString(event.Data)
			}
			return event, nil
		case "event":
			event.Name = value
		case "id":
			s.LastID = value
		case "data":
			data = append(data, value)
		}
	}
}

// Next is Read for a stream that must not end.
func (s *Stream) Next() Event {
	s.t.Helper()
	event, err := s.Read()
	if err != nil {
		seen := s.Seen.String()
		s.t.Fatalf("the stream ended (%v) after: …%s", err, seen[max(len(seen)-2000, 0):])
	}
	return event
}

// Until reads on until an event has the text in its data or as its name, and returns that event's data.
func (s *Stream) Until(text string) string {
	s.t.Helper()
	for {
		if event := s.Next(); event.Name == text || strings.Contains(event.Data, text) {
			return event.Data
		}
	}
}
