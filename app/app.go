// Package app builds a server from its parts, and stops them in order.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/api"
	"flavium/app/arena"
	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/app/web"
	"flavium/queue/dispatch"
	"flavium/queue/remote"
	"flavium/runner"
	"flavium/runner/sandbox"
)

// Options say how to run a server.
type Options struct {
	Config     string
	Data       string
	Listen     string
	Site       api.Site
	AdminToken string
	LogBudget  contest.Bytes // 0 is the default
	// Sandbox runs this machine's jobs. The caller has judged its confinement, and closes it.
	Sandbox *sandbox.Sandbox
	// Broker, if it has a URL, adds the workers that answer there.
	Broker         remote.Broker
	WorkerDeadline time.Duration // 0 is the default
	// Reloads, unless nil, has the configuration read again for each signal. One that comes before Run waits for it.
	Reloads <-chan os.Signal
	// Now is the clock; nil is the real one.
	Now func() time.Time
}

// Server is an arena that is listening.
type Server struct {
	Arena *arena.Arena
	// URL is where visitors reach it, with no slash at its end.
	URL string

	options  Options
	lock     io.Closer
	store    *store.Store
	hub      *live.Hub
	http     *fiber.App
	listener net.Listener
	fleet    *remote.Fleet // nil without a broker
}

// Open gets a server ready. Call Run next, which also releases it.
// The end of the context breaks off any load of the configuration, later ones too.
func Open(ctx context.Context, options Options) (_ *Server, err error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Server{options: options, hub: live.NewHub(web.MaxStreams(), func() []byte { return web.Heartbeat(options.Now()) })}
	defer func() {
		if err != nil {
			s.hub.Close()
			err = errors.Join(err, s.release())
		}
	}()
	if s.lock, err = store.Lock(options.Data); err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", options.Listen); err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	if s.store, err = store.OpenForServer(ctx, options.Data); err != nil {
		return nil, err
	}
	s.store.LogLimit = options.LogBudget
	var broker *view.Broker
	if options.Broker.URL != "" {
		if s.fleet, err = remote.Dial(options.Broker, options.WorkerDeadline); err != nil {
			return nil, err
		}
		broker = s.fleet.Status()
	}
	confinement := options.Sandbox.Confinement()
	s.Arena, err = arena.Open(arena.Options{
		Store: s.store, Hub: s.hub, DataDir: options.Data, Now: options.Now, AdminToken: options.AdminToken, Broker: broker,
		Confinement: view.Confinement{Whole: confinement.Whole(), Summary: confinement.Summary()},
		Load: func() (*config.Config, error) {
			return config.Load(ctx, options.Config, config.Options{DataDir: options.Data, Hidden: logFiles()})
		},
	})
	if err != nil {
		return nil, err
	}
	if err := store.NoteConfig(options.Data, options.Config); err != nil {
		return nil, err
	}
	s.http, s.URL = web.New(s.Arena, s.hub, options.Site, s.store), "http://"+reachable(s.listener.Addr().(*net.TCPAddr))
	if options.Site.BaseURL != nil {
		s.URL = options.Site.BaseURL.String()
	}
	return s, nil
}

// logFiles returns the files that the server's output goes to, which no job may see.
func logFiles() (files []string) {
	for _, descriptor := range []string{"1", "2"} {
		path, err := os.Readlink("/proc/self/fd/" + descriptor)
		if info, statErr := os.Stat(path); err == nil && statErr == nil && filepath.IsAbs(path) && info.Mode().IsRegular() {
			files = append(files, path)
		}
	}
	return files
}

func reachable(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("localhost:%d", address.Port)
	}
	return address.String()
}

// Address returns the host and port that the server listens on.
func (s *Server) Address() string { return s.listener.Addr().String() }

// requestGrace is how long requests under way get to end when the server stops.
const requestGrace = 2 * time.Second

// Run serves until the context ends. A running job then goes back to its place in the queue.
func (s *Server) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var parts sync.WaitGroup
	var failure error
	parts.Go(func() {
		defer stop()
		if err := s.http.Listener(s.listener); ctx.Err() == nil {
			failure = err
		}
	})
	parts.Go(func() { s.Arena.KeepTime(ctx) })
	parts.Go(func() { s.reloadOnSignal(ctx) })
	parts.Go(func() {
		box := s.options.Sandbox
		s.Arena.Dispatcher().Work(ctx, dispatch.Worker{Name: dispatch.ServerWorker, Machine: box.Machine(), Evaluate: runner.New(box).Evaluate})
	})
	if s.fleet != nil {
		parts.Go(func() { s.fleet.Run(ctx, s.Arena.Dispatcher()) })
	}

	<-ctx.Done()
	s.Arena.Dispatcher().Close()
	s.hub.Close()
	if err := s.http.ShutdownWithTimeout(requestGrace); err != nil {
		slog.Debug("some connections were still open at shutdown", "error", err)
	}
	_ = s.listener.Close() // in case serving had not begun
	parts.Wait()
	s.listener = nil
	return errors.Join(failure, s.release())
}

func (s *Server) reloadOnSignal(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.options.Reloads:
		}
		if _, err := s.Arena.Console().Reload(); err == nil {
			slog.Info("the configuration was reloaded")
		} else if ctx.Err() == nil {
			slog.Error("the configuration was not reloaded", "error", err)
		}
	}
}

func (s *Server) release() (err error) {
	if s.fleet != nil {
		s.fleet.Close()
	}
	if s.listener != nil {
		err = s.listener.Close()
	}
	if s.store != nil {
		err = errors.Join(err, s.store.Close())
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
	return err
}
