// Package arena holds the use cases, and is the one place that decides who may
// see what. Methods of [Arena] are for the public, or for whoever holds the
// secret that they ask for. Methods of [Staff] need a credential to get at.
package arena

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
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
	options Options
	store   *store.Store
	queue   *queue.Queue
	crew    *crew
	now     func() time.Time

	setup         atomic.Pointer[setup]
	announcements atomic.Pointer[[]view.Announcement]
	configFault   atomic.Pointer[string]
	changes       changes
	guesses       guessLimit

	// managing is held while staff change the configuration, a schedule or the announcements.
	managing sync.Mutex
}

// setup is a configuration with the standings of its contests, in the same order.
type setup struct {
	config    *config.Config
	standings []*standings
}

// Open loads the configuration and picks up where the last server stopped.
func Open(options Options) (*Arena, error) {
	a := &Arena{options: options, store: options.Store, now: options.Now}
	a.setup.Store(&setup{})
	a.configFault.Store(new(""))
	loaded, err := options.Load()
	if err != nil {
		return nil, err
	}
	a.queue, err = queue.Open(a.store, queue.Options{Now: a.now, Changed: a.queueChanged, Progressed: a.progressed})
	if err != nil {
		return nil, err
	}
	if a.crew, err = openCrew(a.store, options.Broker); err != nil {
		return nil, err
	}
	if err := a.loadAnnouncements(); err != nil {
		return nil, err
	}
	return a, a.apply(loaded)
}

// apply puts a configuration in force.
func (a *Arena) apply(loaded *config.Config) error {
	if err := a.store.RegisterContests(loaded.Contests); err != nil {
		return fmt.Errorf("store the contests: %w", err)
	}
	next := &setup{config: loaded}
	for _, c := range loaded.Contests {
		s := a.find(c.ID)
		if s == nil {
			s = &standings{id: c.ID, store: a.store}
		}
		if err := s.reload(c); err != nil {
			return fmt.Errorf("read the leaderboard of %s: %w", c.ID, err)
		}
		next.standings = append(next.standings, s)
	}
	a.setup.Store(next)
	inUse := a.queue.Configure(loaded.Contests)
	a.expire()
	for _, s := range next.standings {
		if err := a.enterBaselines(s); err != nil {
			return fmt.Errorf("queue the baselines of %s: %w", s.id, err)
		}
	}
	a.crew.regroup()
	a.changedAll()
	return loaded.Prune(a.options.DataDir, inUse...)
}

// Now returns the arena's time.
func (a *Arena) Now() time.Time { return a.now() }

// Operator names who runs the arena.
func (a *Arena) Operator() contest.Operator { return a.setup.Load().config.Operator }

// Contests returns all contests, in the configuration's order. There is at least one.
func (a *Arena) Contests() []view.Contest {
	var all []view.Contest
	for _, s := range a.setup.Load().standings {
		all = append(all, a.describe(s))
	}
	return all
}

// Contest returns one contest.
func (a *Arena) Contest(id string) (view.Contest, error) {
	s, err := a.standings(id)
	if err != nil {
		return view.Contest{}, err
	}
	return a.describe(s), nil
}

// Task returns a contest to someone who may read its task, starter file and
// samples: anyone once it has opened, and before that only staff.
func (a *Arena) Task(id string, staff *Staff) (view.Contest, error) {
	c, err := a.Contest(id)
	if err == nil && c.Phase == contest.Upcoming && staff == nil {
		return view.Contest{}, refuseUpcoming()
	}
	return c, err
}

func (a *Arena) describe(s *standings) view.Contest {
	c, dates := s.terms()
	now := a.now()
	described := view.Contest{Contest: c, Dates: dates, Phase: dates.Phase(now), Frozen: dates.Frozen(now)}
	for _, announcement := range *a.announcements.Load() {
		if announcement.Contest == "" || announcement.Contest == c.ID {
			described.Announcements = append(described.Announcements, announcement)
		}
	}
	return described
}

func (a *Arena) find(id string) *standings {
	all := a.setup.Load().standings
	if i := slices.IndexFunc(all, func(s *standings) bool { return s.id == id }); i >= 0 {
		return all[i]
	}
	return nil
}

func (a *Arena) standings(id string) (*standings, error) {
	if s := a.find(id); s != nil {
		return s, nil
	}
	return nil, contest.NotFound.Refuse("unknown_contest", "There is no such contest. Check the address, or pick one on the start page.")
}

// Healthy returns an error if the database does not answer.
func (a *Arena) Healthy() error {
	_, err := a.store.Overrides("")
	return err
}
