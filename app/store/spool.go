package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"flavium/app/contest"
)

// scratchPattern names a server's files for the moment until they are unlinked.
const scratchPattern = ".scratch-*"

// removeScratch removes what a server left that died in that moment.
func removeScratch(dir string) (err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if left, _ := filepath.Match(scratchPattern, entry.Name()); left { // the pattern is sound
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// Spool holds bytes in a file without a name. They may hold what is never
// to be stored, such as a file's name, so they are encrypted under a key that stays in memory.
type Spool struct {
	store  *Store
	file   *os.File
	key    cipher.Block
	stream cipher.Stream
	size   contest.Bytes
}

// Spool returns an empty spool in the data directory. The caller closes it.
func (s *Store) Spool() (*Spool, error) {
	secret := make([]byte, 16)
	rand.Read(secret)
	key, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(s.disk.dir, scratchPattern)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Spool{store: s, file: file, key: key, stream: keyStream(key)}, nil
}

// keyStream needs no nonce, because a key serves one text.
func keyStream(key cipher.Block) cipher.Stream {
	return cipher.NewCTR(key, make([]byte, aes.BlockSize))
}

// Fill adds all that a reader gives, unless that would take from the reserve.
func (s *Spool) Fill(from io.Reader) error {
	for buffer := make([]byte, 16<<10); ; {
		n, readErr := from.Read(buffer)
		if s.store.Room() < contest.Bytes(n) {
			return syscall.ENOSPC
		}
		s.stream.XORKeyStream(buffer[:n], buffer[:n])
		if _, err := s.file.Write(buffer[:n]); err != nil {
			return err
		}
		if s.size += contest.Bytes(n); readErr == io.EOF {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// Size returns how much has been written.
func (s *Spool) Size() contest.Bytes { return s.size }

// Drain returns all that has been written, and gives its room back. Call it once.
func (s *Spool) Drain() ([]byte, error) {
	data := make([]byte, s.size)
	if _, err := s.file.ReadAt(data, 0); err != nil {
		return nil, err
	}
	keyStream(s.key).XORKeyStream(data, data)
	return data, s.file.Truncate(0)
}

// Close frees the spool.
func (s *Spool) Close() error { return s.file.Close() }
