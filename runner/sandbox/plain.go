//go:build linux

package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A plainSite runs steps in temporary folders of the host, which they can leave.
type plainSite struct {
	dir   string
	owner int
}

func newPlainSite(config setup) (plainSite, error) {
	// Orphans come to the helper, so a daemon can be found.
	err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return plainSite{config.Dir, config.Mode.owner()}, err
}

func (s plainSite) openWorkspace(req openRequest) error {
	return cmp.Or(os.MkdirAll(req.Dir, 0o700), os.Chmod(req.Dir, 0o700), os.Chown(req.Dir, s.owner, s.owner))
}

func (plainSite) closeWorkspace(dir string) error { return removeTree(dir) }

func (s plainSite) newRoom() (room, error) {
	r := &plainRoom{site: s}
	// A work directory of the thread's own. Containers may refuse; with one step
	// at a time, the process's does as well.
	_ = unix.Unshare(unix.CLONE_FS)
	return r, nil
}

type plainRoom struct {
	site plainSite
	dir  string
}

func (*plainRoom) usable() bool       { return true }
func (*plainRoom) full() bool         { return false }
func (*plainRoom) abandoned() bool    { return false }
func (*plainRoom) place(*unix.CPUSet) {}

// gather copies the script, whose path may have spaces or be closed to the step.
func (r *plainRoom) gather(req *runRequest) (err error) {
	for _, path := range req.Mounts {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("show %s: %w", path, err)
		}
	}
	if r.dir, err = os.MkdirTemp(r.site.dir, "step-"); err != nil {
		return err
	}
	owner := r.site.owner
	if err := cmp.Or(os.Chmod(r.dir, 0o755), makeDirs(r.dir, owner, "script", "work", "home", "tmp")); err != nil {
		return err
	}
	script, err := openRegular(req.Script)
	if err != nil {
		return fmt.Errorf("cannot start the script: %w", err)
	}
	defer script.Close()
	if req.ShowFolder {
		return newCopier(owner, 0).between(context.Background(), filepath.Dir(req.Script), r.dir+"/script")
	}
	info, err := script.Stat()
	if err != nil {
		return err
	}
	return writeCopy(filepath.Join(r.dir, "script", info.Name()), script, info.Mode().Perm())
}

func (r *plainRoom) furnish(ctx context.Context, req *runRequest, inputs []*os.File, attr *syscall.SysProcAttr) (layout, error) {
	attr.Pdeathsig = unix.SIGKILL
	script, err := scriptPath(r.dir, req.Script)
	l := layout{base: r.dir, work: r.dir + "/work", script: r.dir + "/" + script, home: r.dir + "/home", tmp: r.dir + "/tmp"}
	switch req.Work {
	case Keep:
		l.work = req.Workspace.Dir
		err = cmp.Or(err, r.site.openWorkspace(req.Workspace)) // a step may have closed it
	case Discard:
		err = cmp.Or(err, newCopier(r.site.owner, req.Workspace.Disk).between(ctx, req.Workspace.Dir, l.work))
	}
	return l, cmp.Or(err, placeInputs(r.dir, req.Args, inputs), unix.Chdir(l.work))
}

// wait reaps orphans too, until the script ends.
func (*plainRoom) wait(pid int) (unix.WaitStatus, unix.Rusage, error) {
	for {
		if reaped, status, usage, err := waitFor(-1, 0); reaped == pid || err != nil {
			return status, usage, err
		}
	}
}

func (*plainRoom) kill(pid int) { _ = unix.Kill(-pid, unix.SIGKILL) }

// empty kills the helper's children, then theirs as they become the helper's.
func (r *plainRoom) empty(pid int) {
	r.kill(pid)
	for {
		reaped, _, _, err := waitFor(-1, unix.WNOHANG)
		if err != nil {
			return
		}
		if reaped == 0 {
			killChildren()
		}
	}
}

func killChildren() {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		stat := []byte(readControl("/proc/"+entry.Name(), "stat"))
		// After the name come the state, the parent and the process group.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if pid := int(number(entry.Name())); pid > 0 && len(fields) > 2 && int(number(fields[1])) == os.Getpid() {
			_ = unix.Kill(pid, unix.SIGKILL)
			// A step has its own session, so the group holds nobody else.
			if group := int(number(fields[2])); group > 1 {
				_ = unix.Kill(-group, unix.SIGKILL)
			}
		}
	}
}

func (r *plainRoom) close() {
	if r.dir != "" {
		_ = removeTree(r.dir) // or else with the sandbox's folder
	}
}

// makeDirs makes folders that belong to the steps.
func makeDirs(parent string, owner int, names ...string) error {
	for _, name := range names {
		path := parent + "/" + name
		if err := cmp.Or(os.Mkdir(path, 0o755), os.Chown(path, owner, owner)); err != nil {
			return err
		}
	}
	return nil
}
