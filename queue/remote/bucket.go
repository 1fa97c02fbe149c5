package remote

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// bucket is a stream in the broker's memory that holds files, each in numbered parts.
//
// A part is sent only when the one before it has arrived, so on a slow link a sign of life waits
// behind one part at most. JetStream's own object store sends up to 32 MiB ahead. A bucket has the
// names of an object store all the same, because brokers' permissions are granted by them.
type bucket struct {
	link
	name   string
	stream jetstream.Stream
}

const (
	largestPart = 256 << 10
	lastHeader  = "Last" // set on a file's last part
)

func bucketStream(name string) string { return "OBJ_" + name }

func (b bucket) subject(file, part string) string { return "$O." + b.name + "." + file + "." + part }

// freshBucket makes an empty bucket whose files expire after a time, unless that is 0.
func (l link) freshBucket(ctx context.Context, name string, life time.Duration) (_ *bucket, err error) {
	if err := l.js.DeleteStream(ctx, bucketStream(name)); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, err
	}
	b := &bucket{link: l, name: name}
	b.stream, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: bucketStream(name), Subjects: []string{b.subject("*", "*")},
		Storage: jetstream.MemoryStorage, MaxAge: life, Discard: jetstream.DiscardNew, AllowDirect: true,
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

// put stores a file. After an error, its first parts may still be there.
func (b bucket) put(ctx context.Context, file string, content io.Reader) error {
	size := min(largestPart, b.MaxPayload()/2)
	for number, last := 0, false; !last; number++ {
		data, err := io.ReadAll(io.LimitReader(content, size))
		if err != nil {
			return err
		}
		part := &nats.Msg{Subject: b.subject(file, strconv.Itoa(number)), Data: data}
		if last = int64(len(data)) < size; last {
			part.Header = nats.Header{lastHeader: {"yes"}}
		}
		if _, err := b.js.PublishMsg(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (b bucket) remove(ctx context.Context, file string) error {
	return b.stream.Purge(ctx, jetstream.WithPurgeSubject(b.subject(file, "*")))
}

// download returns a reader of a bucket's file, which works until the context ends.
func (l link) download(ctx context.Context, name, file string) (io.Reader, error) {
	stream, err := l.js.Stream(ctx, bucketStream(name))
	if err != nil {
		return nil, err
	}
	b := bucket{l, name, stream}
	return &partReader{fetch: func(number int) (*jetstream.RawStreamMsg, error) {
		return stream.GetLastMsgForSubject(ctx, b.subject(file, strconv.Itoa(number)))
	}}, nil
}

// partReader fetches each part when the one before it has been read.
type partReader struct {
	fetch  func(number int) (*jetstream.RawStreamMsg, error)
	next   int
	unread []byte
	last   bool
}

func (r *partReader) Read(buffer []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.last {
			return 0, io.EOF
		}
		part, err := r.fetch(r.next)
		if err != nil {
			return 0, err
		}
		r.next, r.unread, r.last = r.next+1, part.Data, part.Header.Get(lastHeader) != ""
	}
	n := copy(buffer, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
