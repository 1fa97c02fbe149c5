package arena

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
)

// crew decides which worker may have which job. The queue asks it while locked,
// so nothing may call the queue while holding mu.
type crew struct {
	store *store.Store

	mu       sync.Mutex
	broker   *view.Broker // nil if the server works alone
	members  map[string]*member
	drained  map[string]bool
	machines map[string][]string // the kinds that may time a contest; any while there is none
	unsaved  map[string]bool     // contests whose first machine is not yet on disk
	finals   map[string]store.FinalClaim

	current context.Context // ends when what workers may do has changed
	end     context.CancelFunc
}

// member is a worker with what is known of it. It changes under the crew's lock.
type member struct {
	Worker
	present bool
	trying  bool
	trials  map[string]trial // by contest
	done    int
	busy    time.Duration
	trouble string
}

func (m *member) local() bool { return m.Process == "" }

func openCrew(s *store.Store, broker *view.Broker) (*crew, error) {
	c := &crew{
		store: s, broker: broker, members: map[string]*member{}, drained: map[string]bool{},
		machines: map[string][]string{}, unsaved: map[string]bool{}, finals: map[string]store.FinalClaim{},
	}
	c.current, c.end = context.WithCancel(context.Background())
	var drained []string
	var err error
	if broker == nil {
		err = s.ForgetIdleMachines() // a contest that was only rehearsed elsewhere needs no admission
	} else {
		drained, err = s.DrainedWorkers()
	}
	for _, name := range drained {
		c.drained[name] = true
	}
	machines, readErr := s.Machines()
	for _, machine := range machines {
		c.machines[machine.Contest] = append(c.machines[machine.Contest], machine.Kind)
	}
	return c, errors.Join(err, readErr)
}

// note makes a change under the lock.
func (c *crew) note(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

// epoch returns a context that ends with the next regroup.
func (c *crew) epoch() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

// regroup has every worker look again, once it is free, at what it may do.
func (c *crew) regroup() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.finals) // one of which nothing is running or done is free again
	c.end()
	c.current, c.end = context.WithCancel(context.Background())
}

// enlist keeps the trials of a process that was only out of reach for a while.
func (c *crew) enlist(worker Worker) *member {
	c.mu.Lock()
	defer c.mu.Unlock()
	m := c.members[worker.Name]
	if m == nil {
		m = &member{}
		c.members[worker.Name] = m
	}
	if m.trials == nil || m.Process != worker.Process {
		m.trials = map[string]trial{}
	}
	m.Worker, m.present = worker, true
	return m
}

func (c *crew) dismiss(m *member, why error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.present = false; !errors.Is(why, context.Canceled) {
		m.trouble = why.Error()
		slog.Warn("a worker dropped out", "worker", m.Name, "cause", why)
	}
}

// admitted reports whether a worker's times compare with a contest's. It needs the lock.
func (c *crew) admitted(m *member, contestID string) bool {
	kinds := c.machines[contestID]
	return len(kinds) == 0 || slices.Contains(kinds, m.Machine)
}

// fit needs the lock. The server has no trial to pass: staff rehearse their contests on it.
func (c *crew) fit(m *member, terms *contest.Contest) view.Fit {
	switch trial := m.trials[terms.ID]; {
	case !m.local() && trial.terms != terms:
		return view.Untried
	case !m.local() && trial.fault != "":
		return view.Unfit
	case !c.admitted(m, terms.ID):
		return view.Unlike
	default:
		return view.Ready
	}
}

// available needs the lock.
func (c *crew) available(m *member, terms *contest.Contest) bool {
	return m.present && !c.drained[m.Name] && c.fit(m, terms) == view.Ready
}

func (c *crew) mayWork(m *member, terms *contest.Contest) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.available(m, terms)
}

// take decides whether a worker gets a job. Taking a contest's first job binds
// the contest to the worker's kind of machine, and a final's first job binds the
// final to the worker, before any other can ask.
func (c *crew) take(m *member, terms *contest.Contest, entry *queue.Job) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.available(m, terms) || entry.Purpose == contest.Final && !c.takeFinal(m, entry) {
		return false
	}
	if len(c.machines[terms.ID]) == 0 {
		c.machines[terms.ID], c.unsaved[terms.ID] = []string{m.Machine}, true
	}
	return true
}

// takeFinal goes by the final's jobs in the database, which it reads when it meets a new one.
func (c *crew) takeFinal(m *member, entry *queue.Job) bool {
	claim := c.finals[entry.Contest]
	if entry.ID > claim.LastJob {
		var err error
		if claim, err = c.store.FinalClaim(entry.Contest); err != nil {
			slog.Error("the final's worker cannot be read", "contest", entry.Contest, "error", err)
			return false
		}
	}
	if claim.Worker == "" {
		claim.Worker = m.Name
	}
	c.finals[entry.Contest] = claim
	return claim.Worker == m.Name
}

// keepFirstMachine stores what take has decided, before there is a time that depends on it.
func (c *crew) keepFirstMachine(contestID string) error {
	c.mu.Lock()
	unsaved, kinds := c.unsaved[contestID], c.machines[contestID]
	c.mu.Unlock()
	if !unsaved {
		return nil
	}
	if err := c.store.AddMachine(contestID, kinds[0]); err != nil {
		return err
	}
	c.note(func() { delete(c.unsaved, contestID) })
	c.regroup() // other kinds of machine no longer count in the estimates
	return nil
}
