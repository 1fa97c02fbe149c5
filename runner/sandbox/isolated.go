//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// privateDir holds the workspaces in the helper's own mount namespace. Any folder
// would do that every host has and no contest needs; the host does not see it change.
const privateDir = "/sys/class"

const hostname = "sandbox"

// An isolatedSite runs each step in namespaces of its own.
type isolatedSite struct {
	mode     mode
	template *os.File
	overlays bool
	nursery  *nursery // nil until the first room is made
}

func newIsolatedSite(mode mode) (*isolatedSite, error) {
	// From here on, the host's new mounts reach the helper and none go back.
	if err := mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return nil, err
	}
	// Unbindable keeps the workspaces out of a step that is shown /sys.
	if err := cmp.Or(mountTmpfs(privateDir, ""), mount("", privateDir, "", unix.MS_UNBINDABLE, ""), unix.Sethostname([]byte(hostname))); err != nil {
		return nil, err
	}
	template, err := newTemplate()
	s := &isolatedSite{mode: mode, template: template}
	s.overlays = err == nil && s.tryOverlay() == nil
	return s, err
}

func (s *isolatedSite) mountOverlay(lower, scratch, target string) error {
	extra := "redirect_dir=on" // lets a step rename a folder
	if s.mode.UserNamespace {
		extra = "userxattr"
	}
	options := fmt.Sprintf("lowerdir=%s,upperdir=%s/work,workdir=%[2]s/overlay,%s", lower, scratch, extra)
	return mount("overlay", target, "overlay", unix.MS_NOSUID|unix.MS_NODEV, options)
}

// tryOverlay tests that overlays work in full. In a user namespace before Linux
// 6.6 they mount, but cannot replace a folder.
func (s *isolatedSite) tryOverlay() error {
	const dir = privateDir + "/overlay-test" // an overlay refuses layers on an unbindable mount
	if err := s.openWorkspace(openRequest{Dir: dir}); err != nil {
		return err
	}
	defer s.closeWorkspace(dir) //nolint:errcheck // it holds a few empty folders
	if err := cmp.Or(makeDirs(dir, -1, "lower", "lower/d", "work", "overlay", "both"), s.mountOverlay(dir+"/lower", dir, dir+"/both")); err != nil {
		return err
	}
	return cmp.Or(os.Remove(dir+"/both/d"), os.Mkdir(dir+"/both/d", 0o755))
}

func (s *isolatedSite) openWorkspace(req openRequest) error {
	_ = s.closeWorkspace(req.Dir) // left by an attempt that failed
	if err := os.Mkdir(req.Dir, 0o700); err != nil {
		return err
	}
	return mountTmpfs(req.Dir, fmt.Sprintf("uid=%d,gid=%[1]d,%s", jobID, tmpfsSize(req.Disk, unix.Statfs_t{})))
}

func (*isolatedSite) closeWorkspace(dir string) error {
	err := cmp.Or(unix.Unmount(dir, unix.MNT_DETACH), unix.Rmdir(dir))
	if errors.Is(err, fs.ErrNotExist) { // it went with an earlier helper
		return nil
	}
	return err
}

// An isolatedRoom is a copy of the template, with its own processes and one tmpfs
// for all that a step writes outside a kept workspace.
type isolatedRoom struct {
	site    *isolatedSite
	reaper  reaper
	scratch *os.File

	script, workspace graft
	mounts            []graft
	kept              bool // the workspace is written to
}

// newReaper replaces a nursery that somebody has killed.
func (s *isolatedSite) newReaper() (r reaper, err error) {
	if s.nursery != nil && !s.nursery.alive() {
		unix.Close(s.nursery.socket)
		s.nursery = nil
	}
	if s.nursery == nil {
		if s.nursery, err = startNursery(s.template); err != nil {
			return r, err
		}
	}
	return s.nursery.newReaper()
}

func (s *isolatedSite) newRoom() (_ room, err error) {
	r := &isolatedRoom{site: s}
	if r.reaper, err = s.newReaper(); err != nil {
		return r, err
	}
	if err := r.reaper.join(); err != nil {
		return r, err
	}
	err = cmp.Or(
		mountTmpfs(scratchDir, ""),
		makeDirs(scratchDir, jobID, "tmp", "shm", "home", "work", "overlay", "base", "base/work", "base/script"),
		bind(scratchDir+"/tmp", rootDir+"/tmp"),
		bind(scratchDir+"/shm", rootDir+"/dev/shm"),
		bind(scratchDir+"/home", rootDir+homeDir),
		bind(scratchDir+"/base", rootDir+baseDir),
		makeReadOnly(rootDir+baseDir),
	)
	if err == nil {
		r.scratch, err = openFile(scratchDir, unix.O_PATH)
	}
	return r, err
}

func (r *isolatedRoom) usable() bool { return r.reaper.alive() }

