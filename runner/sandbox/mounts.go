//go:build linux

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const (
	writable = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly = writable | unix.MOUNT_ATTR_RDONLY
	// A device can be written on a read-only mount, but its times cannot be set,
	// which would leave a message for a later step.
	device = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_RDONLY
)

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mount %s on %s: %w", cmp.Or(kind, source), target, err)
	}
	return nil
}

func mountTmpfs(target, options string) error {
	return mount("tmpfs", target, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755,"+options)
}

func bind(source, target string) error { return mount(source, target, "", unix.MS_BIND, "") }

func makeReadOnly(target string) error {
	if err := unix.MountSetattr(unix.AT_FDCWD, target, 0, &unix.MountAttr{Attr_set: readOnly}); err != nil {
		return fmt.Errorf("make %s read-only: %w", target, err)
	}
	return nil
}

// tmpfsSize gives the options for a tmpfs that is full only once it has gained
// more than size bytes, or more files than that has pages, over what it holds now.
func tmpfsSize(size int64, now unix.Statfs_t) string {
	if size <= 0 {
		return "size=50%"
	}
	pages := uint64((size-1)/int64(os.Getpagesize())) + 2
	return fmt.Sprintf("nr_blocks=%d,nr_inodes=%d", now.Blocks-now.Bfree+pages, now.Files-now.Ffree+pages+64)
}

func isFull(dir *os.File) bool {
	var stat unix.Statfs_t
	return dir != nil && unix.Fstatfs(int(dir.Fd()), &stat) == nil && (stat.Bavail == 0 || stat.Ffree == 0)
}

// A graft is a file or folder, with the mounts beneath it, on its way from one
// mount namespace into another.
type graft struct {
	tree  *os.File
	isDir bool
}

func cutGraft(path string, attributes uint64) (graft, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return graft{}, fmt.Errorf("show %s: %w", path, err)
	}
	var stat unix.Stat_t
	attr := unix.MountAttr{Attr_set: attributes, Propagation: unix.MS_PRIVATE}
	if err := cmp.Or(unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &attr), unix.Fstat(fd, &stat)); err != nil {
		unix.Close(fd)
		return graft{}, fmt.Errorf("show %s: %w", path, err)
	}
	return graft{os.NewFile(uintptr(fd), path), stat.Mode&unix.S_IFMT == unix.S_IFDIR}, nil
}

// plant mounts the graft on target, which it makes if need be.
func (g graft) plant(target string) error {
	move := func() error {
		return unix.MoveMount(int(g.tree.Fd()), "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_SYMLINKS)
	}
	err := move()
	if errors.Is(err, fs.ErrNotExist) {
		if g.isDir {
			err = cmp.Or(os.MkdirAll(target, 0o755), move())
		} else {
			err = cmp.Or(os.MkdirAll(filepath.Dir(target), 0o755), unix.Mknod(target, unix.S_IFREG|0o444, 0), move())
		}
	}
	if err != nil {
		return fmt.Errorf("show %s: %w", g.tree.Name(), err)
	}
	return nil
}
