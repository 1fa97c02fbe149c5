//go:build linux

package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"
)

// helperName is the argv[0] that turns any program with this package into a helper.
const helperName = "flavium-sandbox"

// Packages are initialised as soon as their imports are. This one imports neither
// net nor regexp, so a helper skips most of the server's libraries, which would
// triple its heap and make every reaper dearer to fork.
func init() {
	if len(os.Args) == 1 && os.Args[0] == helperName {
		// The main thread is locked to this goroutine, and so never becomes a cell's.
		go func() {
			serve()
			os.Exit(0)
		}()
		select {}
	}
}

// A site is where steps run: in namespaces, or in plain folders.
type site interface {
	openWorkspace(openRequest) error
	closeWorkspace(dir string) error
	// newRoom runs on the cell's thread. It returns a room to close even with an error.
	newRoom() (room, error)
}

// helper is the state of the helper process.
type helper struct {
	setup
	link   *link
	site   site
	filter filter
	pump   *pump
	meter  *meter

	spare    chan *cell // the next step's, once it is ready
	clearing sync.WaitGroup
	used     chan struct{} // one for each cell that is being cleared, so that they cannot pile up
}

// serve answers the server until it closes the socket or dies.
func serve() {
	link, err := newLink(unix.Stdin)
	if err != nil {
		return
	}
	h := &helper{link: link, spare: make(chan *cell, 1), used: make(chan struct{}, 3)}
	if h.setup, err = receive[setup](link); err != nil {
		return
	}
	ready, err := h.start()
	h.answer(reply{Ready: ready}, err)
	if err != nil {
		return
	}
	go h.prepare()

	work := make(chan func())
	go h.listen(work)
	for do := range work {
		do()
	}
	h.finish()
}

// listen passes requests on, and stays free to hear of a stop.
func (h *helper) listen(work chan<- func()) {
	defer close(work)
	stop := func() {}
	for {
		req, err := receive[request](h.link)
		stop() // any other request comes after the last has had its reply
		if err != nil {
			return
		}
		switch {
		case req.Open != nil:
			work <- func() { h.open(*req.Open) }
		case req.Close != "":
			work <- func() { h.answer(reply{}, h.site.closeWorkspace(req.Close)) }
		case req.Run != nil:
			ctx, cancel := context.WithCancel(context.Background())
			stop = cancel
			files := h.link.takeFiles()
			work <- func() { h.run(ctx, req.Run, files) }
		}
	}
}

// start sets what every step inherits from this process, and builds the site.
func (h *helper) start() (ready readiness, err error) {
	// A handled signal is back at its default in a step; an ignored one would stay so.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGTERM, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU, unix.SIGCONT)
	unix.Umask(0o022)
	inherited, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return ready, err
	}
	for _, entry := range inherited {
		unix.CloseOnExec(int(number(entry.Name())))
	}
	if ready.LowRlimits, err = setRlimits(); err != nil {
		return ready, err
	}
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return ready, fmt.Errorf("hide the helper's memory: %w", err)
	}
	if h.pump, err = newPump(h.Priority); err != nil {
		return ready, err
	}
	h.meter = newMeter(h.setup, h.pump)
	if h.Filter {
		h.filter = newFilter(h.Cgroups.Version == 2)
	}
	if !h.Mode.Namespaces {
		h.site, err = newPlainSite(h.setup)
		return ready, err
	}
	isolated, err := newIsolatedSite(h.Mode)
	h.site = isolated
	ready.Overlays = err == nil && isolated.overlays
	return ready, err
}

// answer ignores a server that is gone, which listen notices.
func (h *helper) answer(r reply, err error, files ...*os.File) {
	if err != nil {
		r, files = reply{Error: err.Error(), UnderWay: r.UnderWay}, nil
	}
	_ = send(h.link, r, files...)
}

func (h *helper) open(req openRequest) {
	var dir *os.File
	err := h.site.openWorkspace(req)
	if err == nil {
		dir, err = openFile(req.Dir, unix.O_DIRECTORY)
	}
	h.answer(reply{}, err, dir)
	dir.Close()
}

func (h *helper) prepare() { h.spare <- h.newCell() }

func (h *helper) run(ctx context.Context, req *runRequest, files []*os.File) {
	c := <-h.spare
	if !c.usable() { // what was wrong when it was made may have passed
		c.close()
		c = h.newCell()
	}
	go h.prepare()
	underWay := false
	exit, reference, err := c.run(ctx, req, files, func(pid int) {
		if underWay = true; !h.Mode.Namespaces {
			h.answer(reply{Started: pid}, nil)
		}
	})
	closeAll(files)
	h.answer(reply{Exit: exit, Reference: reference, UnderWay: underWay}, err)
	h.used <- struct{}{}
	h.clearing.Go(func() {
		c.close()
		<-h.used
	})
}

// finish removes what the sandbox has on the host, since the server may be dead.
func (h *helper) finish() {
	(<-h.spare).close()
	h.pump.thread.end()
	h.clearing.Wait()
	if !h.Mode.Namespaces {
		_ = removeTree(h.Dir)
	}
	for _, dir := range h.Cgroups.dirs() {
		_ = removeCgroups(dir)
	}
	if h.Priority.Cgroup != "" {
		_ = removeCgroup(h.Priority.Cgroup)
	}
}
