package dispatch

import (
	"maps"
	"slices"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
	"flavium/queue"
)

// Workers returns who evaluates jobs, the server first.
func (d *Dispatcher) Workers() (view.Workers, error) {
	snapshot := d.queue.Snapshot()
	stalls, err := d.Stalls(snapshot)
	setups := d.Setups()
	d.mu.Lock()
	defer d.mu.Unlock()
	overview := view.Workers{Broker: d.broker, Stalls: stalls, Setups: setups}
	for _, name := range slices.Sorted(maps.Keys(d.members)) {
		if worker := d.describe(d.members[name], snapshot); worker.Local {
			overview.Workers = slices.Insert(overview.Workers, 0, worker)
		} else {
			overview.Workers = append(overview.Workers, worker)
		}
	}
	return overview, err
}

// describe needs the lock.
func (d *Dispatcher) describe(m *member, snapshot *queue.Snapshot) view.Worker {
	w := view.Worker{
		Name: m.Name, Local: m.local(), Machine: m.Machine, Drained: d.drained[m.Name],
		Done: m.done, Mean: m.busy / time.Duration(max(m.done, 1)), Trouble: m.trouble,
	}
	for _, claim := range snapshot.Running {
		if claim.Worker == m.Name {
			w.Job = new(claim.Describe())
		}
	}
	switch busy := w.Job != nil || m.qualifying || m.settingUp != nil; {
	case !m.present:
		w.State = view.WorkerGone
	case w.Drained && busy:
		w.State = view.WorkerDraining
	case w.Drained:
		w.State = view.WorkerDrained
	case m.settingUp != nil:
		w.State = view.WorkerSettingUp
	case m.qualifying:
		w.State = view.WorkerTrying
	case busy:
		w.State = view.WorkerRunning
	default:
		w.State = view.WorkerIdle
	}
	for _, c := range d.contests {
		w.Contests = append(w.Contests, d.fitness(m, c))
	}
	return w
}

// fitness needs the lock.
func (d *Dispatcher) fitness(m *member, c *contest.Contest) view.Fitness {
	f := view.Fitness{Contest: c.ID, Title: c.Title, Fit: d.fit(m, c), TimedOn: slices.Clone(d.machines[c.ID])}
	if q := m.qualifications[c.ID]; q.contest == c {
		f.Fault, f.Time = q.fault, q.time
	}
	if len(c.Baselines) > 0 {
		f.Baseline = c.Baselines[0].Name
	}
	for _, baseline := range d.options.Scoreboard(c.ID).For(scoreboard.Staff).Baselines() {
		if baseline.Pseudonym == f.Baseline {
			f.Reference = baseline.Time
		}
	}
	return f
}

// Stalls finds the jobs that wait in vain. It makes a query only during a final.
func (d *Dispatcher) Stalls(snapshot *queue.Snapshot) (stalls []view.Stall, err error) {
	for _, c := range d.configured() {
		candidates := d.candidates(c)
		stall := view.Stall{Contest: c.ID, Title: c.Title}
		waiting := snapshot.Count(c.ID)
		if snapshot.Background > 0 {
			final := d.queue.Unfinished(c.ID, contest.Final)
			if waiting += final + d.queue.Unfinished(c.ID, contest.Rejudge); final > 0 {
				claim, err := d.store.FinalClaim(c.ID)
				if err != nil {
					return nil, err
				}
				if !slices.Contains(candidates, claim.Worker) {
					stall.FinalOn = claim.Worker
				}
			}
		}
		if stall.FinalOn != "" || waiting > 0 && len(candidates) == 0 || d.waitsForALanguage(c, snapshot, candidates) {
			stalls = append(stalls, stall)
		}
	}
	return stalls, nil
}

// candidates names the workers that take a contest's jobs, or may once they have qualified.
func (d *Dispatcher) candidates(c *contest.Contest) (names []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for name, m := range d.members {
		if fit := d.fit(m, c); m.present && !d.drained[name] && (fit == view.Ready || fit == view.Untried) {
			names = append(names, name)
		}
	}
	return names
}

// waitsForALanguage reports whether one of a contest's uploads is in a language that every candidate lacks.
func (d *Dispatcher) waitsForALanguage(c *contest.Contest, snapshot *queue.Snapshot, candidates []string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(snapshot.Waiting, func(place queue.Place) bool {
		return place.Contest == c.ID && !slices.ContainsFunc(candidates, func(name string) bool { return d.members[name].lacks(c, place.Language) == "" })
	})
}
