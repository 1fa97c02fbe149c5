// Package store keeps the arena's data in one SQLite file.
//
// There is one writing connection beside a pool of readers. A write is on disk
// when it returns. What it deleted leaves the file and its log within seconds,
// and its room goes back to the disk: see housekeeping.go. Jobs change state in
// package queue alone.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"flavium/app/contest"
)

// FileName is the database's name in the data directory.
const FileName = "flavium.db"

// ErrNotFound is returned for a single record that is not there.
var ErrNotFound = gorm.ErrRecordNotFound

// Store is an open database.
type Store struct {
	// LogLimit is the budget for logs, or 0 for the default. Set it before any job runs.
	LogLimit contest.Bytes

	writer, reader *gorm.DB
	pools          []*sql.DB
	disk           disk

	writing   sync.Mutex // held for a transaction or a checkpoint
	file      *pageFile
	blockedAt time.Time // when a checkpoint last failed to empty the log

	mu      sync.Mutex
	pending []*write

	written          chan struct{}
	stopHousekeeping func()
}

// Open opens or creates the database in a data directory, and brings its schema
// up to date. It is for commands, which may work beside a server.
func Open(ctx context.Context, dir string) (*Store, error) { return open(ctx, disk{dir: dir}) }

// OpenForServer is [Open] for the holder of the directory's [Lock]. It keeps the
// reserve, and does the housekeeping until the store is closed.
func OpenForServer(ctx context.Context, dir string) (*Store, error) {
	s, err := open(ctx, disk{dir: dir, keepsReserve: true})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(removeScratch(dir), s.startHousekeeping()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func open(ctx context.Context, d disk) (_ *Store, err error) {
	path, err := filepath.Abs(filepath.Join(d.dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, err
	}
	d.leaveFree(0)
	s := &Store{disk: d, written: make(chan struct{}, 1), stopHousekeeping: func() {}}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("open %s: %w", path, err), s.closeFiles())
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
	if s.file, err = openPageFile(path); err != nil {
		return nil, err
	}
	return s, s.splitWholeRows(ctx)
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

// connector opens connections that write no file outside the data directory, and leave checkpoints to [Store.checkpoint].
type connector struct{ dsn string }

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Driver().Open(c.dsn) }

func (connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		_, err := conn.Exec("PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 0", nil)
		return err
	}}
}

func (s *Store) connect(path, options string, connections int) (*gorm.DB, error) {
	dsn := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_busy_timeout=5000&_stmt_cache_size=64"}
	pool := sql.OpenDB(connector{dsn.String()})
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
	s.stopHousekeeping()
	_, err := s.checkpoint()
	return errors.Join(err, s.closeFiles())
}

// closeFiles closes the writer after the readers, because only it can remove the log.
func (s *Store) closeFiles() (err error) {
	for _, pool := range slices.Backward(s.pools) {
		err = errors.Join(err, pool.Close())
	}
	if s.file != nil {
		err = errors.Join(err, s.file.Close())
	}
	return err
}
