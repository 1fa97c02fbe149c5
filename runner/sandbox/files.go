//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"
	"time"
)

// Add writes a file into the work directory, unless the seed has something in its place.
func (w *Workspace) Add(name string, content []byte, mode fs.FileMode, modified time.Time) error {
	err := w.root.MkdirAll(path.Dir(name), 0o755)
	var file *os.File
	if err == nil {
		file, err = w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = cmp.Or(errors.Join(err, file.Close()), w.root.Chtimes(name, modified, modified))
	for owner := w.sandbox.setup.Mode.owner(); err == nil && name != "."; name = path.Dir(name) {
		err = w.root.Lchown(name, owner, owner)
	}
	return err
}

// CopyTo copies the work directory into a folder of the host, which later steps can then be shown.
func (w *Workspace) CopyTo(ctx context.Context, dir string) error {
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	return cmp.Or(newCopier(w.sandbox.setup.Mode.owner(), 0).tree(ctx, w.root, target), os.Chmod(dir, 0o755))
}
