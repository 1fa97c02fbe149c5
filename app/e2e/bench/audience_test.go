package bench

import (
	"bytes"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

// boardMark is in every frame that carries a leaderboard.
const boardMark = `"#board"`

// audience is a crowd of open streams that only counts a mark in what it is sent.
type audience struct {
	b     *testing.B
	marks chan struct{}
	conns []net.Conn
}

func newAudience(b *testing.B) *audience {
	a := &audience{b: b, marks: make(chan struct{}, 1<<24)}
	b.Cleanup(a.leave)
	return a
}

func (a *audience) leave() {
	for _, conn := range a.conns {
		conn.Close()
	}
}

func (a *audience) read(conn net.Conn, mark string) {
	a.conns = append(a.conns, conn)
	go func() {
		buffer, kept := make([]byte, 16<<10), 0
		for {
			n, err := conn.Read(buffer[kept:])
			if err != nil {
				return
			}
			got := buffer[:kept+n]
			for range bytes.Count(got, []byte(mark)) {
				a.marks <- struct{}{}
			}
			kept = copy(buffer, got[max(len(got)-len(mark)+1, 0):]) // a mark may span two reads
		}
	}()
}

// await waits for n more marks.
func (a *audience) await(n int) {
	limit := time.After(rig.Patience)
	for i := range n {
		select {
		case <-a.marks:
		case <-limit:
			a.b.Fatalf("%d of %d frames came", i, n)
		}
	}
}

// join opens a stream. Cookie may be empty.
func (a *audience) join(s server, path, cookie, mark string) {
	host := strings.TrimPrefix(s.URL, "http://")
	conn, err := net.Dial("tcp", host)
	rig.Must(a.b, err)
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\nAccept-Language: en-GB,en;q=0.9\r\nCookie: %s\r\n\r\n", path, host, cookie)
	rig.Must(a.b, err)
	a.read(conn, mark)
}

// viewers opens n streams of the contest page, one after the other, with each of the cookies in turn.
func (s server) viewers(n int, cookies ...string) *audience {
	a := newAudience(s.b)
	for i := range n {
		a.join(s, "/sat/events", cookies[i%len(cookies)], boardMark)
		a.await(1)
	}
	return a
}
