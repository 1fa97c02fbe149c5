package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"
)

// Restore makes a backup, or a stopped server's database, that of a data
// directory. Nothing changes unless the file is sound. The database that was
// there moves to the path that is returned, which is empty if there was none.
func Restore(ctx context.Context, dir, path string, now time.Time) (replaced string, err error) {
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", fmt.Errorf(`%s is not a file; name one that "flavium backup" wrote`, path)
	}
	lock, err := Lock(dir)
	if err != nil {
		return "", err
	}
	defer lock.Close()

	staging := filepath.Join(dir, ".restoring")
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, FileName)
	if err := stage(ctx, path, staged); err != nil {
		return "", fmt.Errorf("%s was not restored, and nothing has changed: %w", path, err)
	}
	if err := errors.Join(handOver(dir, staged, filepath.Join(dir, "lock")), ctx.Err()); err != nil {
		return "", err
	}
	if replaced, err = setAside(dir, now); err != nil {
		return replaced, err
	}
	return replaced, errors.Join(os.Rename(staged, filepath.Join(dir, FileName)), syncFolder(dir))
}

// stage copies a backup, checks the copy and brings its schema up to date.
func stage(ctx context.Context, path, staged string) error {
	if err := copyFile(path, staged); err != nil {
		return err
	}
	sealed, err := unseal(staged)
	if err != nil {
		return err
	}
	// A server that was killed has left its last changes in the log.
	if !sealed {
		if err := copyFile(path+"-wal", staged+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := examine(ctx, staged); err != nil {
		return err
	}
	s, err := Open(ctx, filepath.Dir(staged))
	if err != nil {
		return err
	}
	return s.Close()
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

var (
	errDamaged = errors.New("it is damaged or cut short; copy it again, or use another backup")
	errForeign = errors.New(`it is not a backup of Flavium; name a file that "flavium backup" wrote, unpacked if it was compressed`)
)

// unseal checks and removes a file's seal, if it has one.
func unseal(path string) (sealed bool, err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() < sealSize {
		return false, err
	}
	size, found := info.Size()-sealSize, make([]byte, sealSize)
	if _, err := file.ReadAt(found, size); err != nil {
		return false, err
	}
	if !strings.HasPrefix(string(found), sealStart) {
		// SQLite would fill a last page that is cut short with zeros.
		if head := make([]byte, 6); info.Size()%4096 != 0 {
			if _, err := file.ReadAt(head, 0); err == nil && string(head) == "SQLite" {
				return false, errDamaged
			}
		}
		return false, nil
	}
	seal, err := sealOf(file, size)
	if err != nil {
		return true, err
	}
	if seal != string(found) {
		return true, errDamaged
	}
	return true, file.Truncate(size)
}

func examine(ctx context.Context, path string) error {
	s, err := openAsIs(path, "_synchronous=FULL")
	if err == nil {
		err = errors.Join(s.examine(ctx), s.closeFiles())
	}
	switch cause, _ := errors.AsType[sqlite3.Error](err); cause.Code {
	case sqlite3.ErrNotADB:
		return errForeign
	case sqlite3.ErrCorrupt:
		return errDamaged
	default:
		return err
	}
}

func (s *Store) examine(ctx context.Context) error {
	var ours bool
	err := s.pools[0].QueryRowContext(ctx,
		"SELECT count(*) = 4 FROM sqlite_schema WHERE name IN ('goose_db_version', 'submissions', 'jobs', 'keys')").Scan(&ours)
	if err != nil {
		return err
	}
	if !ours {
		return errForeign
	}
	var finding string
	if err := s.pools[0].QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&finding); err != nil {
		return err
	}
	if finding != "ok" {
		return errDamaged
	}
	return nil
}

// handOver gives files to the data directory's owner, so that a server can open what root has restored.
func handOver(dir string, paths ...string) error {
	info, err := os.Stat(dir)
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	for _, path := range paths {
		err = errors.Join(err, os.Lchown(path, int(owner.Uid), int(owner.Gid)))
	}
	return err
}

// setAside moves the database and its log into a new folder, unread: it may be why a backup is needed.
func setAside(dir string, now time.Time) (string, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	folder := ""
	for _, file := range files {
		if rest, ours := strings.CutPrefix(file.Name(), FileName); !ours || !slices.Contains([]string{"", "-wal", "-shm", "-journal"}, rest) {
			continue
		}
		if folder == "" {
			if folder, err = os.MkdirTemp(dir, now.UTC().Format("replaced-2006-01-02-")); err != nil {
				return "", err
			}
		}
		if err := os.Rename(filepath.Join(dir, file.Name()), filepath.Join(folder, file.Name())); err != nil {
			return "", fmt.Errorf("move the old database to %s: %w", folder, err)
		}
	}
	if folder == "" {
		return "", nil
	}
	return filepath.Join(folder, FileName), errors.Join(syncFolder(folder), handOver(dir, folder))
}
