package store

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gorm.io/gorm"

	"flavium/app/contest"
)

// A backup is a copy of the database without its trash and its free pages, followed by
// a seal that SQLite ignores. Its own checks find a broken page, but not a changed score or key.
const (
	sealStart = "\nFlavium backup, CRC-32 "
	sealSize  = int64(len(sealStart) + len("00000000\n"))
)

// backupSpare keeps a backup from filling a disk that uploads may need.
const backupSpare = 32 * contest.MiB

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
	file, err := os.CreateTemp(dir, scratchPattern)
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
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return err
	}
	live, err := openAsIs(path, "_synchronous=FULL&_txlock=immediate&_secure_delete=on")
	if err != nil {
		return err
	}
	defer live.closeFiles() //nolint:errcheck // what it wrote is on disk
	// Receipts that are signed after the backup must still verify once it is restored.
	if _, err := live.ReceiptKey(); err != nil {
		return err
	}
	var size contest.Bytes
	err = live.reader.Raw("SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").Row().Scan(&size)
	if err != nil {
		return err
	}
	if free := freeOn(filepath.Dir(file.Name())); free < size+backupSpare {
		return contest.NoRoom.RefuseInEnglish("disk_full", fmt.Sprintf(
			`The backup needs %s, and its disk has %s free. Make room, or let "flavium backup FILE" write to another disk.`, size+backupSpare, free))
	}
	backup, err := openAsIs(file.Name(), "_journal_mode=OFF&_synchronous=OFF")
	if err != nil {
		return err
	}
	if err = opened(); err == nil {
		err = copyTables(backup.writer.WithContext(ctx), path)
	}
	if err = errors.Join(err, backup.closeFiles()); err != nil {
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

// openAsIs opens a database that exists with one connection, and neither migrates nor wipes it.
func openAsIs(path, options string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{}
	if s.writer, err = s.connect(absolute, "mode=rw&"+options, 1); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.closeFiles())
	}
	s.reader = s.writer
	return s, nil
}

// copyTables copies in one read, which is what makes the copy consistent. Erased
// data stays in the log for as long, so the read includes no sync and no client.
func copyTables(backup *gorm.DB, path string) error {
	live := url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro"}
	if err := backup.Exec("ATTACH ? AS live", live.String()).Error; err != nil {
		return err
	}
	return backup.Transaction(func(tx *gorm.DB) error {
		var schema []struct{ Type, Name, SQL string }
		if err := tx.Raw("SELECT type, name, sql FROM live.sqlite_schema WHERE sql IS NOT NULL ORDER BY rowid").Scan(&schema).Error; err != nil {
			return err
		}
		var create, fill, finish []string
		for _, object := range schema {
			rows := fmt.Sprintf("INSERT INTO main.%[1]q SELECT * FROM live.%[1]q", object.Name)
			switch {
			case object.Name == "sqlite_sequence": // SQLite makes it, and writes to it while the others are filled
				finish = append(finish, "DELETE FROM main.sqlite_sequence", rows)
			case strings.HasPrefix(object.Name, "sqlite_"): // statistics
			case object.Type == "trigger":
				finish = append(finish, object.SQL)
			case object.Type != "table" || object.Name == "trash":
				create = append(create, object.SQL)
			case object.Name == "pieces":
				create, fill = append(create, object.SQL), append(fill, rows+" WHERE blob NOT IN (SELECT blob FROM live.trash)")
			default:
				create, fill = append(create, object.SQL), append(fill, rows)
			}
		}
		for _, statement := range slices.Concat(create, fill, finish) {
			if err := tx.Exec(statement).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
