package arena

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
	"flavium/queue"
)

// Crew returns the workers, the server first.
func (s *Staff) Crew() (view.Crew, error) {
	a := s.arena
	snapshot := a.queue.Snapshot()
	stalls, err := a.stalls(snapshot)
	crew := view.Crew{Stalls: stalls}
	a.crew.note(func() {
		crew.Broker = a.crew.broker
		for _, name := range slices.Sorted(maps.Keys(a.crew.members)) {
			if worker := a.describeWorker(a.crew.members[name], snapshot); worker.Local {
				crew.Workers = slices.Insert(crew.Workers, 0, worker)
			} else {
				crew.Workers = append(crew.Workers, worker)
			}
		}
	})
	return crew, err
}

// describeWorker needs the crew's lock.
func (a *Arena) describeWorker(m *member, snapshot *queue.Snapshot) view.Worker {
	w := view.Worker{
		Name: m.Name, Local: m.local(), Machine: m.Machine, Drained: a.crew.drained[m.Name],
		Done: m.done, Mean: m.busy / time.Duration(max(m.done, 1)), Trouble: m.trouble,
	}
	for _, claim := range snapshot.Running {
		if claim.Worker == m.Name {
			w.Job = &view.RunningJob{
				Submission: claim.SubmissionID, Contest: claim.Contest, Pseudonym: claim.Pseudonym,
				Purpose: claim.Purpose, Worker: claim.Worker, Started: claim.Started,
			}
		}
	}
	switch busy := w.Job != nil || m.trying; {
	case !m.present:
		w.State = view.WorkerGone
	case w.Drained && busy:
		w.State = view.WorkerDraining
	case w.Drained:
		w.State = view.WorkerDrained
	case m.trying:
		w.State = view.WorkerTrying
	case busy:
		w.State = view.WorkerRunning
	default:
		w.State = view.WorkerIdle
	}
	for _, s := range a.setup.Load().standings {
		terms, _ := s.terms()
		f := view.Fitness{Contest: terms.ID, Title: terms.Title, Fit: a.crew.fit(m, terms), TimedOn: slices.Clone(a.crew.machines[terms.ID])}
		if t := m.trials[terms.ID]; t.terms == terms {
			f.Fault, f.Time = t.fault, t.time
		}
		if len(terms.Baselines) > 0 {
			f.Baseline = terms.Baselines[0].Name
			f.Reference = s.baselineTime(f.Baseline)
		}
		w.Contests = append(w.Contests, f)
	}
	return w
}

func (s *standings) baselineTime(name string) time.Duration {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, entry := range s.baselines {
		if entry.Pseudonym == name {
			return entry.Time
		}
	}
	return 0
}

// stalls finds the jobs that wait in vain. It makes a query only during a final.
func (a *Arena) stalls(snapshot *queue.Snapshot) (stalls []view.Stall, err error) {
	for _, terms := range a.terms() {
		var hopes []string // who takes the contest's jobs, or may soon
		a.crew.note(func() {
			for name, m := range a.crew.members {
				if fit := a.crew.fit(m, terms); m.present && !a.crew.drained[name] && (fit == view.Ready || fit == view.Untried) {
					hopes = append(hopes, name)
				}
			}
		})
		stall := view.Stall{Contest: terms.ID, Title: terms.Title}
		waiting := snapshot.Count(terms.ID)
		if snapshot.Background > 0 {
			final := a.queue.Unfinished(terms.ID, contest.Final)
			if waiting += final + a.queue.Unfinished(terms.ID, contest.Rejudge); final > 0 {
				claim, err := a.store.FinalClaim(terms.ID)
				if err != nil {
					return nil, err
				}
				if !slices.Contains(hopes, claim.Worker) {
					stall.FinalOn = claim.Worker
				}
			}
		}
		if stall.FinalOn != "" || waiting > 0 && len(hopes) == 0 {
			stalls = append(stalls, stall)
		}
	}
	return stalls, nil
}

// onWorker carries out and audits an action on a worker, after which all look again at what they may do.
func (s *Staff) onWorker(name, action, detail string, do func(Worker) error) error {
	a := s.arena
	a.managing.Lock()
	defer a.managing.Unlock()
	var worker Worker
	a.crew.note(func() {
		if m := a.crew.members[name]; m != nil {
			worker = m.Worker
		}
	})
	if worker.Name == "" {
		return contest.NotFound.RefuseInEnglish("unknown_worker", fmt.Sprintf("No worker is named %q. The Workers page lists them.", name))
	}
	err := do(worker)
	a.crew.regroup()
	return s.did(err, action, "%s", cmp.Or(detail, name))
}

// Drain lets a worker finish its job and gives it no more, also after either side restarts.
func (s *Staff) Drain(name string) error {
	if s.arena.options.Broker == nil {
		return contest.Conflict.RefuseInEnglish("no_workers", "The server is the only worker, so nothing would run. Pause the queue instead, or start it with --nats.")
	}
	return s.setDrained(name, "drain", true)
}

// Undrain undoes Drain.
func (s *Staff) Undrain(name string) error { return s.setDrained(name, "undrain", false) }

func (s *Staff) setDrained(name, action string, drained bool) error {
	c := s.arena.crew
	return s.onWorker(name, action, "", func(Worker) error {
		err := c.store.SetDrained(name, drained)
		if err == nil {
			c.note(func() { c.drained[name] = drained })
		}
		return err
	})
}

// RetryBaselines has a worker run all baselines again, as after its toolchain was mended.
func (s *Staff) RetryBaselines(name string) error {
	c := s.arena.crew
	return s.onWorker(name, "retry baselines", "", func(Worker) error {
		c.note(func() { clear(c.members[name].trials) })
		return nil
	})
}

// Admit lets a worker, and every machine like it, time a contest beside those that have so far.
func (s *Staff) Admit(contestID, name string) error {
	if _, err := s.arena.standings(contestID); err != nil {
		return err
	}
	c := s.arena.crew
	return s.onWorker(name, "admit", name+" to "+contestID, func(worker Worker) error {
		if err := c.store.AddMachine(contestID, worker.Machine); err != nil {
			return err
		}
		c.note(func() {
			if !slices.Contains(c.machines[contestID], worker.Machine) {
				c.machines[contestID] = append(c.machines[contestID], worker.Machine)
			}
		})
		return nil
	})
}
