package dispatch

import (
	"fmt"
	"slices"

	"flavium/app/contest"
)

// decide stores a decision about a worker and then applies it under the lock,
// after which all workers look again at what they may do.
func (d *Dispatcher) decide(name string, save func(Worker) error, apply func(*member)) error {
	d.deciding.Lock()
	defer d.deciding.Unlock()
	var m *member
	var worker Worker
	d.locked(func() {
		if m = d.members[name]; m != nil {
			worker = m.Worker
		}
	})
	if m == nil {
		return contest.NotFound.RefuseInEnglish("unknown_worker", fmt.Sprintf("No worker is named %q. The Workers page lists them.", name))
	}
	if err := save(worker); err != nil {
		return err
	}
	d.locked(func() { apply(m) })
	d.regroup()
	return nil
}

// SetDrained says whether a worker gets no more jobs, also after either side restarts. It finishes the one that it has.
func (d *Dispatcher) SetDrained(name string, drained bool) error {
	if drained && d.options.Broker == nil {
		return contest.Conflict.RefuseInEnglish("no_workers", "The server is the only worker, so nothing would run. Pause the queue instead, or start it with --nats.")
	}
	return d.decide(name, func(Worker) error { return d.store.SetDrained(name, drained) }, func(*member) { d.drained[name] = drained })
}

// Requalify has a worker try its setups and run all baselines again, as after its toolchain was mended.
func (d *Dispatcher) Requalify(name string) error {
	return d.decide(name, func(Worker) error { return nil }, func(m *member) { clear(m.qualifications); clear(m.setups) })
}

// Admit lets a worker, and every machine like it, time a contest beside those that have so far.
func (d *Dispatcher) Admit(contestID, name string) error {
	var kind string
	return d.decide(name, func(worker Worker) error {
		kind = worker.Machine
		return d.store.AddMachine(contestID, kind)
	}, func(*member) {
		if !slices.Contains(d.machines[contestID], kind) {
			d.machines[contestID] = append(d.machines[contestID], kind)
		}
	})
}
