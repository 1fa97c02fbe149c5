//go:build linux

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cgroups names the directories of one cgroup. On v2 they are all the same. The
// zero value is no cgroup.
type cgroups struct {
	Version           int
	Memory, Pids, CPU string
}

// serverLeaf is where the server moves on v2, whose cgroups hold either processes
// or limited children.
const serverLeaf = "flavium-server"

// dirs lists each directory once.
func (c cgroups) dirs() []string {
	if c.Version == 0 {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values([]string{c.Memory, c.Pids, c.CPU})))
}

func (c cgroups) child(name string) cgroups {
	return cgroups{c.Version, filepath.Join(c.Memory, name), filepath.Join(c.Pids, name), filepath.Join(c.CPU, name)}
}

// claimCgroups makes a cgroup beneath this process's own, for the steps' cgroups.
// The claims need releasing even after an error.
func claimCgroups() (cgroups, []claim, error) {
	own, err := ownCgroups()
	if err == nil && own.Version == 2 {
		own, err = makeRoom(own.Memory)
	}
	if err != nil {
		return cgroups{}, nil, err
	}
	var claims []claim
	made := map[string]string{}
	for _, dir := range own.dirs() {
		claim, err := claimDir(dir, removeCgroups)
		if err != nil {
			return cgroups{}, claims, err
		}
		claims, made[dir] = append(claims, claim), claim.path
	}
	if own.Version == 2 {
		if err := enableControllers(made[own.Memory]); err != nil {
			return cgroups{}, claims, err
		}
	}
	return cgroups{own.Version, made[own.Memory], made[own.Pids], made[own.CPU]}, claims, nil
}

// ownCgroupDirs returns [cgroupDir] for this process.
func ownCgroupDirs() (func(controller string) string, error) {
	membership, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	return func(controller string) string { return cgroupDir(string(membership), string(mounts), controller) }, err
}

func ownCgroups() (cgroups, error) {
	find, err := ownCgroupDirs()
	if err != nil {
		return cgroups{}, err
	}
	if v1 := (cgroups{1, find("memory"), find("pids"), find("cpuacct")}); !slices.Contains(v1.dirs(), "") {
		return v1, nil
	}
	if dir := find(""); dir != "" {
		return cgroups{2, dir, dir, dir}, nil
	}
	return cgroups{}, errors.New("no cgroup file system is mounted")
}

// cgroupDir finds a process's directory for a v1 controller, or for v2 if the
// controller is empty. It returns "" if there is none.
func cgroupDir(membership, mountinfo, controller string) string {
	lists := func(list string) bool { return slices.Contains(strings.Split(list, ","), controller) }
	var path string
	for line := range strings.Lines(membership) {
		if parts := strings.SplitN(strings.TrimSpace(line), ":", 3); len(parts) == 3 && lists(parts[1]) {
			path = parts[2]
		}
	}
	for line := range strings.Lines(mountinfo) {
		before, after, _ := strings.Cut(line, " - ")
		mount, system := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(system) < 3 {
			continue
		}
		if system[0] == "cgroup2" && controller == "" || system[0] == "cgroup" && lists(system[2]) {
			// A container may mount a part of the hierarchy only.
			if below, err := filepath.Rel(mount[3], path); err == nil && filepath.IsLocal(below) {
				return filepath.Join(mount[4], below)
			}
		}
	}
	return ""
}

// makeRoom lets this process's v2 cgroup have children with limits.
func makeRoom(dir string) (cgroups, error) {
	if filepath.Base(dir) == serverLeaf { // an earlier sandbox has been here
		dir = filepath.Dir(dir)
	}
	err := enableControllers(dir)
	if errors.Is(err, unix.EBUSY) {
		leaf := filepath.Join(dir, serverLeaf)
		if err = os.Mkdir(leaf, 0o755); err == nil || errors.Is(err, fs.ErrExist) {
			err = writeControl(leaf, "cgroup.procs", "0")
		}
		if err == nil {
			err = enableControllers(dir)
		}
		if err != nil {
			_ = writeControl(dir, "cgroup.procs", "0")
			_ = os.Remove(leaf)
		}
	}
	switch {
	case errors.Is(err, unix.EBUSY):
		err = fmt.Errorf("other processes share the cgroup %s", dir)
	case errors.Is(err, unix.ENOENT):
		err = fmt.Errorf("the cgroup %s lacks the memory or the pids controller", dir)
	}
	return cgroups{2, dir, dir, dir}, err
}

func enableControllers(dir string) error {
	return writeControl(dir, "cgroup.subtree_control", "+memory +pids")
}

// removeCgroups removes a cgroup with its children.
func removeCgroups(dir string) error {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			_ = removeCgroup(filepath.Join(dir, entry.Name())) // its parent's turn tells
		}
	}
	return removeCgroup(dir)
}

// removeCgroup waits a moment for processes that are dying.
func removeCgroup(dir string) (err error) {
	for pause := time.Millisecond; pause < time.Second; pause *= 2 {
		if err = unix.Rmdir(dir); err == nil || errors.Is(err, unix.ENOENT) {
			return nil
		}
		time.Sleep(pause)
	}
	return fmt.Errorf("remove the cgroup %s: %w", dir, err)
}

// writeControl and readControl avoid package os, which would register each of
// these files with the network poller.
func writeControl(dir, name, value string) error {
	fd, err := unix.Open(dir+"/"+name, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		_, err = unix.Write(fd, []byte(value))
		unix.Close(fd)
	}
	if err != nil {
		return &fs.PathError{Op: "write", Path: dir + "/" + name, Err: err}
	}
	return nil
}

// readControl returns "" for a file that this kernel does not have.
func readControl(dir, name string) string {
	fd, err := unix.Open(dir+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buffer [512]byte
	n, _ := unix.Read(fd, buffer[:])
	return string(buffer[:max(n, 0)])
}
