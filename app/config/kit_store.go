package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"flavium/app/contest"
)

const (
	kitsFolder = "kits"
	// sumsFile also marks a data directory as one.
	sumsFile   = ".flavium-sums"
	tempPrefix = ".new-"
)

// kitStore is the folder of kits. It remembers the sums of the originals, so that
// loading an unchanged contest reads none of its files.
type kitStore struct {
	dir         string
	known, seen map[string]sum // by stamp
}

// sum describes a file as it is in a kit.
type sum struct {
	Hash string
	Size int64
}

func sumOf(data []byte) sum {
	hash := sha256.Sum256(data)
	return sum{hex.EncodeToString(hash[:]), int64(len(data))}
}

func isDataDir(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, kitsFolder, sumsFile))
	return err == nil || filepath.Base(dir) == "flavium-data"
}

func openKitStore(dataDir string) (*kitStore, error) {
	s := &kitStore{dir: filepath.Join(realPath(dataDir), kitsFolder), seen: map[string]sum{}}
	err := os.MkdirAll(dataDir, 0o700)
	if err == nil {
		err = makeFolder(s.dir)
	}
	if err != nil {
		return nil, fmt.Errorf("the data directory cannot be written (%w); choose another with --data", err)
	}
	// Sums that are lost or damaged are just taken again.
	if data, err := os.ReadFile(filepath.Join(s.dir, sumsFile)); err != nil || json.Unmarshal(data, &s.known) != nil {
		s.known = nil
	}
	return s, nil
}

func (s *kitStore) saveSums() error {
	if s.known != nil && maps.Equal(s.known, s.seen) {
		return nil
	}
	data, err := json.Marshal(s.seen)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.dir, sumsFile), data, 0o600)
}

// add completes a draft's kit and makes sure that its directory is there.
func (s *kitStore) add(d *draft) error {
	for i := range d.entries {
		entry := &d.entries[i]
		if err := s.takeSum(entry); err != nil {
			entry.at.unreadable(entry.path, err)
		}
	}
	if len(d.at.report.faults) > 0 {
		return nil
	}
	d.seal()
	kit := d.contest.Kit
	kit.Dir = filepath.Join(s.dir, kit.Digest)
	if intact(kit.Dir, d.entries) {
		return nil
	}
	if err := s.build(kit.Dir, d.entries); err != nil {
		return fmt.Errorf("copy the files of contest %q to %s: %w", d.ID, s.dir, err)
	}
	return nil
}

func (s *kitStore) takeSum(e *entry) error {
	if e.info.IsDir() {
		return nil
	}
	// The change time tells of every write, since no program can set it back. But two writes
	// in one tick of the clock share it, so the sum of a file that just changed is not remembered.
	changed := time.Unix(e.info.Sys().(*syscall.Stat_t).Ctim.Unix())
	settled := time.Since(changed) > 2*time.Second
	stamp := fmt.Sprint(idOf(e.info), e.info.Size(), changed.UnixNano(), e.edit)
	var ok bool
	if e.sum, ok = s.known[stamp]; !ok {
		data, err := e.content()
		if err != nil {
			return err
		}
		e.sum = sumOf(data)
	}
	if settled {
		s.seen[stamp] = e.sum
	}
	return nil
}

// intact reports whether a kit still has all its files, which a power cut or an edit by hand may have changed.
func intact(dir string, entries []entry) bool {
	return !slices.ContainsFunc(entries, func(e entry) bool {
		info, err := os.Lstat(filepath.Join(dir, e.name))
		return err != nil || info.Mode().Perm() != e.mode() || !info.IsDir() && info.Size() != e.sum.Size
	})
}

func (s *kitStore) build(dir string, entries []entry) error {
	temp, err := os.MkdirTemp(s.dir, tempPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	kit := filepath.Join(temp, "kit")
	for _, entry := range entries {
		if err := entry.write(filepath.Join(kit, entry.name)); err != nil {
			return err
		}
	}
	// Another load may have made the same kit in the meantime.
	if os.Rename(kit, dir) == nil || intact(dir, entries) {
		return nil
	}
	if err := os.Rename(dir, filepath.Join(temp, "damaged")); err != nil {
		return err
	}
	return os.Rename(kit, dir)
}

func (e entry) write(target string) error {
	if e.info.IsDir() {
		return makeFolder(target)
	}
	data, err := e.content()
	if err != nil {
		return err
	}
	if sumOf(data) != e.sum {
		return fmt.Errorf("%s changed while it was read; try again", e.path)
	}
	if err := makeFolder(filepath.Dir(target)); err != nil {
		return err
	}
	if err := os.WriteFile(target, data, e.mode()); err != nil {
		return err
	}
	return os.Chmod(target, e.mode())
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

// Prune removes the kits that neither this configuration nor inUse names.
func (c *Config) Prune(dataDir string, inUse ...*contest.Kit) error {
	keep := map[string]bool{sumsFile: true}
	for _, entry := range c.Contests {
		keep[entry.Kit.Digest] = true
	}
	for _, kit := range inUse {
		if kit != nil {
			keep[kit.Digest] = true
		}
	}
	dir := filepath.Join(dataDir, kitsFolder)
	kits, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, kit := range kits {
		if !keep[kit.Name()] && !beingBuilt(kit) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, kit.Name())))
		}
	}
	if err != nil {
		return fmt.Errorf("remove old kits: %w", err)
	}
	return nil
}

func beingBuilt(kit fs.DirEntry) bool {
	info, err := kit.Info()
	return err == nil && strings.HasPrefix(kit.Name(), tempPrefix) && time.Since(info.ModTime()) < time.Hour
}
