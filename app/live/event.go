package live

import (
	"bytes"
	"strings"
)

// Event is one server-sent event.
type Event struct {
	Name string // empty for a plain message
	ID   string // what the browser sends back when it reconnects; empty leaves it as it is
	Data []byte
}

var oneLine = strings.NewReplacer("\r", "", "\n", "", "\x00", "")

// Frame encodes the event. Nothing in it can start a field or an event of its
// own. The format has no way to carry a CR, so each arrives as a line feed.
func (e Event) Frame() []byte {
	frame := make([]byte, 0, len(e.Data)+64)
	if e.Name != "" {
		frame = append(frame, "event: "+oneLine.Replace(e.Name)+"\n"...)
	}
	if e.ID != "" {
		frame = append(frame, "id: "+oneLine.Replace(e.ID)+"\n"...)
	}
	data := e.Data
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	for line := range bytes.SplitSeq(data, []byte("\n")) {
		frame = append(append(append(frame, "data: "...), line...), '\n')
	}
	return append(frame, '\n')
}
