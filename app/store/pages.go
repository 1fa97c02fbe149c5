package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// pageFile is the database's file, read as https://sqlite.org/fileformat.html lays it out.
// It does two things that SQL cannot do without a second copy of the database:
//
//   - SQLite zeroes a deleted row, but not the copies that it left when it moved
//     the row. Those lie in the unused middle of a tree's pages, which wipe zeroes.
//   - A freed page is all zeros, and stays in the file. Wipe makes it a hole,
//     which reads the same and takes no room.
//
// Neither changes a byte that SQLite reads, so readers and crashes do no harm.
type pageFile struct {
	// Closing it drops this process's locks on the file, so it outlives every connection.
	*os.File
	unwiped map[uint32]struct{} // page numbers, from 1
}

func openPageFile(path string) (*pageFile, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &pageFile{File: file, unwiped: map[uint32]struct{}{}}, nil
}

// pageSize is SQLite's default, which every Flavium has used.
const pageSize = 4096

func (f *pageFile) pages() (uint32, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return uint32(info.Size() / pageSize), nil
}

// noteLog notes the pages that the write-ahead log holds a new version of.
func (f *pageFile) noteLog() error {
	const logHeader, frameHeader = 32, 24
	log, err := os.Open(f.Name() + "-wal")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer log.Close()
	var number [4]byte
	for frame := int64(logHeader); ; frame += frameHeader + pageSize {
		if _, err := log.ReadAt(number[:], frame); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		f.unwiped[binary.BigEndian.Uint32(number[:])] = struct{}{}
	}
}

// wipe cleans the pages that were noted. Nothing else may write to the file meanwhile.
func (f *pageFile) wipe() error {
	pages, err := f.pages()
	if err != nil {
		return err
	}
	page, zeros := make([]byte, pageSize), make([]byte, pageSize)
	if _, err := f.ReadAt(page, 0); err != nil {
		return err
	}
	if binary.BigEndian.Uint16(page[16:]) != pageSize || binary.BigEndian.Uint32(page[52:]) != 0 {
		clear(f.unwiped)
		return errors.New(`another program changed the database's page_size or auto_vacuum, so it cannot be wiped; restore what "flavium backup" makes of it`)
	}
	var empty []uint32
	for _, number := range slices.Sorted(maps.Keys(f.unwiped)) {
		if number < 2 || number > pages { // the first holds the schema; the log may name pages that were never committed
			continue
		}
		if _, err := f.ReadAt(page, offsetOf(number)); err != nil {
			return err
		}
		if bytes.Equal(page, zeros) {
			empty = append(empty, number)
		} else if from, to := unusedPart(page, pages); !bytes.Equal(page[from:to], zeros[from:to]) {
			if _, err := f.WriteAt(zeros[from:to], offsetOf(number)+int64(from)); err != nil {
				return err
			}
		}
	}
	if err := f.punch(empty); err != nil {
		return err
	}
	clear(f.unwiped)
	return nil
}

func offsetOf(number uint32) int64 { return int64(number-1) * pageSize }

// unusedPart returns what lies between a tree page's cell pointers and its cells. Other pages have none.
func unusedPart(page []byte, pages uint32) (from, to int) {
	const interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	// Every other kind of page starts with the number of a page, or with 0.
	if binary.BigEndian.Uint32(page) <= pages {
		return 0, 0
	}
	switch page[0] {
	case interiorIndex, interiorTable:
		from = 12
	case leafIndex, leafTable:
		from = 8
	default:
		return 0, 0
	}
	from, to = from+2*int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	if from > to || to > len(page) {
		return 0, 0
	}
	return from, to
}

// punch makes holes of pages, given in order. Where the file system cannot, their room is only reused.
func (f *pageFile) punch(numbers []uint32) error {
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[run-1]+1 {
			run++
		}
		err := unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offsetOf(numbers[0]), int64(run)*pageSize)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		numbers = numbers[run:]
	}
	return nil
}
