package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

const (
	// silence is how long a stream may bring nothing: three of the arena's heartbeats.
	silence = 45 * time.Second
	// patience is how long an arena may stay out of reach.
	patience     = 10 * time.Minute
	longestPause = 5 * time.Second
)

// Observer is told what becomes of a submission.
type Observer interface {
	// State is called while the submission waits or runs.
	State(Submission)
	// Heading names the output that follows.
	Heading(title string)
	// Stdout and Stderr get what the job prints, each character once, also across reconnections.
	Stdout(text string)
	Stderr(text string)
	// Restart says that the job was interrupted and will print everything again.
	Restart()
	// Lost says that the arena has gone out of reach. State follows when it is back.
	Lost(cause error)
}

// Follow reports on a submission until it has ended, and returns it. It reconnects by itself.
func (c Contest) Follow(ctx context.Context, id string, observer Observer) (Submission, error) {
	f := follower{observer: observer, stdout: stream{print: observer.Stdout}, stderr: stream{print: observer.Stderr}}
	err := persist(ctx, observer.Lost, func(reached func()) error {
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		watchdog := time.AfterFunc(silence, hangUp)
		defer watchdog.Stop()
		return f.read(get(ctx, c.arena.JoinPath(prefix, "submissions", id, "events")), func() {
			watchdog.Reset(silence)
			reached()
		})
	})
	return f.result, err
}

// persist repeats an attempt until it succeeds, is refused for good, or has not
// reached the arena for too long. It calls lost once for each outage.
func persist(ctx context.Context, lost func(error), attempt func(reached func()) error) error {
	var since time.Time
	for {
		err := attempt(func() { since = time.Time{} })
		refusal, refused := errors.AsType[*Refusal](err)
		switch {
		case err == nil, refused && refusal.status < http.StatusInternalServerError && refusal.status != http.StatusTooManyRequests:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case since.IsZero():
			since = time.Now()
			lost(err)
		case time.Since(since) > patience:
			return fmt.Errorf("the arena has been out of reach for %.0f minutes (%w). Your submission is stored: open its link later", patience.Minutes(), err)
		}
		// Chance keeps a whole lecture hall from coming back in the same instant.
		pause := min(200*time.Millisecond+time.Since(since)/2, longestPause)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause/2)):
		}
	}
}

type follower struct {
	observer       Observer
	cursor         string
	stdout, stderr stream
	result         Submission
}

// read handles one connection's events, and returns nil once it has the result.
func (f *follower) read(request *http.Request, reached func()) error {
	request.Header.Set("Accept", "text/event-stream")
	if f.cursor != "" {
		request.Header.Set("Last-Event-ID", f.cursor)
	}
	response, err := send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var name, id, data string
	for lines := bufio.NewReader(response.Body); f.result.ID == ""; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return errors.New("the connection ended")
		}
		switch field, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ": "); {
		case field == "event":
			name = value
		case field == "id":
			id = value
		case field == "data":
			data = value
		case field == "" && value == "" && name != "":
			// Only an event that has arrived whole moves the cursor.
			if err := f.handle(name, []byte(data)); err != nil {
				return err
			}
			if reached(); id != "" {
				f.cursor = id
			}
			name, id, data = "", "", ""
		}
	}
	return nil
}

func (f *follower) handle(name string, data []byte) error {
	switch name {
	case "state", "result":
		s, err := parseSubmission(data)
		if err != nil {
			return err
		}
		if name == "result" {
			f.result = s
		} else {
			f.observer.State(s)
		}
	case "output":
		var output struct {
			Stream, Text string
			Cut          bool
		}
		if err := json.Unmarshal(data, &output); err != nil {
			return err
		}
		switch output.Stream {
		case "stdout":
			f.stdout.lines(output.Text, output.Cut)
		case "stderr":
			f.stderr.lines(output.Text, output.Cut)
		default:
			f.observer.Heading(strings.TrimSuffix(output.Text, "\n"))
		}
	case "partial":
		var partial struct{ Stdout, Stderr string }
		if err := json.Unmarshal(data, &partial); err != nil {
			return err
		}
		f.stdout.partial(partial.Stdout)
		f.stderr.partial(partial.Stderr)
	case "restart":
		f.stdout.ahead, f.stderr.ahead = "", ""
		f.observer.Restart()
	case "refusal":
		refusal := &Refusal{}
		if err := json.Unmarshal(data, refusal); err != nil {
			return err
		}
		return refusal
	}
	return nil
}

// stream prints an unfinished line as it grows, and skips that much when the line comes again whole.
type stream struct {
	print func(string)
	ahead string // printed, but not yet received in whole lines
}

func (s *stream) partial(line string) {
	// Half a character arrives as replacement characters, and its other half may yet come.
	line = strings.TrimRight(line, "\uFFFD")
	if more, grown := strings.CutPrefix(line, s.ahead); grown && more != "" {
		s.ahead = line
		s.print(more)
	}
}

func (s *stream) lines(text string, cut bool) {
	if cut {
		s.ahead = ""
		s.print("\n[... output left out ...]\n\n")
	}
	if rest, seen := strings.CutPrefix(s.ahead, text); seen {
		s.ahead = rest
		return
	}
	s.print(strings.TrimPrefix(text, s.ahead))
	s.ahead = ""
}
