// Package arena holds the use cases. Methods of [Arena] are for the public, or for
// whoever holds the secret that they ask for. Methods of [Staff] need a credential to get at.
//
// Package scoreboard decides who stands where and what is allowed. This package
// keeps each contest's scoreboard in step with the database: see [Arena.change].
package arena

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
	"flavium/queue/dispatch"
)

// Options are what an arena is made of.
type Options struct {
	Store   *store.Store
	Hub     *live.Hub
	DataDir string
	Now     func() time.Time
	// Load reads the configuration, at the start and for each reload.
	Load        func() (*config.Config, error)
	AdminToken  string // a valid staff token, unless empty
	Confinement view.Confinement
	Broker      *view.Broker // nil if the server works alone
}

// Arena runs the contests of one configuration.
type Arena struct {
	options    Options
	store      *store.Store
	queue      *queue.Queue
	dispatcher *dispatch.Dispatcher
	now        func() time.Time

	setup         atomic.Pointer[setup]
	announcements atomic.Pointer[[]view.Announcement]
	configFault   atomic.Pointer[string]
	curves        curves
	changes       changes
	guesses       *rate.Limiter
	oldKitInUse   bool // when the kits were last pruned; under reloading

	reloading  sync.Mutex // held for a reload, and to prune kits
	announcing sync.Mutex // held from storing an announcement until it is in memory
}

// setup is a configuration in force.
type setup struct {
	config   *config.Config
	contests []*hosted // in the configuration's order
	// known also has the contests that a reload has removed, since their jobs may still be running.
	known map[string]*hosted
}

// Open loads the configuration and picks up where the last server stopped.
func Open(options Options) (*Arena, error) {
	a := &Arena{options: options, store: options.Store, now: options.Now, guesses: rate.NewLimiter(guessesPerSecond, guessesAtOnce)}
	a.setup.Store(&setup{known: map[string]*hosted{}})
	a.configFault.Store(new(""))
	loaded, err := options.Load()
	if err != nil {
		return nil, err
	}
	a.queue, err = queue.Open(a.store, queue.Options{Now: a.now, Ended: a.jobsEnded, Changed: a.queueChanged, Progressed: a.progressed})
	if err != nil {
		return nil, err
	}
	a.dispatcher, err = dispatch.Open(dispatch.Options{
		Store: a.store, Queue: a.queue, Now: a.now, Broker: options.Broker, Changed: a.staffChanged,
		Scoreboard: func(id string) *scoreboard.Scoreboard { return a.setup.Load().known[id].current.Load() },
	})
	if err != nil {
		return nil, err
	}
	if err := a.loadAnnouncements(); err != nil {
		return nil, err
	}
	if _, err := a.configure(loaded); err != nil {
		return nil, err
	}
	a.pruneKits()
	return a, nil
}

// Dispatcher returns what hands the arena's jobs to workers.
func (a *Arena) Dispatcher() *dispatch.Dispatcher { return a.dispatcher }

// Now returns the arena's time.
func (a *Arena) Now() time.Time { return a.now() }

// Operator names who runs the arena.
func (a *Arena) Operator() contest.Operator { return a.setup.Load().config.Operator }

// Healthy returns an error if the database does not answer.
func (a *Arena) Healthy() error { return a.store.Ping() }

// find returns a contest of the configuration in force.
func (a *Arena) find(id string) (*hosted, error) {
	contests := a.setup.Load().contests
	if i := slices.IndexFunc(contests, func(h *hosted) bool { return h.id == id }); i >= 0 {
		return contests[i], nil
	}
	return nil, contest.NotFound.Refuse("unknown_contest", "There is no such contest. Check the address, or pick one on the start page.")
}

func (a *Arena) scoreboard(contestID string) (*scoreboard.Scoreboard, error) {
	h, err := a.find(contestID)
	if err != nil {
		return nil, err
	}
	return h.current.Load(), nil
}

// jobsEnded publishes what the queue has stored. The jobs of a rejudge or a final count only once the last has ended.
func (a *Arena) jobsEnded(jobs ...*queue.Job) {
	type batch struct {
		contest string
		purpose contest.Purpose
	}
	ended := map[batch][]int64{}
	for _, job := range jobs {
		key := batch{job.Contest, job.Purpose}
		ended[key] = append(ended[key], job.SubmissionID)
	}
	for key, submissions := range ended {
		h := a.setup.Load().known[key.contest]
		if h == nil {
			continue
		}
		if key.purpose == contest.Judge {
			a.publish(h, touched{submissions: submissions})
		} else if running, _ := a.store.BatchRunning(key.contest, key.purpose); !running { // publishing meets any error again
			a.publish(h, touched{batches: true})
		}
	}
}
