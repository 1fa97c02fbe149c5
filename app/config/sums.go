package config

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"syscall"
	"time"
)

// sumsFile lies among the kits. It also marks a data directory as one.
const sumsFile = ".flavium-sums"

// sums remembers the sums of the originals, so that loading an unchanged contest reads none of its files.
type sums struct {
	file        string
	known, seen map[string]sum // from the last load and from this one, by a stamp of the original
}

func (s kitStore) readSums() *sums {
	file := filepath.Join(s.dir, sumsFile)
	return &sums{file: file, known: readJSON[sum](file), seen: map[string]sum{}}
}

func (s *sums) save() error {
	if s.known != nil && maps.Equal(s.known, s.seen) {
		return nil
	}
	return writeJSON(s.file, s.seen)
}

// take gives each entry its sum. A file that cannot be read is a fault of the configuration.
func (s *sums) take(ctx context.Context, entries []entry) error {
	for i := range entries {
		entry := &entries[i]
		if err := s.takeOne(ctx, entry); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			entry.at.unreadable(entry.path, err)
		}
	}
	return nil
}

func (s *sums) takeOne(ctx context.Context, e *entry) (err error) {
	switch {
	case e.isDir():
		return nil
	case e.embedded != nil:
		e.sum, err = e.copyTo(ctx, io.Discard)
		return err
	}
	// The change time tells of every write, since no program can set it back. But two writes
	// in one tick of the clock share it, so the sum of a file that just changed is not remembered.
	changed := time.Unix(e.info.Sys().(*syscall.Stat_t).Ctim.Unix())
	settled := time.Since(changed) > 2*time.Second
	stamp := fmt.Sprint(idOf(e.info), e.info.Size(), changed.UnixNano(), e.edit)
	var ok bool
	if e.sum, ok = s.known[stamp]; !ok {
		e.sum, err = e.copyTo(ctx, io.Discard)
	}
	if settled && err == nil {
		s.seen[stamp] = e.sum
	}
	return err
}
