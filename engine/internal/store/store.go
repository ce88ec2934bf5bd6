// Package store is Nesso's SQLite file: its queries and its numbered migrations.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"nesso/engine/report"
)

//go:embed migrations
var migrations embed.FS

// applicationID spells NSSO in the file's header.
const applicationID = 0x4e53534f

// An intent must be on disk before its request leaves, hence synchronous FULL. secure_delete is what makes
// a forgotten value or a replaced secret leave the file.
const pragmas = "_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_txlock=immediate"

// idleConnections spares parallel writes, each of which reads the brakes, from opening the file again.
const idleConnections = 8

// DB is an open data file. Several processes may have it open at once.
type DB struct {
	Reader
	// writing queues this process's transactions, which SQLite would make sleep and try again.
	writing sync.Mutex
}

// Reader is the part of a DB that cannot change it.
type Reader struct {
	sql     *sql.DB
	path    string
	damaged atomic.Bool
}

// Open opens or creates the data file and brings it up to date. A file that is damaged, is not Nesso's or
// comes from a newer Nesso is refused and left untouched.
func Open(ctx context.Context, path string) (*DB, error) {
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return nil, report.Say("data.cannot_open").With("path", path).Because(err)
	}
	defer func() { _ = lock.Close() }()

	// SQLite gives its side files the mode of the main one. An existing file is not opened here, since
	// closing it would drop the locks that this process holds on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, report.Say("data.cannot_open").With("path", path).Because(err)
	}
	scripts, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	current, err := inspect(ctx, path, scripts)
	if err != nil {
		return nil, err
	}
	db := &DB{Reader: Reader{path: path}}
	if db.sql, err = sql.Open("sqlite", dsn(path, pragmas)); err != nil {
		return nil, db.explain(err)
	}
	db.sql.SetMaxIdleConns(idleConnections)
	if current {
		return db, nil
	}
	if err := db.migrate(ctx, scripts); err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	return db, nil
}

func dsn(path, query string) string {
	// A Windows path needs the slash before its drive letter.
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") {
		slashed = "/" + slashed
	}
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: query}).String()
}

// inspect looks at the file without writing to it, and says whether it needs no migration.
func inspect(ctx context.Context, path string, scripts fs.FS) (current bool, err error) {
	db := &Reader{path: path}
	if db.sql, err = sql.Open("sqlite", dsn(path, "mode=ro&_pragma=busy_timeout(30000)")); err != nil {
		return false, db.explain(err)
	}
	defer func() { _ = db.sql.Close() }()

	var id, tables, versioned, version int
	err = db.sql.QueryRowContext(ctx, `SELECT (SELECT * FROM pragma_application_id), count(*),
		count(*) FILTER (WHERE name = 'goose_db_version') FROM sqlite_schema`).Scan(&id, &tables, &versioned)
	if err != nil {
		return false, db.explain(err)
	}
	if id != applicationID && tables > 0 {
		return false, report.Say("data.not_nesso").With("path", path)
	}
	if versioned > 0 {
		if err := db.sql.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version); err != nil {
			return false, db.explain(err)
		}
	}
	known, err := fs.Glob(scripts, "*.sql")
	if err != nil {
		return false, err
	}
	if version > len(known) {
		return false, report.Say("data.newer").With("path", path)
	}
	return version == len(known), db.checkPages(ctx)
}

func (db *DB) migrate(ctx context.Context, scripts fs.FS) error {
	if _, err := db.sql.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d", applicationID)); err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.sql, scripts)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// explain gives SQLite's errors the sentence that says what to do about them.
func (db *Reader) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	const primary = 0xff
	switch failure.Code() & primary {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return db.foundDamage()
	case codes.SQLITE_FULL:
		return report.Say("data.disk_full").With("path", db.path)
	default:
		return report.Say("data.failed").With("path", db.path).Because(err)
	}
}

// Close closes the file.
func (db *DB) Close() error {
	err := db.sql.Close()
	if err == nil {
		db.stamp()
	}
	return err
}

// Backup writes a consistent copy to a file that is empty or does not exist.
func (db *DB) Backup(ctx context.Context, path string) error {
	_, err := db.sql.ExecContext(ctx, `VACUUM INTO ?`, path)
	return db.explain(err)
}

// Scrub empties the write-ahead log, where deleted values linger.
func (db *DB) Scrub(ctx context.Context) error {
	_, err := db.sql.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return db.explain(err)
}
