package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"log/slog"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/live"
)

// output is a run of whole lines.
type output struct {
	Stream string `json:"stream"` // stdout, stderr or heading
	Text   string `json:"text"`
	Cut    bool   `json:"cut"` // some of this stream was left out before it
}

// partial holds each stream's unfinished last line, which comes again as output once it is whole.
type partial struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// follower is one client of a submission's stream, and what it has been sent. The events are:
//
//	state    the submission, whenever it changes while it waits or runs
//	output   an output
//	partial  a partial
//	restart  the job was interrupted, and the output so far is void
//	result   the submission with its instances; the stream ends
//	refusal  a Refusal, if the submission was deleted; the stream ends
//
// Each event's id is a cursor into the output. A client that reconnects with it
// as Last-Event-ID loses no output and gets none twice.
type follower struct {
	watch   *arena.Watch
	address string
	again   func() // has the hub ask for the next frame

	logID   string // empty while the submission waits
	offset  int64
	state   []byte
	partial partial

	frames []byte
}

func (s *server) submissionEvents(c *fiber.Ctx) error {
	watch, err := s.arena.Watch(c.Params("id"))
	if err != nil {
		return err
	}
	own := live.Topic{Name: "follower", ID: int64(c.Context().ConnID())}
	f := &follower{watch: watch, address: s.site.Origin(c) + s.site.Path(), again: func() { s.hub.Wake(own) }}
	if cursor := c.Get("Last-Event-ID", c.Query("from")); cursor != "" {
		logID, offset, _ := strings.Cut(cursor, "-")
		if f.offset, err = strconv.ParseInt(offset, 10, 62); err != nil || f.offset < 0 {
			return contest.Invalid.RefuseInEnglish("bad_cursor", "That is not the id of an event of this stream. Leave it out to start from the beginning.")
		}
		f.logID = logID
	}
	return Stream(c, s.hub, f.feed, append(watch.Topics(), own)...)
}

func (f *follower) feed() (frames []byte, last bool) {
	last, err := f.catchUp()
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
		err, last = f.send("refusal", Refusal{Code: refusal.Code, Message: refusal.Message.String()}), true
	}
	if err != nil {
		slog.Error("a stream failed", "error", err)
		return nil, true // the client reconnects
	}
	frames, f.frames = f.frames, nil
	return frames, last
}

func (f *follower) catchUp() (ended bool, err error) {
	now, err := f.watch.Now()
	if err != nil {
		return false, err
	}
	logID := f.watch.LogID()
	if now.State == contest.Waiting {
		logID = ""
	}
	if logID != f.logID {
		again := f.logID != ""
		if f.logID, f.offset, f.partial = logID, 0, (partial{}); again {
			f.add("restart", []byte("{}"))
		}
	}
	shown := wireSubmissionAt(f.address, now)
	if now.Unfinished() {
		err = f.sendState(shown)
	}
	more, outputErr := f.sendOutput()
	if more {
		f.again()
	}
	if err = errors.Join(err, outputErr); err != nil || more || now.Unfinished() {
		return false, err
	}
	instances, err := f.watch.Instances()
	if err != nil {
		return false, err
	}
	if len(instances) > 0 {
		shown.Instances = each(instances, wireInstance)
	}
	return true, f.send("result", shown)
}

func (f *follower) sendState(shown submission) error {
	state, err := json.Marshal(shown)
	if !bytes.Equal(state, f.state) {
		f.state = state
		f.add("state", state)
	}
	return err
}

// sendOutput sends one part of the log, and reports whether there is more.
func (f *follower) sendOutput() (more bool, err error) {
	log, err := f.watch.Log(f.offset)
	for _, chunk := range log.Chunks {
		stream := [...]string{contest.Stdout: "stdout", contest.Stderr: "stderr", contest.Heading: "heading"}[chunk.Stream]
		f.offset = chunk.End()
		err = errors.Join(err, f.send("output", output{Stream: stream, Text: string(chunk.Data), Cut: chunk.Cut}))
	}
	if _, more := log.Next(); more {
		return true, err
	}
	// After output, an unfinished line is a new one even if it reads like the last.
	open := partial{Stdout: string(log.Open[contest.Stdout]), Stderr: string(log.Open[contest.Stderr])}
	if open != f.partial || len(log.Chunks) > 0 && open != (partial{}) {
		f.partial, err = open, errors.Join(err, f.send("partial", open))
	}
	return false, err
}

func (f *follower) send(name string, value any) error {
	data, err := json.Marshal(value)
	f.add(name, data)
	return err
}

func (f *follower) add(name string, data []byte) {
	f.frames = append(f.frames, live.Event{Name: name, ID: f.logID + "-" + strconv.FormatInt(f.offset, 10), Data: data}.Frame()...)
}
