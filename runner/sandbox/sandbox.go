//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
)

// Options configure a sandbox.
type Options struct {
	// CPUs is how many CPUs are reserved for timed steps. Zero reserves all but
	// one. A negative number says that times do not matter: it reserves none, leaves
	// affinity and priority alone, and no step counts as disturbed.
	CPUs int
}

var errClosed = errors.New("the sandbox is closed")

// A Sandbox runs steps. It is safe for concurrent use; steps take turns.
type Sandbox struct {
	setup       setup
	confinement Confinement
	claims      []claim
	releaseCPUs func()
	workspaces  atomic.Int64 // how many there have been

	turn   chan struct{} // full while someone talks to the helper; guards the rest
	helper *client       // nil after its death
	closed bool
	speeds speedHistory
}

// Open returns a sandbox with the strongest confinement to be had. The caller
// decides whether that is enough. Until Close, the whole process keeps off the
// reserved CPUs.
func Open(options Options) (*Sandbox, error) {
	return open(options, modes())
}

func open(options Options, modes []mode) (*Sandbox, error) {
	cpus, release, err := reserveCPUs(options.CPUs)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{turn: make(chan struct{}, 1), releaseCPUs: release}
	s.setup = setup{CPUs: cpus, Filter: canFilter()}
	var obstacles obstacles
	s.setup.Cgroups, s.claims, obstacles.cgroups = claimCgroups()
	if s.setup.TimesMatter = options.CPUs >= 0; s.ReservedCPUs() > 0 {
		priority, claims := claimPriority(s.setup.Cgroups)
		s.setup.Priority, s.claims = priority, append(s.claims, claims...)
	}

	seen, err := s.tryModes(modes, &obstacles)
	if err != nil && obstacles.cgroups == nil { // the cgroups may be what failed
		s.setup.Cgroups, s.setup.Priority.Cgroup, obstacles.cgroups = cgroups{}, "", err
		seen, err = s.tryModes(modes, &obstacles)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("no step can run on this host: %w", err), s.Close())
	}
	s.confinement = confinementOf(s.setup, seen, obstacles)
	s.confinement.Findings = append(s.confinement.Findings, rlimitsFinding(s.helper.LowRlimits))
	return s, nil
}

// tryModes settles on the first mode in which the self-test runs.
func (s *Sandbox) tryModes(modes []mode, obstacles *obstacles) (seen selfView, err error) {
	for _, s.setup.Mode = range modes {
		if seen, err = s.selfTest(); err == nil {
			break
		}
		s.dropHelper()
		if s.setup.Mode.Namespaces {
			obstacles.namespaces = err
		}
	}
	return seen, err
}

// Confinement says what holds.
func (s *Sandbox) Confinement() Confinement { return s.confinement }

// Close waits for a running step, then erases every workspace and ends the helper.
func (s *Sandbox) Close() error {
	s.turn <- struct{}{}
	defer s.endTurn()
	if s.closed {
		return nil
	}
	s.closed = true
	if s.helper != nil {
		s.helper.close()
	}
	s.releaseCPUs()
	var err error
	for _, claim := range s.claims {
		err = errors.Join(err, claim.release())
	}
	return err
}

func (s *Sandbox) takeTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Sandbox) endTurn() { <-s.turn }

// withHelper calls use with a live helper, and starts a new one if the last has
// died. The caller has the turn.
func (s *Sandbox) withHelper(use func(*client) error) (err error) {
	if s.closed {
		return errClosed
	}
	for range 2 {
		if s.helper == nil {
			if s.helper, err = startHelper(s.setup); err != nil {
				return err
			}
		}
		err = use(s.helper)
		if errors.Is(err, errHelperGone) || errors.Is(err, errHelperDied) {
			s.dropHelper()
		}
		if !errors.Is(err, errHelperGone) {
			break
		}
	}
	return err
}

// dropHelper kills the helper, which would else remove what the next one needs.
func (s *Sandbox) dropHelper() {
	if s.helper != nil {
		_ = s.helper.cmd.Process.Kill()
		s.helper.close()
		s.helper = nil
	}
}

// chooseDir decides where the current mode keeps its workspaces.
func (s *Sandbox) chooseDir() error {
	if s.setup.Mode.Namespaces {
		s.setup.Dir = privateDir
		return nil
	}
	claim, err := claimDir(os.TempDir(), removeTree)
	if err != nil {
		return err
	}
	s.claims, s.setup.Dir = append(s.claims, claim), claim.path
	return os.Chmod(claim.path, 0o711)
}
