package examples

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// file is one file of a contest, named relative to the contest's folder.
type file struct {
	name    string
	content []byte
}

// readTree returns the files beneath root in lexical order.
func readTree(fsys fs.FS, root string) ([]file, error) {
	var files []file
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(fsys, name)
		files = append(files, file{strings.TrimPrefix(name, root+"/"), content})
		return err
	})
	return files, err
}

// writeTree writes all the files or, if one of them exists, none.
func writeTree(dir string, files []file) error {
	for _, f := range files {
		target := filepath.Join(dir, f.name)
		switch _, err := os.Lstat(target); {
		case err == nil:
			return fmt.Errorf("%s already exists, so nothing was written; choose a new folder", target)
		case !errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("cannot write %s: %w; choose another folder", target, errors.Unwrap(err))
		}
	}
	for _, f := range files {
		target := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		// Embedding drops the run bits.
		mode := fs.FileMode(0o644)
		if bytes.HasPrefix(f.content, []byte("#!")) {
			mode = 0o755
		}
		if err := os.WriteFile(target, f.content, mode); err != nil {
			return err
		}
	}
	return nil
}
