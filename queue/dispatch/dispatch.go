// Package dispatch hands the queue's jobs to workers: the server itself, and any on other machines.
//
// It decides which worker may have which job. A contest is timed on one kind of
// machine unless staff admit another, a final stays with the worker that began
// it, and a remote worker first shows on the baselines that it can do the work,
// and gets no job in a language that it could not set up.
package dispatch

import (
	"context"
	"errors"
	"sync"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
)

// Options connect a dispatcher to its surroundings.
type Options struct {
	Store  *store.Store
	Queue  *queue.Queue
	Now    func() time.Time
	Broker *view.Broker // nil if the server works alone
	// Scoreboard returns that of any contest that has been configured. It must not block.
	Scoreboard func(contestID string) *scoreboard.Scoreboard
	// Changed is called when Workers would return something else. It must not block.
	Changed func()
}

// Dispatcher keeps the workers busy.
type Dispatcher struct {
	options Options
	store   *store.Store
	queue   *queue.Queue
	closed  chan struct{}

	// deciding is held from storing a decision of the staff's until it is in memory.
	deciding sync.Mutex

	// The queue asks which jobs a worker takes while it is locked, so nothing may call the queue while holding mu.
	mu       sync.Mutex
	contests []*contest.Contest
	broker   *view.Broker
	members  map[string]*member
	drained  map[string]bool
	machines map[string][]string // the kinds that may time a contest; any while there is none
	unsaved  map[string]bool     // contests whose first machine is not yet on disk
	finals   map[string]store.FinalClaim
	recent   []contest.Disturbance // of the latest jobs

	epoch    context.Context // ends when what workers may do has changed
	endEpoch context.CancelFunc
}

// Open reads what has been decided about workers and machines.
func Open(options Options) (*Dispatcher, error) {
	d := &Dispatcher{
		options: options, store: options.Store, queue: options.Queue, closed: make(chan struct{}), broker: options.Broker,
		members: map[string]*member{}, drained: map[string]bool{},
		machines: map[string][]string{}, unsaved: map[string]bool{}, finals: map[string]store.FinalClaim{},
	}
	d.epoch, d.endEpoch = context.WithCancel(context.Background())

	var drained []string
	var err error
	if options.Broker == nil {
		err = d.store.ForgetIdleMachines() // a contest that was only tried out elsewhere needs no admission
	} else {
		drained, err = d.store.DrainedWorkers()
	}
	for _, name := range drained {
		d.drained[name] = true
	}
	machines, readErr := d.store.Machines()
	for _, machine := range machines {
		d.machines[machine.Contest] = append(d.machines[machine.Contest], machine.Kind)
	}
	return d, errors.Join(err, readErr)
}

// Close says that the server is stopping, so that no worker waits any longer for a database that fails. Call it once.
func (d *Dispatcher) Close() { close(d.closed) }

// Configure says which contests there are.
func (d *Dispatcher) Configure(contests []*contest.Contest) {
	d.locked(func() { d.contests = contests })
	defer d.regroup()
	d.queue.Configure(contests)
}

func (d *Dispatcher) configured() []*contest.Contest {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.contests
}

// Kits returns the digests of the kits in force, and of their setups. Workers may forget any other.
func (d *Dispatcher) Kits() (digests []string) {
	for _, c := range d.configured() {
		digests = append(digests, c.Kit.Folders()...)
	}
	return digests
}

// SetBroker tells staff how the link to the workers is doing.
func (d *Dispatcher) SetBroker(broker view.Broker) {
	d.locked(func() { d.broker = &broker })
	d.options.Changed()
}

func (d *Dispatcher) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

// regroup has every worker look again, once it is free, at what it may do.
func (d *Dispatcher) regroup() {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.finals) // a final of which nothing is running or done is free for another worker
	d.endEpoch()
	d.epoch, d.endEpoch = context.WithCancel(context.Background())
}
