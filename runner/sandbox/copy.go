//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

var errTooLarge = errors.New("it is larger than the disk limit, or nested too deeply")

const maxDepth = 200

// A copier copies trees that a step may have made. It copies links as links,
// leaves out FIFOs and devices, and charges a sparse file its apparent size.
type copier struct {
	owner int
	left  int64
	depth int
	// staff marks a tree from the host: the copy becomes writable, and what cannot
	// be read is an error. What a step made unreadable is left out.
	staff bool
}

func newCopier(owner int, disk int64) *copier {
	return &copier{owner: owner, left: cmp.Or(disk, math.MaxInt64)}
}

func (c *copier) folder(ctx context.Context, path string, to *os.Root) error {
	from, err := os.OpenRoot(path)
	if err != nil {
		return err
	}
	defer from.Close()
	return c.tree(ctx, from, to)
}

// between copies the contents of one folder into another.
func (c *copier) between(ctx context.Context, from, to string) error {
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	return c.excuse(c.folder(ctx, from, root))
}

func (c *copier) excuse(err error) error {
	if !c.staff && errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func (c *copier) tree(ctx context.Context, from, to *os.Root) error {
	c.depth++
	defer func() { c.depth-- }()
	entries, err := fs.ReadDir(from.FS(), ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := cmp.Or(ctx.Err(), c.excuse(c.entry(ctx, from, to, entry.Name()))); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) entry(ctx context.Context, from, to *os.Root, name string) error {
	info, err := from.Lstat(name)
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		c.left -= info.Size()
	}
	if c.left < 0 || c.depth > maxDepth {
		return errTooLarge
	}
	perm := info.Mode().Perm()
	switch info.Mode().Type() {
	case fs.ModeSymlink:
		target, err := from.Readlink(name)
		if err != nil {
			return err
		}
		return cmp.Or(to.Symlink(target, name), to.Lchown(name, c.owner, c.owner))
	case fs.ModeDir:
		err = c.subfolder(ctx, from, to, name)
		perm |= 0o700
	case 0:
		err = copyFile(from, to, name)
		if c.staff {
			perm |= 0o600
		}
	default:
		return nil
	}
	// Times are kept because make goes by them.
	return cmp.Or(err, to.Chmod(name, perm), to.Chtimes(name, info.ModTime(), info.ModTime()), to.Lchown(name, c.owner, c.owner))
}

func (c *copier) subfolder(ctx context.Context, from, to *os.Root, name string) error {
	if err := to.Mkdir(name, 0o700); err != nil {
		return err
	}
	source, err := from.OpenRoot(name)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.OpenRoot(name)
	if err != nil {
		return err
	}
	defer target.Close()
	return c.tree(ctx, source, target)
}

func copyFile(from, to *os.Root, name string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// writeCopy makes a file with the contents of from, or none if that is nil.
func writeCopy(path string, from *os.File, perm fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if from != nil {
		_, err = io.Copy(file, from)
	}
	return errors.Join(err, file.Close())
}

// removeTree also removes folders that a step has closed to their owner.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what this could not mend
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// openFile is os.OpenFile without the attempt to poll the file.
func openFile(path string, flags int) (*os.File, error) {
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}

// collect reads regular files from a directory in which nothing runs any more.
func collect(dir *os.File, names []string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range names {
		fd, err := unix.Openat(int(dir.Fd()), name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		file := os.NewFile(uintptr(fd), name)
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if data, err := io.ReadAll(io.LimitReader(file, MaxCollected)); err == nil {
				files[name] = data
			}
		}
		file.Close()
	}
	return files
}
