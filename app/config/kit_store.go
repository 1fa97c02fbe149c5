package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"flavium/app/contest"
)

const (
	kitsFolder = "kits"
	// tempFolder holds a kit until it is complete.
	tempFolder = ".new"
	// indexFile lies in each kit, where no step sees it. It maps each [entry.contentKey] to a file's name.
	indexFile = ".index"
)

// kitStore is the folder of kits. Kits never change, so a file that several have is one file with hard links.
type kitStore struct{ dir string }

func kitStoreIn(dataDir string) kitStore {
	return kitStore{filepath.Join(realPath(dataDir), kitsFolder)}
}

func isDataDir(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, kitsFolder, sumsFile))
	return err == nil || filepath.Base(dir) == "flavium-data"
}

// create makes the folder if it is missing, and removes what a crash left unfinished in it.
func (s kitStore) create() error {
	err := os.MkdirAll(filepath.Dir(s.dir), 0o700)
	if err == nil {
		err = errors.Join(makeFolder(s.dir), os.RemoveAll(filepath.Join(s.dir, tempFolder)))
	}
	if err != nil {
		return fmt.Errorf("the data directory cannot be written (%w); choose another with --data", err)
	}
	return nil
}

// add makes sure that the directory of a sealed draft's kit is there.
// It builds a kit again that a power cut or an edit by hand has left incomplete.
func (s kitStore) add(ctx context.Context, d *draft) error {
	kit := d.contest.Kit
	kit.Dir = filepath.Join(s.dir, kit.Digest)
	if !slices.ContainsFunc(d.entries, func(e entry) bool { return !e.matches(filepath.Join(kit.Dir, e.name)) }) {
		return nil
	}
	if err := s.build(ctx, kit.Dir, d.entries); err != nil {
		return fmt.Errorf("copy the files of contest %q to %s: %w", d.ID, s.dir, err)
	}
	return nil
}

func (s kitStore) build(ctx context.Context, dir string, entries []entry) error {
	temp := filepath.Join(s.dir, tempFolder)
	defer os.RemoveAll(temp)
	kit, copies, index := filepath.Join(temp, "kit"), s.copies(), map[string]string{}
	for _, entry := range entries {
		if err := entry.linkOrWrite(ctx, filepath.Join(kit, entry.name), copies[entry.contentKey()]); err != nil {
			return err
		}
		index[entry.contentKey()] = entry.name
	}
	if err := writeJSON(filepath.Join(kit, indexFile), index); err != nil {
		return err
	}
	if err := os.Rename(dir, filepath.Join(temp, "damaged")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(kit, dir)
}

// contentKey is the same for entries that can share one file.
func (e entry) contentKey() string { return fmt.Sprintf("%s %o", e.sum.Hash, e.mode()) }

// copies returns the paths of the files that the kits have, by [entry.contentKey].
func (s kitStore) copies() map[string]string {
	paths := map[string]string{}
	kits, _ := os.ReadDir(s.dir) // what is not found is copied again
	for _, kit := range kits {
		for key, name := range readJSON[string](filepath.Join(s.dir, kit.Name(), indexFile)) {
			paths[key] = filepath.Join(s.dir, kit.Name(), name)
		}
	}
	return paths
}

// linkOrWrite reads the original only if an earlier copy is missing, damaged or cannot be linked to.
func (e entry) linkOrWrite(ctx context.Context, target, earlier string) error {
	if e.isDir() {
		return makeFolder(target)
	}
	if err := makeFolder(filepath.Dir(target)); err != nil {
		return err
	}
	if e.matches(earlier) && os.Link(earlier, target) == nil {
		return ctx.Err()
	}
	return e.write(ctx, target)
}

// makeFolder makes a folder and its parents readable for a job's user, whatever the umask.
func makeFolder(dir string) error {
	if isFolder(dir) {
		return nil
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Chmod(dir, 0o755)
}

// readJSON returns nil for a file that is lost or damaged. These files only save work.
func readJSON[V sum | string](path string) (values map[string]V) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &values) != nil {
		return nil
	}
	return values
}

func writeJSON[V sum | string](path string, values map[string]V) error {
	data, err := json.Marshal(values)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// Prune removes the kits and setups that neither this configuration nor inUse names.
// It must not run during a [Load] into the same data directory.
func (c *Config) Prune(dataDir string, inUse ...*contest.Kit) error {
	keep := []string{sumsFile}
	for _, entry := range c.Contests {
		keep = append(keep, entry.Kit.Folders()...)
	}
	for _, kit := range inUse {
		if kit != nil {
			keep = append(keep, kit.Folders()...)
		}
	}
	dir := filepath.Join(dataDir, kitsFolder)
	kits, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, kit := range kits {
		if !slices.Contains(keep, kit.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, kit.Name())))
		}
	}
	if err != nil {
		return fmt.Errorf("remove old kits: %w", err)
	}
	return nil
}
