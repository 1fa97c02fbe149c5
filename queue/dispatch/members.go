package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
	"flavium/queue"
)

// member is a worker with what is known of it. It changes under the dispatcher's lock.
type member struct {
	Worker
	present        bool
	qualifying     bool
	settingUp      *view.Setup
	setups         map[string]setup         // by contest
	qualifications map[string]qualification // by contest
	done           int
	busy           time.Duration
	trouble        string
}

func (m *member) local() bool { return m.Process == "" }

// enlist keeps the qualifications of a process that was only out of reach for a while.
func (d *Dispatcher) enlist(worker Worker) *member {
	d.mu.Lock()
	defer d.mu.Unlock()
	m := d.members[worker.Name]
	if m == nil {
		m = &member{}
		d.members[worker.Name] = m
	}
	if m.qualifications == nil || m.Process != worker.Process {
		m.qualifications, m.setups = map[string]qualification{}, map[string]setup{}
	}
	m.Worker, m.present = worker, true
	return m
}

func (d *Dispatcher) dismiss(m *member, why error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if m.present = false; !errors.Is(why, context.Canceled) {
		m.trouble = why.Error()
		slog.Warn("a worker dropped out", "worker", m.Name, "cause", why)
	}
}

// admitted reports whether a worker's times compare with a contest's. It needs the lock.
func (d *Dispatcher) admitted(m *member, contestID string) bool {
	kinds := d.machines[contestID]
	return len(kinds) == 0 || slices.Contains(kinds, m.Machine)
}

// fit needs the lock. The server need not qualify: staff check their contests on it.
func (d *Dispatcher) fit(m *member, c *contest.Contest) view.Fit {
	switch q := m.qualifications[c.ID]; {
	case !m.local() && q.contest != c:
		return view.Untried
	case !m.local() && q.fault != "":
		return view.Unfit
	case !d.admitted(m, c.ID):
		return view.Unlike
	default:
		return view.Ready
	}
}

// available needs the lock.
func (d *Dispatcher) available(m *member, c *contest.Contest) bool {
	return m.present && !d.drained[m.Name] && d.fit(m, c) == view.Ready
}

// take returns the contest under which a worker gets a job, or nil if it does not.
// Taking a contest's first job binds the contest to the worker's kind of machine,
// and a final's first job binds the final to the worker, before any other can ask.
func (d *Dispatcher) take(m *member, job *queue.Job) *contest.Contest {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.contests, func(c *contest.Contest) bool { return c.ID == job.Contest })
	if i < 0 || !d.available(m, d.contests[i]) || m.lacks(d.contests[i], job.Language) != "" ||
		job.Purpose == contest.Final && !d.takeFinal(m, job) {
		return nil
	}
	if len(d.machines[job.Contest]) == 0 {
		d.machines[job.Contest], d.unsaved[job.Contest] = []string{m.Machine}, true
	}
	return d.contests[i]
}

// takeFinal goes by the final's jobs in the database, which it reads when it meets a new one.
func (d *Dispatcher) takeFinal(m *member, job *queue.Job) bool {
	claim := d.finals[job.Contest]
	if job.ID > claim.LastJob {
		var err error
		if claim, err = d.store.FinalClaim(job.Contest); err != nil {
			slog.Error("the final's worker cannot be read", "contest", job.Contest, "error", err)
			return false
		}
	}
	if claim.Worker == "" {
		if !m.local() && len(m.setups[job.Contest].faults) > 0 { // the finalists may need every language
			return false
		}
		claim.Worker = m.Name
	}
	d.finals[job.Contest] = claim
	return claim.Worker == m.Name
}

// keepFirstMachine stores what take has decided, before there is a time that depends on it.
func (d *Dispatcher) keepFirstMachine(contestID string) error {
	d.mu.Lock()
	unsaved, kinds := d.unsaved[contestID], d.machines[contestID]
	d.mu.Unlock()
	if !unsaved {
		return nil
	}
	if err := d.store.AddMachine(contestID, kinds[0]); err != nil {
		return err
	}
	d.locked(func() { delete(d.unsaved, contestID) })
	d.regroup() // other kinds of machine no longer count in the estimates
	return nil
}
