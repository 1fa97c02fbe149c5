package remote

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"flavium/app/contest"
)

// reportTick is the least time between two reports, so that they share what a job prints.
const reportTick = 25 * time.Millisecond

// errUnheard ends a job whose worker is cut off, so that the upload does not stay with it.
var errUnheard = errors.New("the server has not answered within the deadline")

// reporter keeps a job's lease, and the server's copy of its progress.
type reporter struct {
	link
	order
	subject  string
	lease    jetstream.Msg
	progress atomic.Pointer[contest.Progress]
	changed  chan struct{}

	renewed, heard time.Time
	// How much the server has confirmed.
	log, staffLog int64
	instances     int
}

func newReporter(l link, worker string, o order, lease jetstream.Msg) *reporter {
	r := &reporter{link: l, order: o, subject: reportSubject(worker), lease: lease, changed: make(chan struct{}, 1)}
	r.renewed, r.heard = time.Now(), time.Now()
	r.watch(0)
	return r
}

// watch returns the progress to report from now on.
func (r *reporter) watch(limit contest.Bytes) *contest.Progress {
	progress := contest.NewProgress(limit, func() { nudge(r.changed) })
	r.progress.Store(progress)
	return progress
}

// follow reports each change, and at least each beat. It returns nil when the
// context ends, and an error if the job is not worth going on with.
func (r *reporter) follow(ctx context.Context) error {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-r.changed:
		case <-time.After(beat(r.Deadline)):
		}
		if _, err := r.attempt(ctx, report{}); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(reportTick):
		}
	}
	return nil
}

// conclude sends the last report until it is answered. A worker that is being stopped still tries once.
func (r *reporter) conclude(ctx context.Context, last report) error {
	for {
		arrived, err := r.attempt(context.WithoutCancel(ctx), last)
		if arrived {
			return r.lease.Ack()
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(beat(r.Deadline) / 4):
		}
	}
}

// attempt returns an error only if there is no point in another.
func (r *reporter) attempt(ctx context.Context, news report) (arrived bool, err error) {
	progress := r.progress.Load()
	step, instances := progress.Now()
	news.Step, news.Skipped, news.Instances = step, r.instances, instances[r.instances:]
	news.Log, news.StaffLog = progress.Log.Read(r.log), progress.StaffLog.Read(r.staffLog)

	switch err := r.send(ctx, encode(news)); {
	case err == nil:
		r.instances, r.log, r.staffLog = len(instances), endOf(news.Log, r.log), endOf(news.StaffLog, r.staffLog)
		return true, nil
	case errors.Is(err, errVoid):
		return false, err
	case ctx.Err() == nil && time.Since(r.heard) > r.Deadline:
		return false, errUnheard
	default:
		return false, nil
	}
}

func endOf(excerpt contest.Excerpt, start int64) int64 {
	if n := len(excerpt.Chunks); n > 0 {
		return excerpt.Chunks[n-1].End()
	}
	return start
}

// send renews the lease on its way, so that a long report cannot outlast it.
func (r *reporter) send(ctx context.Context, data []byte) error {
	room := max(min(int(r.MaxPayload()), 1<<20)/4, 1<<10)
	for offset := 0; offset < len(data); offset += room {
		if time.Since(r.renewed) > beat(r.Deadline)/2 && r.lease.InProgress() == nil {
			r.renewed = time.Now()
		}
		asking, cancel := context.WithTimeout(ctx, r.Deadline/3)
		answer, err := r.RequestMsgWithContext(asking, &nats.Msg{
			Subject: r.subject, Data: data[offset:min(offset+room, len(data))],
			Header: nats.Header{keyHeader: {r.Key}, offsetHeader: {strconv.Itoa(offset)}, sizeHeader: {strconv.Itoa(len(data))}},
		})
		cancel()
		if err != nil {
			return err
		}
		if string(answer.Data) != goOn {
			return errVoid
		}
		r.heard = time.Now()
	}
	return nil
}
