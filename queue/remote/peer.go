package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"flavium/app/contest"
	"flavium/queue/dispatch"
)

// jobLife is how long an upload stays in the broker's memory if the server dies before it can remove it.
const jobLife = 5 * time.Minute

var errLeaseLost = errors.New("it fell silent during a job")

// peer is a worker as the server sees it.
type peer struct {
	*session
	name, process string
	dismiss       context.CancelCauseFunc
	bucket        *bucket

	// These are under the session's lock.
	seen time.Time
	out  *assignment
}

// assignment is a job that is with a worker.
type assignment struct {
	key      string
	progress *contest.Progress
	parts    []byte      // of the report that is arriving
	last     chan report // has room for it
}

func (p *peer) evaluate(ctx context.Context, job contest.Job, progress *contest.Progress) (contest.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d := &assignment{key: rand.Text(), progress: progress, last: make(chan report, 1)}
	p.setOut(d)
	defer p.recall(ctx, d)

	consumer, err := p.handOver(ctx, d.key, job)
	if isFull(err) {
		return cannotRun(fmt.Errorf("the broker has no room for the contest's files or the upload; raise its max_memory_store: %w", err)), nil
	}
	if err != nil {
		return contest.Result{}, fmt.Errorf("%w: %w", dispatch.ErrHandOver, err)
	}
	lost := make(chan error, 1)
	go func() { lost <- p.awaitRedelivery(ctx, consumer) }()
	select {
	case <-ctx.Done():
		return contest.Result{}, ctx.Err()
	case err := <-lost:
		return contest.Result{}, err
	case last := <-d.last:
		if last.Result == nil {
			return contest.Result{}, fmt.Errorf("%w: %s", dispatch.ErrHandOver, last.HandedBack)
		}
		return *last.Result, nil
	}
}

func (p *peer) setOut(d *assignment) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.out = d
}

// handOver returns once the worker holds the order.
func (p *peer) handOver(ctx context.Context, key string, job contest.Job) (consumer jetstream.Consumer, err error) {
	if p.bucket == nil {
		if p.bucket, err = p.freshBucket(ctx, jobBucket(p.name), jobLife); err != nil {
			return nil, err
		}
		p.clearOrders(ctx)
	}
	kits := append(p.dispatcher.Kits(), job.Kit.Folders()...)
	if err := p.kits.put(ctx, job.Kit, kits); err != nil {
		return nil, err
	}
	if err := p.bucket.put(ctx, jobFile, bytes.NewReader(encode(parcel{Key: key, Job: job, Kits: kits}))); err != nil {
		return nil, err
	}
	// Each order has a new consumer, so that no pull that was left waiting can get it.
	consumer, err = p.orders.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: p.name, FilterSubject: orderSubject(p.name),
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: p.deadline, MaxDeliver: 2, MaxAckPending: 1,
	})
	if err != nil {
		return nil, err
	}
	if _, err := p.js.Publish(ctx, orderSubject(p.name), encode(order{Key: key, Deadline: p.deadline})); err != nil {
		return nil, err
	}
	calling, cancel := context.WithTimeout(ctx, p.deadline)
	defer cancel()
	answer, err := p.RequestWithContext(calling, callSubject(p.name, p.process), []byte(key))
	switch {
	case err != nil:
		return nil, errors.New("the worker did not answer")
	case string(answer.Data) != goOn:
		return nil, fmt.Errorf("the worker could not take it: %s", answer.Data)
	default:
		return consumer, nil
	}
}

// awaitRedelivery returns when the broker has taken the order from the worker, or cannot say.
func (p *peer) awaitRedelivery(ctx context.Context, consumer jetstream.Consumer) error {
	for ctx.Err() == nil {
		pulling, cancel := context.WithTimeout(ctx, p.deadline)
		_, err := consumer.Next(jetstream.FetchContext(pulling))
		cancel()
		if err == nil {
			return errLeaseLost
		}
		if ctx.Err() != nil {
			break
		}
		// An order that was redelivered just as a pull ran out has reached nobody.
		info, err := consumer.Info(ctx)
		if err != nil {
			return fmt.Errorf("%w: %w", dispatch.ErrHandOver, err)
		}
		if info.Delivered.Consumer > 1 {
			return errLeaseLost
		}
	}
	return ctx.Err()
}

// recall stops the job if it still runs, and erases it from the broker. Each step may fail:
//   - A worker that misses the stop has its next report refused.
//   - A job that stays in the bucket expires.
//   - An order that stays fails the next hand-over, after which the worker is set up afresh.
func (p *peer) recall(ctx context.Context, d *assignment) {
	p.setOut(nil)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*beat(p.deadline))
	defer cancel()
	_ = p.Publish(stopSubject(p.name), []byte(d.key))
	if p.bucket != nil {
		_ = p.bucket.remove(ctx, jobFile)
	}
	p.clearOrders(ctx)
}

func (p *peer) clearOrders(ctx context.Context) {
	_ = p.orders.DeleteConsumer(ctx, p.name)
	_ = p.orders.Purge(ctx, jetstream.WithPurgeSubject(orderSubject(p.name)))
}

// route gives part of a report to its assignment, and tells the worker whether that still stands.
func (s *session) route(m *nats.Msg) {
	s.mu.Lock()
	answer := void
	if p := s.peers[strings.TrimPrefix(m.Subject, reportSubject(""))]; p != nil && p.out != nil && p.out.key == m.Header.Get(keyHeader) {
		answer, p.seen = goOn, time.Now()
		if err := p.out.receive(m); err != nil {
			p.out.end(report{HandedBack: "its report could not be read: " + err.Error()})
		}
	}
	s.mu.Unlock()
	_ = m.Respond([]byte(answer)) // the worker asks again
}

func (d *assignment) receive(m *nats.Msg) error {
	offset, badOffset := strconv.Atoi(m.Header.Get(offsetHeader))
	size, badSize := strconv.Atoi(m.Header.Get(sizeHeader))
	if offset == 0 {
		d.parts = nil
	}
	if badOffset != nil || badSize != nil || offset != len(d.parts) {
		return errors.New("a part is missing")
	}
	if d.parts = append(d.parts, m.Data...); len(d.parts) < size {
		return nil
	}
	r, err := decode[report](d.parts)
	if err != nil {
		return err
	}
	if r.apply(d.progress); r.Result != nil || r.HandedBack != "" {
		d.end(r)
	}
	return nil
}

func (d *assignment) end(last report) {
	select {
	case d.last <- last:
	default: // it was sent twice
	}
}

// isFull reports whether the broker refused a message for lack of memory.
func isFull(err error) bool {
	const accountResources, insufficientResources = 10002, 10023
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == accountResources || refusal.ErrorCode == insufficientResources)
}

// cannotRun is the result of a job that another try would not get started either.
func cannotRun(cause error) contest.Result {
	return contest.Result{
		Verdict: contest.SystemError, Cause: cause.Error(), BeforeUpload: true,
		Message: contest.Say("The arena could not evaluate your upload. This does not count against you. Staff can see the cause and run it again."),
	}
}
