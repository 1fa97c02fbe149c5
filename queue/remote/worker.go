package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"

	"flavium/app/contest"
	"flavium/queue/dispatch"
)

// WorkerOptions say what a worker is.
type WorkerOptions struct {
	Name    string
	Machine string // its processor and CPU allotment
	// Cache is a directory of the worker's own for kits. It is emptied at the start and removed at the end.
	Cache string
	// Evaluate returns an error only if its context has ended.
	Evaluate func(context.Context, contest.Job, *contest.Progress) (contest.Result, error)
}

// Worker is the far side: it evaluates the jobs that a server hands it, one at a time.
type Worker struct {
	link
	options WorkerOptions

	mu      sync.Mutex
	key     string // of the order in hand
	abandon context.CancelCauseFunc
}

// errVoid ends a job that the server no longer waits for.
var errVoid = errors.New("the server has taken the job back")

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$`)

// CheckName refuses a name that cannot be part of a subject, or is the server's.
func CheckName(name string) error {
	if !namePattern.MatchString(name) || name == dispatch.ServerWorker {
		return fmt.Errorf("a worker cannot be named %q; choose up to 63 letters, digits, - and _ with --name, other than %q", name, dispatch.ServerWorker)
	}
	return nil
}

// Join connects a worker to its broker. Call Run next, which also releases it.
func Join(broker Broker, options WorkerOptions) (*Worker, error) {
	if err := CheckName(options.Name); err != nil {
		return nil, err
	}
	l, err := broker.connect(options.Name,
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			if !conn.IsClosed() {
				slog.Warn("the broker is out of reach; waiting for it", "error", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { slog.Info("the broker is within reach") }))
	return &Worker{link: l, options: options, abandon: func(error) {}}, err
}

// Run works until the context ends. A running job is then handed back.
func (w *Worker) Run(ctx context.Context) (err error) {
	defer w.Close()
	// A kit from before a crash may be incomplete.
	if err := errors.Join(os.RemoveAll(w.options.Cache), os.MkdirAll(w.options.Cache, 0o755)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.options.Cache)) }()
	announced, err := micro.AddService(w.Conn, micro.Config{
		Name: service, Version: "1.0.0", Description: "Evaluates jobs for a Flavium arena.",
		Metadata: map[string]string{nameKey: w.options.Name, machineKey: w.options.Machine, buildKey: build()},
	})
	if err != nil {
		return err
	}
	calls := make(chan *nats.Msg)
	_, err = w.Subscribe(callSubject(w.options.Name, announced.Info().ID), func(call *nats.Msg) {
		w.stop(func(string) bool { return true }) // the server calls only a worker that it holds to be free
		select {
		case calls <- call:
		case <-ctx.Done():
			_ = call.Respond([]byte("it is stopping"))
		}
	})
	if err != nil {
		return err
	}
	_, err = w.Subscribe(stopSubject(w.options.Name), func(m *nats.Msg) {
		w.stop(func(key string) bool { return key == string(m.Data) })
	})
	for err == nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case call := <-calls:
			w.answer(ctx, call)
		}
	}
	return err
}

func (w *Worker) stop(chosen func(key string) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if chosen(w.key) {
		w.abandon(errVoid)
	}
}

// answer takes the order that a call announces, and carries it out.
func (w *Worker) answer(ctx context.Context, call *nats.Msg) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	w.mu.Lock()
	w.key, w.abandon = string(call.Data), abandon
	w.mu.Unlock()

	lease, o, err := w.pull(ctx, string(call.Data))
	if err != nil {
		_ = call.Respond([]byte(err.Error()))
		return
	}
	_ = call.Respond([]byte(goOn)) // if that is lost, the first report is refused
	r := newReporter(w.link, w.options.Name, o, lease)
	var following sync.WaitGroup
	running, ran := context.WithCancel(ctx)
	following.Go(func() {
		if err := r.follow(running); err != nil {
			abandon(err)
		}
	})
	result, err := w.carryOut(ctx, o, r)
	ran()
	following.Wait()

	last := report{Result: &result}
	if cause := context.Cause(ctx); errors.Is(cause, errVoid) || errors.Is(cause, errUnheard) {
		slog.Info("a job was stopped", "cause", cause)
		return
	} else if err != nil {
		last = report{HandedBack: err.Error()}
	}
	if err := r.conclude(ctx, last); err != nil {
		slog.Warn("a job's end did not reach the server", "cause", err)
	}
}

func (w *Worker) pull(ctx context.Context, key string) (jetstream.Msg, order, error) {
	consumer, err := w.js.Consumer(ctx, orderStream, w.options.Name)
	if err != nil {
		return nil, order{}, err
	}
	lease, err := consumer.Next(jetstream.FetchMaxWait(2 * time.Second))
	if err != nil {
		return nil, order{}, err
	}
	o, err := decode[order](lease.Data())
	if err == nil && o.Key != key {
		err = errors.New("the order was not the one announced")
	}
	return lease, o, err
}

// carryOut returns an error if the job should be tried again.
func (w *Worker) carryOut(ctx context.Context, o order, r *reporter) (contest.Result, error) {
	p, err := w.fetchJob(ctx)
	if err == nil && p.Key != o.Key {
		err = errors.New("the job was not the one ordered")
	}
	if err == nil {
		err = w.fetchKit(ctx, p.Job.Kit, p.Kits)
	}
	if err == nil {
		err = checkMounts(p.Job.Kit)
	}
	switch {
	case isFileError(err):
		return cannotRun(fmt.Errorf("on the worker %s: %w", w.options.Name, err)), nil
	case err != nil:
		return contest.Result{}, err
	}
	result, err := w.options.Evaluate(ctx, p.Job, r.watch(p.Job.Kit.Limits.Log))
	if err != nil {
		err = errors.New("the worker was stopped")
	}
	return result, err
}

func (w *Worker) fetchJob(ctx context.Context) (parcel, error) {
	content, err := w.download(ctx, jobBucket(w.options.Name), jobFile)
	if err != nil {
		return parcel{}, err
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return parcel{}, err
	}
	return decode[parcel](data)
}

func checkMounts(kit *contest.Kit) error {
	for _, path := range kit.Mounts {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("one of the contest's mounts is missing: %w", err)
		}
	}
	return nil
}