func (r *isolatedRoom) place(cpus *unix.CPUSet) { _ = unix.SchedSetaffinity(r.reaper.pid, cpus) }

func (r *isolatedRoom) gather(req *runRequest) (err error) {
	shown := req.Script
	if _, err := os.Stat(shown); err != nil {
		return fmt.Errorf("cannot start the script: %w", err)
	}
	if req.ShowFolder {
		shown = filepath.Dir(shown)
	}
	if r.script, err = cutGraft(shown, readOnly); err != nil {
		return err
	}
	if r.kept = req.Work == Keep; req.Work != Empty {
		if r.workspace, err = cutGraft(req.Workspace.Dir, writable); err != nil {
			return err
		}
	}
	// A link is shown at its target too, because programs look for their files there.
	var targets []string
	for _, path := range req.Mounts {
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
			targets = append(targets, target)
		}
	}
	for _, path := range append(targets, slices.Sorted(slices.Values(req.Mounts))...) {
		g, err := cutGraft(path, readOnly)
		if err != nil {
			return err
		}
		r.mounts = append(r.mounts, g)
	}
	return nil
}

func (r *isolatedRoom) furnish(ctx context.Context, req *runRequest, inputs []*os.File, attr *syscall.SysProcAttr) (layout, error) {
	const base = scratchDir + "/base" // baseDir, but writable
	attr.Cloneflags = unix.CLONE_NEWCGROUP
	script, err := scriptPath(base, req.Script)
	l := layout{base: baseDir, work: baseDir + "/work", script: baseDir + "/" + script, home: homeDir, tmp: "/tmp"}
	target := "/script"
	if !req.ShowFolder {
		target += "/" + filepath.Base(req.Script)
		err = cmp.Or(err, unix.Mknod(base+target, unix.S_IFREG, 0))
	}
	err = cmp.Or(err,
		r.script.plant(rootDir+baseDir+target),
		placeInputs(base, req.Args, inputs),
		r.mountWork(ctx, req, rootDir+l.work),
		r.limitDisk(req.Limits.Disk),
	)
	if err != nil {
		return l, err
	}
	// The host's files are in no mount of this namespace, so the chroot is not what
	// hides them. It hides the scaffolding, and bars the step from user namespaces.
	if err := cmp.Or(unix.Chroot(rootDir), unix.Chdir(l.work)); err != nil {
		return l, fmt.Errorf("enter the step's root: %w", err)
	}
	for _, g := range r.mounts {
		err = cmp.Or(err, g.plant(g.tree.Name()))
	}
	return l, cmp.Or(err, makeReadOnly("/"))
}

func (r *isolatedRoom) mountWork(ctx context.Context, req *runRequest, target string) error {
	const fresh = scratchDir + "/work"
	switch req.Work {
	case Keep:
		return r.workspace.plant(target)
	case Empty:
		return bind(fresh, target)
	}
	if err := r.workspace.plant(lowerDir); err != nil {
		return err
	}
	if r.site.overlays {
		return r.site.mountOverlay(lowerDir, scratchDir, target)
	}
	return cmp.Or(newCopier(jobID, req.Workspace.Disk).between(ctx, lowerDir, fresh), bind(fresh, target))
}

// limitDisk leaves room for so many bytes beyond what the scratch holds now.
func (r *isolatedRoom) limitDisk(disk int64) error {
	if disk <= 0 {
		return nil
	}
	var stat unix.Statfs_t
	if err := unix.Fstatfs(int(r.scratch.Fd()), &stat); err != nil {
		return err
	}
	return mount("", scratchDir, "", unix.MS_REMOUNT|unix.MS_NOSUID|unix.MS_NODEV, tmpfsSize(disk, stat))
}

func (r *isolatedRoom) full() bool {
	return isFull(r.scratch) || r.kept && isFull(r.workspace.tree)
}

func (*isolatedRoom) wait(pid int) (unix.WaitStatus, unix.Rusage, error) {
	_, status, usage, err := waitFor(pid, 0)
	return status, usage, err
}

// A process 1 that is killed gives up its root before it takes the others along,
// but cannot be waited for until they are gone.
func (*isolatedRoom) abandoned() bool {
	_, err := os.Readlink("/proc/1/root")
	return errors.Is(err, fs.ErrNotExist)
}

func (r *isolatedRoom) kill(int) { r.reaper.kill() }

func (r *isolatedRoom) empty(int) {
	r.reaper.kill()
	// With CLONE_PARENT, the script can give this thread more children. Process 1
	// cannot end before they are reaped.
	for err := error(nil); err == nil; {
		_, _, _, err = waitFor(-1, unix.WALL|unix.WNOTHREAD)
	}
	r.reaper.wait()
}

func (r *isolatedRoom) close() {
	r.reaper.kill()
	r.reaper.wait()
	r.reaper.pidfd.Close()
	r.scratch.Close()
	for _, g := range append(r.mounts, r.script, r.workspace) {
		g.tree.Close()
	}
}
