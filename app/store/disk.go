package store

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"flavium/app/contest"
)

const (
	// reserve is the room that uploads leave, so that a server on a full disk can still start, delete, pause and announce.
	reserve = 24 * contest.MiB
	// workingRoom is the part of it that is left free, and is enough for one such write.
	// The rest is held by a file, where other programs cannot take it.
	workingRoom = 4 * contest.MiB
	reserveName = "reserve"
)

// disk is the file system of a data directory.
type disk struct {
	dir          string
	keepsReserve bool
}

// freeOn returns how much can be written in a folder, which is nothing if it is not there.
func freeOn(dir string) contest.Bytes {
	var stat syscall.Statfs_t
	if syscall.Statfs(dir, &stat) != nil {
		return 0
	}
	return contest.Bytes(stat.Bavail) * contest.Bytes(stat.Bsize)
}

func (d disk) sizeOf(name string) contest.Bytes {
	info, err := os.Stat(filepath.Join(d.dir, name))
	if err != nil {
		return 0
	}
	return contest.Bytes(info.Size())
}

func (d disk) logSize() contest.Bytes { return d.sizeOf(FileName + "-wal") }

// room returns what is free or in the reserve, less what the write-ahead log may yet add to the file.
func (d disk) room() contest.Bytes { return freeOn(d.dir) + d.sizeOf(reserveName) - d.logSize() }

// Room returns how much more visitors may store. It is negative once the reserve is in use.
func (s *Store) Room() contest.Bytes { return s.disk.room() - reserve }

// leaveFree shrinks the reserve's file so that a size and the working room are free, or lets it grow back.
func (d disk) leaveFree(size contest.Bytes) {
	if !d.keepsReserve {
		return
	}
	held := d.sizeOf(reserveName)
	hold := min(max(freeOn(d.dir)+held-size-workingRoom, 0), reserve-workingRoom)
	if hold == held {
		return
	}
	file, err := os.OpenFile(filepath.Join(d.dir, reserveName), os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		if hold < held {
			err = file.Truncate(int64(hold))
		} else {
			err = unix.Fallocate(int(file.Fd()), 0, 0, int64(hold))
		}
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		slog.Debug("the reserve could not be resized", "error", err) // the write goes ahead, and says if it fails
	}
}
