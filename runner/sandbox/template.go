//go:build linux

package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Places in the template's mount namespace. A step is shut into rootDir.
const (
	rootDir    = "/root"
	scratchDir = "/scratch" // the step's tmpfs
	lowerDir   = "/lower"   // the workspace, beneath an overlay
)

// Places as a step sees them.
const (
	baseDir = "/sandbox"
	homeDir = "/home/job"
)

// systemPaths are the patterns of what every step sees of the host.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/ld.so.cache", "/etc/ld-musl-*", "/etc/alternatives", "/etc/java*", "/etc/crypto-policies",
}

// newTemplate returns a mount namespace with all that is the same for every step.
func newTemplate() (namespace *os.File, err error) {
	t, err := newThread(func() error {
		if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
			return fmt.Errorf("make a mount namespace: %w", err)
		}
		if namespace, err = openFile("/proc/thread-self/ns/mnt", unix.O_RDONLY); err != nil {
			return err
		}
		const top = privateDir
		if err := cmp.Or(mountTmpfs(top, ""), makeDirs(top, -1, rootDir, scratchDir, lowerDir, "proc")); err != nil {
			return err
		}
		// A user namespace may mount a proc only where one is in full view already.
		if err := mount("proc", top+"/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
			return err
		}
		if err := buildRoot(top + rootDir); err != nil {
			return err
		}
		if err := cmp.Or(unix.Chdir(top), unix.PivotRoot(".", ".")); err != nil {
			return fmt.Errorf("change the root: %w", err)
		}
		return unix.Unmount(".", unix.MNT_DETACH) // the host's
	})
	t.end()
	return namespace, err
}

func buildRoot(root string) error {
	err := cmp.Or(mountTmpfs(root, ""), makeDirs(root, -1, "etc", "dev", "dev/shm", "proc", "tmp", "home", homeDir, baseDir))
	if err != nil {
		return err
	}
	show := func(path string, attributes uint64) error {
		g, err := cutGraft(path, attributes)
		if err != nil {
			return err
		}
		defer g.tree.Close()
		return g.plant(root + path)
	}
	for _, pattern := range systemPaths {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			// Most systems have /bin and /lib as links into /usr. A link is cheaper than a mount.
			if target, _ := os.Readlink(path); filepath.Join("/", target) == "/usr"+path {
				err = cmp.Or(err, os.Symlink(target, root+path))
			} else if _, missing := os.Stat(path); missing == nil {
				err = cmp.Or(err, show(path, readOnly))
			}
		}
	}
	for _, name := range []string{"null", "zero", "full", "random", "urandom"} {
		err = cmp.Or(err, show("/dev/"+name, device))
	}
	for name, target := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		err = cmp.Or(err, os.Symlink("/proc/self/fd"+target, root+"/dev/"+name))
	}
	for name, text := range map[string]string{
		"passwd": fmt.Sprintf("root:x:0:0::/:/bin/sh\njob:x:%d:%[1]d::%s:/bin/sh\n", jobID, homeDir),
		"group":  fmt.Sprintf("root:x:0:\njob:x:%d:\n", jobID),
		"hosts":  "127.0.0.1 localhost " + hostname + "\n",
	} {
		err = cmp.Or(err, os.WriteFile(root+"/etc/"+name, []byte(text), 0o644))
	}
	return err
}
