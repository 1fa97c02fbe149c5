package live

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// parse reads a stream as a browser does, where a line may end in CR, LF or both.
func parse(stream []byte) (events []Event) {
	var event Event
	var data []string
	lines := regexp.MustCompile("\r\n|\r|\n").Split(string(stream), -1)
	for _, line := range lines[:len(lines)-1] {
		field, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case line == "":
			event.Data = []byte(strings.Join(data, "\n"))
			events, event, data = append(events, event), Event{}, nil
		case field == "event":
			event.Name = value
		case field == "id":
			event.ID = value
		case field == "data":
			data = append(data, value)
		}
	}
	return events
}

func FuzzEventStaysOneEvent(f *testing.F) {
	f.Add("", "7", []byte("a\n\nevent: done\n\n"))
	f.Add("x\n\ndata: y", "1\rid: 2", []byte("\revent: reload\r\r\n"))
	f.Add("", "", []byte(" \xff\x00"))
	f.Fuzz(func(t *testing.T, name, id string, data []byte) {
		got := parse(Event{Name: name, ID: id, Data: data}.Frame())
		if len(got) != 1 || got[0].Name != oneLine.Replace(name) || got[0].ID != oneLine.Replace(id) ||
			!bytes.Equal(got[0].Data, bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))) {
			t.Errorf("a browser reads %q", got)
		}
	})
}

func newHub(t *testing.T) *Hub {
	hub := NewHub(10, func() []byte { return nil })
	t.Cleanup(hub.Close)
	return hub
}

// watch attaches a real connection to the hub, and returns its far end.
func watch(t *testing.T, hub *Hub, feed Feed, topics ...Topic) *bufio.Reader {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	far, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { far.Close() })
	near, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	if err := far.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	hub.Attach(near.(*net.TCPConn), nil, feed, topics...)
	return bufio.NewReader(far)
}

func TestAStalledReaderHoldsUpNobodyAndSkipsToTheNewest(t *testing.T) {
	hub, topic := newHub(t), Topic{Name: "board"}
	var state atomic.Int64
	feed := func(padding int) Feed {
		var sent int64
		return func() ([]byte, bool) {
			if now := state.Load(); now != sent {
				sent = now
				return fmt.Appendf(nil, "%d%s\n", now, strings.Repeat(" ", padding)), false
			}
			return nil, false
		}
	}
	stalled, keen := watch(t, hub, feed(8<<20), topic), watch(t, hub, feed(0), topic)
	for want := range int64(20) {
		state.Store(want + 1)
		hub.Wake(topic)
		if line, err := keen.ReadString('\n'); line != fmt.Sprintln(want+1) {
			t.Fatalf("the keen reader got %q, %v", line, err)
		}
	}
	for _, want := range []string{"1", "20"} {
		if line, err := stalled.ReadString('\n'); strings.TrimSpace(line) != want || len(line) < 8<<20 {
			t.Fatalf("the stalled reader got %.10q, %v; want all of frame %s", line, err, want)
		}
	}
}

func TestAStreamEndsAlone(t *testing.T) {
	quiet := func() ([]byte, bool) { return nil, false }
	hub, limited := newHub(t), Topic{Name: "limited", Limit: 1}
	ended := map[string]*bufio.Reader{
		"after its last frame":             watch(t, hub, func() ([]byte, bool) { return []byte("bye"), true }),
		"when its feed panics":             watch(t, hub, func() ([]byte, bool) { panic("on purpose") }),
		"when a newer one needs its place": watch(t, hub, quiet, limited),
	}
	watch(t, hub, quiet, limited)
	for when, reader := range ended {
		if _, err := io.ReadAll(reader); err != nil {
			t.Errorf("a stream must end %s: %v", when, err)
		}
	}
	if n := hub.Streams(); n != 1 {
		t.Errorf("%d streams are open, want 1", n)
	}
}

func TestStalledReadersShareOneBound(t *testing.T) {
	hub, frame := newHub(t), make([]byte, mostUnsent/2)
	for range 5 {
		watch(t, hub, func() ([]byte, bool) { return frame, false })
	}
	if open := hub.Streams(); open != 2 {
		t.Errorf("%d streams wait with half of the bound each", open)
	}
}
