package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"

	"flavium/app/view"
	"flavium/queue/dispatch"
)

// DefaultDeadline is how long a worker may be silent before it loses its job.
const DefaultDeadline = 10 * time.Second

var errBrokerLost = errors.New("the server lost the broker")

// Fleet is the server's side: it lends the dispatcher every worker that answers.
type Fleet struct {
	link
	address  string
	deadline time.Duration
	broken   chan struct{} // the connection was lost, and the broker may have forgotten everything
}

// Dial connects a server to its broker. A deadline of 0 is the default. The caller closes the fleet.
func Dial(broker Broker, deadline time.Duration) (*Fleet, error) {
	if deadline == 0 {
		deadline = DefaultDeadline
	}
	f := &Fleet{address: broker.Address(), deadline: deadline, broken: make(chan struct{}, 1)}
	var err error
	f.link, err = broker.connect(dispatch.ServerWorker, nats.DisconnectErrHandler(func(*nats.Conn, error) { nudge(f.broken) }))
	if err != nil {
		return nil, err
	}
	return f, nil
}

// nudge leaves a signal in a channel with room for one.
func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// Status returns what staff are told before the fleet has run.
func (f *Fleet) Status() *view.Broker {
	return &view.Broker{Address: f.address, Fault: "The server is connecting."}
}

// Run keeps the workers busy until the context ends. Their jobs then go back to the queue.
func (f *Fleet) Run(ctx context.Context, dispatcher *dispatch.Dispatcher) {
	var logged string
	for {
		s := &session{Fleet: f, dispatcher: dispatcher, peers: map[string]*peer{}, ignored: map[string]ignored{}}
		err := s.run(ctx)
		if ctx.Err() != nil {
			return
		}
		fault := describe(err)
		dispatcher.SetBroker(view.Broker{Address: f.address, Fault: fault})
		if fault != logged || s.shown != nil {
			slog.Error("the broker cannot be used; trying again", "broker", f.address, "cause", fault)
			logged = fault
		}
		select {
		case <-ctx.Done():
		case <-time.After(beat(f.deadline)):
		}
	}
}

func describe(err error) string {
	switch {
	case errors.Is(err, errBrokerLost):
		return "It does not answer."
	case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount), errors.Is(err, nats.ErrNoResponders):
		return "It has no JetStream: start it with -js."
	default:
		return fmt.Sprintf("It could not be set up: %v.", err)
	}
}

// session lasts as long as the broker is sure to remember what it was told.
type session struct {
	*Fleet
	dispatcher *dispatch.Dispatcher
	orders     jetstream.Stream
	kits       *brokerKits
	shown      *view.Broker
	// ignored is by process.
	ignored map[string]ignored

	working sync.WaitGroup
	mu      sync.Mutex
	peers   map[string]*peer // by name
}

// ignored is a process that answers but gets no jobs.
type ignored struct {
	why  string
	seen time.Time
}

func (s *session) run(ctx context.Context) (err error) {
	select {
	case <-s.broken:
	default:
	}
	if !s.IsConnected() {
		if err := s.LastError(); errors.Is(err, nats.ErrAuthorization) {
			return err
		}
		return errBrokerLost
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	answers, inbox := make(chan *nats.Msg, 1024), s.NewInbox()
	for subject, handle := range map[string]nats.MsgHandler{
		serverSubject:      func(m *nats.Msg) { _ = m.Respond(nil) },
		reportSubject("*"): s.route,
		inbox + ".*": func(m *nats.Msg) {
			select {
			case answers <- m:
			default: // it is asked again
			}
		},
	} {
		subscription, err := s.Subscribe(subject, handle)
		if err != nil {
			return err
		}
		defer func() { _ = subscription.Unsubscribe() }()
	}
	ctx, end := context.WithCancelCause(ctx)
	defer s.working.Wait()
	defer func() { end(err) }()
	return s.discover(ctx, inbox, answers)
}

// prepare starts the broker's streams afresh, unless another arena is using them.
func (s *session) prepare(ctx context.Context) (err error) {
	if _, err := s.Request(serverSubject, nil, beat(s.deadline)); err == nil {
		return errors.New("another Flavium server is using it, and each needs a broker or an account of its own")
	}
	if err := s.js.DeleteStream(ctx, orderStream); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	s.orders, err = s.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: orderStream, Subjects: []string{orderSubject("*")}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
	})
	if err != nil {
		return err
	}
	bucket, err := s.freshBucket(ctx, kitBucket, 0)
	s.kits = &brokerKits{bucket: bucket, turn: make(chan struct{}, 1)}
	return err
}

// discover asks at each beat which workers there are.
func (s *session) discover(ctx context.Context, inbox string, answers <-chan *nats.Msg) error {
	everyone, err := micro.ControlSubject(micro.PingVerb, service, "")
	if err != nil {
		return err
	}
	next := time.NewTimer(0)
	defer next.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.broken:
			return errBrokerLost
		case answer := <-answers:
			var ping micro.Ping
			if json.Unmarshal(answer.Data, &ping) == nil { // else the broker says that there is nobody
				s.meet(ctx, ping)
			}
		case <-next.C:
			// A worker may answer each reply subject only once, and may find several pings waiting.
			if s.PublishRequest(everyone, inbox+"."+rand.Text(), nil) != nil {
				return errBrokerLost
			}
			s.forgetSilent()
			s.show()
			next.Reset(beat(s.deadline))
		}
	}
}

// meet puts a worker to work, unless it already is or must not be.
func (s *session) meet(ctx context.Context, ping micro.Ping) {
	name, now := ping.Metadata[nameKey], time.Now()
	ignore := func(format string, values ...any) { s.ignored[ping.ID] = ignored{fmt.Sprintf(format, values...), now} }
	s.mu.Lock()
	defer s.mu.Unlock()
	switch known := s.peers[name]; {
	case CheckName(name) != nil:
	case ping.Metadata[buildKey] != build():
		ignore("%s runs Flavium %s and the server runs %s, so it gets no jobs. Copy the server's binary to it.", name, ping.Metadata[buildKey], build())
	case known != nil && known.process == ping.ID:
		known.seen = now
	case known != nil:
		// If the first has died, this one takes its place after the deadline.
		if now.Sub(known.seen) < 2*beat(s.deadline) {
			ignore("A second worker is named %s, and gets no jobs. Give it another name with --name.", name)
		}
	default:
		delete(s.ignored, ping.ID)
		ctx, dismiss := context.WithCancelCause(ctx)
		p := &peer{session: s, name: name, process: ping.ID, seen: now, dismiss: dismiss}
		s.peers[name] = p
		s.working.Go(func() {
			defer dismiss(nil)
			s.dispatcher.Work(ctx, dispatch.Worker{Name: name, Machine: ping.Metadata[machineKey], Process: ping.ID, Evaluate: p.evaluate})
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.peers, name)
		})
	}
}

// forgetSilent dismisses idle workers that no longer answer. For one with a job, its lease decides.
func (s *session) forgetSilent() {
	maps.DeleteFunc(s.ignored, func(_ string, i ignored) bool { return time.Since(i.seen) > 3*beat(s.deadline) })
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.peers {
		if p.out == nil && time.Since(p.seen) > s.deadline {
			p.dismiss(errors.New("it stopped answering"))
		}
	}
}

func (s *session) show() {
	status := &view.Broker{Address: s.address}
	for _, process := range s.ignored {
		status.Ignored = append(status.Ignored, process.why)
	}
	slices.Sort(status.Ignored)
	if !reflect.DeepEqual(status, s.shown) {
		s.shown = status
		s.dispatcher.SetBroker(*status)
	}
}
