// Package store keeps the arena's data in one SQLite file.
//
// There is one writing connection beside a pool of readers. A write is on disk
// when it returns, and what was erased leaves the file and its log within
// seconds. Jobs change state in package queue alone.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// FileName is the database's name in the data directory.
const FileName = "flavium.db"

// ErrNotFound is returned for a single record that is not there.
var ErrNotFound = gorm.ErrRecordNotFound

// Store is an open database.
type Store struct {
	writer, reader *gorm.DB
	pools          []*sql.DB

	writing sync.Mutex // held for a transaction or a checkpoint
	mu      sync.Mutex
	pending []*write

	erased    chan struct{}
	stopScrub context.CancelFunc
	scrubber  sync.WaitGroup
}

// Open opens or creates the database in a data directory, and brings its schema up to date.
func Open(ctx context.Context, dir string) (_ *Store, err error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, err
	}
	s := &Store{erased: make(chan struct{}, 1)}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("open %s: %w", path, err), s.closePools())
		}
	}()
	const writes = "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_foreign_keys=on&_secure_delete=on"
	if s.writer, err = s.connect(path, writes, 1); err != nil {
		return nil, err
	}
	if err := migrate(ctx, s.pools[0]); err != nil {
		return nil, err
	}
	if s.reader, err = s.connect(path, "mode=ro", 4); err != nil {
		return nil, err
	}
	scrubbing, stop := context.WithCancel(context.Background())
	s.stopScrub = stop
	s.scrubber.Go(func() { s.scrub(scrubbing) })
	s.Erased() // the last server may have died between erasing and scrubbing
	return s, nil
}

// create makes the file private before SQLite, whose other files take its mode, opens it.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// An existing file is left unopened: closing it would drop this process's SQLite locks.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (s *Store) connect(path, options string, connections int) (*gorm.DB, error) {
	dsn := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_busy_timeout=5000&_stmt_cache_size=64"}
	pool, err := sql.Open(sqlite.DriverName, dsn.String())
	if err != nil {
		return nil, err
	}
	s.pools = append(s.pools, pool)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	// GORM's own logger would print secret ids and source.
	return gorm.Open(sqlite.New(sqlite.Config{Conn: pool}), &gorm.Config{
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		CreateBatchSize:        500,
	})
}

// Read returns a handle for queries. It cannot write.
func (s *Store) Read() *gorm.DB { return s.reader }

// Close closes the database, which also empties its log.
func (s *Store) Close() error {
	s.stopScrub()
	s.scrubber.Wait()
	return s.closePools()
}

// closePools closes the writer last, because only it can fold the log into the file.
func (s *Store) closePools() (err error) {
	for _, pool := range slices.Backward(s.pools) {
		err = errors.Join(err, pool.Close())
	}
	return err
}
