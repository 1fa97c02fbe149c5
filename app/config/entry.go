package config

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// entry is a file of a kit, or a folder with nothing in it.
type entry struct {
	name     string // within the kit
	path     string // of the original
	info     fs.FileInfo
	embedded []byte // in place of path and info, for a file of our own
	edit     edit
	aside    bool  // it decides no result of the contest proper
	at       place // the key that brought it in
	sum      sum
}

// edit says how a copy differs from its original.
type edit int

const (
	verbatim edit = iota
	cleanText
	// addShebang hands a script to /bin/sh, as Java does when it has no #! line.
	addShebang
)

// sum describes a file as it is in a kit.
type sum struct {
	Hash string
	Size int64
}

func (e entry) isDir() bool { return e.embedded == nil && e.info.IsDir() }

func (e entry) mode() fs.FileMode {
	if e.embedded != nil || e.info.IsDir() || e.info.Mode()&0o111 != 0 && e.edit != cleanText {
		return 0o755
	}
	return 0o644
}

// matches reports whether a file or folder is there with the entry's mode and size.
func (e entry) matches(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Perm() == e.mode() && (info.IsDir() || info.Size() == e.sum.Size)
}

// copyTo streams the file as it is to be in a kit, and returns the sum of what it wrote.
func (e entry) copyTo(ctx context.Context, w io.Writer) (sum, error) {
	if e.embedded != nil {
		_, err := w.Write(e.embedded)
		return sum{fmt.Sprintf("%x", sha256.Sum256(e.embedded)), int64(len(e.embedded))}, err
	}
	file, err := os.Open(e.path)
	if err != nil {
		return sum{}, err
	}
	defer file.Close()
	original, hash := io.NewSectionReader(cancellable{ctx, file}, 0, e.info.Size()), sha256.New()
	w = io.MultiWriter(w, hash)
	var size int64
	switch e.edit {
	case cleanText:
		size, err = copyCleanText(w, original)
	case addShebang:
		size, err = io.Copy(w, io.MultiReader(strings.NewReader("#!/bin/sh\n"), original))
	default:
		size, err = copyPieces(w, original, original.Size(), "")
	}
	if now, statErr := file.Stat(); err == nil && statErr == nil && now.Size() != original.Size() {
		err = e.changed()
	}
	return sum{hex.EncodeToString(hash.Sum(nil)), size}, err
}

// write makes the entry's file, which must not exist yet.
func (e entry) write(ctx context.Context, target string) error {
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.mode())
	if err != nil {
		return err
	}
	written, err := e.copyTo(ctx, file)
	if err == nil && written != e.sum {
		err = e.changed()
	}
	return errors.Join(err, file.Chmod(e.mode()), file.Close())
}

func (e entry) changed() error { return fmt.Errorf("%s changed while it was read; try again", e.path) }

// cancellable is a file that can be read until a context ends.
type cancellable struct {
	ctx  context.Context
	file *os.File
}

func (c cancellable) ReadAt(buffer []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.file.ReadAt(buffer, offset)
}
