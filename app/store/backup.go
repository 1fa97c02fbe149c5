package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/mattn/go-sqlite3"

	"flavium/app/contest"
)

// A backup is a copy of the database's pages, followed by a seal that SQLite
// ignores. Its own checks find a broken page, but not a changed score or key.
const (
	sealStart = "\nFlavium backup, CRC-32 "
	sealSize  = int64(len(sealStart) + len("00000000\n"))
)

func sealOf(file *os.File, size int64) (string, error) {
	sum := crc32.NewIEEE()
	_, err := io.Copy(sum, io.NewSectionReader(file, 0, size))
	return fmt.Sprintf("%s%08x\n", sealStart, sum.Sum32()), err
}

// Backup writes a data directory's database, as it is at one moment, to a new
// private file. A server may be running. The file appears whole or not at all.
func Backup(ctx context.Context, dir, path string) error {
	taken := fmt.Errorf("%s is there already, and a backup replaces nothing; name a new file", path)
	if _, err := os.Lstat(path); err == nil {
		return taken
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".flavium-backup-*")
	if err != nil {
		return fmt.Errorf("nothing can be written in %s (%w); choose another folder", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := copyDatabase(ctx, dir, file, func() error { return nil }); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), ctx.Err()); err != nil {
		return err
	}
	claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return taken
	}
	if err != nil {
		return err
	}
	return errors.Join(claim.Close(), os.Rename(file.Name(), path), syncFolder(filepath.Dir(path)))
}

// Snapshot returns a backup, and its size, as a file with no name. Not even a crash leaves that behind.
func Snapshot(ctx context.Context, dir string) (*os.File, int64, error) {
	file, err := os.CreateTemp(dir, ".flavium-backup-*")
	if err != nil {
		return nil, 0, err
	}
	defer os.Remove(file.Name())
	err = copyDatabase(ctx, dir, file, func() error { return os.Remove(file.Name()) })
	info, statErr := file.Stat()
	if err = errors.Join(err, statErr); err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// copyDatabase fills an empty file. It calls opened once it no longer needs the file's name.
// The schema stays as it is, so that a backup made just before an upgrade fits the old version.
func copyDatabase(ctx context.Context, dir string, file *os.File, opened func() error) error {
	live, err := openAsIs(filepath.Join(dir, FileName), "_synchronous=FULL&_txlock=immediate")
	if err != nil {
		return err
	}
	defer live.closePools() //nolint:errcheck // what it wrote is on disk
	// Receipts that are signed after the backup must still verify once it is restored.
	if _, err := live.ReceiptKey(); err != nil {
		return err
	}
	var size int64
	if err := live.reader.Raw("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Row().Scan(&size); err != nil {
		return err
	}
	if err := checkRoom(file, contest.Bytes(size)); err != nil {
		return err
	}
	backup, err := openAsIs(file.Name(), "_journal_mode=OFF&_synchronous=OFF")
	if err != nil {
		return err
	}
	if err = opened(); err == nil {
		err = copyPages(ctx, live.pools[0], backup.pools[0])
	}
	if err = errors.Join(err, backup.closePools()); err != nil {
		return fmt.Errorf("copy the database: %w", err)
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	seal, err := sealOf(file, info.Size())
	if err == nil {
		_, err = file.WriteAt([]byte(seal), info.Size())
	}
	return err
}

// openAsIs opens a database that exists with one connection, and neither migrates nor scrubs it.
func openAsIs(path, options string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{}
	if s.writer, err = s.connect(absolute, "mode=rw&"+options, 1); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.closePools())
	}
	s.reader = s.writer
	return s, nil
}

// checkRoom keeps a backup from filling a disk that uploads may need.
func checkRoom(file *os.File, size contest.Bytes) error {
	const spare = 32 * contest.MiB
	var disk syscall.Statfs_t
	if err := syscall.Fstatfs(int(file.Fd()), &disk); err != nil {
		return err
	}
	if free := contest.Bytes(disk.Bavail) * contest.Bytes(disk.Bsize); free < size+spare {
		return contest.NoRoom.RefuseInEnglish("disk_full", fmt.Sprintf(
			`The backup needs %s, and its disk has %s free. Make room, or let "flavium backup FILE" write to another disk.`, size+spare, free))
	}
	return nil
}

// copyPages copies in one read, which is what makes the copy consistent. Erased
// data stays in the log for as long, so the read includes no sync and no client.
func copyPages(ctx context.Context, from, to *sql.DB) error {
	return withConnection(ctx, from, func(source *sqlite3.SQLiteConn) error {
		return withConnection(ctx, to, func(target *sqlite3.SQLiteConn) error {
			backup, err := target.Backup("main", source, "main")
			if err != nil {
				return err
			}
			done, err := backup.Step(-1)
			if err == nil && !done {
				err = errors.New("it is locked; try again")
			}
			return errors.Join(err, backup.Finish())
		})
	})
}

func withConnection(ctx context.Context, pool *sql.DB, use func(*sqlite3.SQLiteConn) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driver any) error { return use(driver.(*sqlite3.SQLiteConn)) })
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
