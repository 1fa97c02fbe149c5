//go:build linux

package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const claimPrefix = "flavium-sandbox-"

// isClaim reports whether claimDir may have made this name.
func isClaim(name string) bool {
	random, ours := strings.CutPrefix(name, claimPrefix)
	return ours && len(random) == 26 && strings.Trim(random, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// A claim is a directory or cgroup that belongs to a live sandbox. Its lock is
// the sign of life, which unlike a process id holds across namespaces.
type claim struct {
	path   string
	lock   *os.File
	remove func(path string) error
}

// claimDir removes what dead sandboxes left in parent, and makes a directory there.
func claimDir(parent string, remove func(path string) error) (claim, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return claim{}, err
	}
	entries, _ := os.ReadDir(parent) // sweeping is a courtesy
	for _, entry := range entries {
		if path := filepath.Join(parent, entry.Name()); isClaim(entry.Name()) {
			if lock, err := lockDir(path); err == nil {
				_ = claim{path, lock, remove}.release()
			}
		}
	}
	for range 10 { // another sandbox may sweep ours away before it is locked
		path := filepath.Join(parent, claimPrefix+rand.Text())
		if err := os.Mkdir(path, 0o700); err != nil {
			return claim{}, err
		}
		var lock *os.File
		if lock, err = lockDir(path); err == nil {
			return claim{path, lock, remove}, nil
		}
		_ = os.Remove(path)
	}
	return claim{}, fmt.Errorf("lock a folder in %s: %w", parent, err)
}

// lockDir locks a directory of this user's, unless someone else has.
func lockDir(path string) (*os.File, error) {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	var stat unix.Stat_t
	if err = unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		err = unix.Lstat(path, &stat)
	}
	if err == nil && int(stat.Uid) != os.Geteuid() {
		err = errors.New("it belongs to another user")
	}
	if err != nil {
		dir.Close()
		return nil, err
	}
	return dir, nil
}

func (c claim) release() error {
	defer c.lock.Close()
	return c.remove(c.path)
}
