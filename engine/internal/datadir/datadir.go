// Package datadir is an open data folder, with the clock and the network that the engine takes from its surroundings.
package datadir

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

const (
	// DataFile is the SQLite file's name.
	DataFile = "nesso.db"
	// Received is the subfolder where webhook calls and uploads wait, in a folder for each connection.
	Received = "received"
	// KeptRows is the subfolder where the rows of a suspect SELECT wait, in a folder for each integration.
	KeptRows = "suspect"
)

// ErrRunning means that another piece of work holds the integration's lock.
var ErrRunning = report.Say("run.in_progress")

// Dir is safe for concurrent use, and other processes may use the same folder.
type Dir struct {
	Path      string
	DB        *store.DB
	Secrets   *secret.Keeper
	Now       func() time.Time
	Sleep     func(context.Context, time.Duration) error
	Transport http.RoundTripper
	LaneSizes apply.Sizes
	// Practice is true for practice data, which may change nothing outside its own folder.
	Practice bool
	// LastSchema spares the forms a download for each keystroke. A run always asks Espo afresh.
	LastSchema atomic.Pointer[Schema]
}

// Schema is what one Espo said of itself, and when.
type Schema struct {
	EspoID string
	Schema *crm.Schema
	At     time.Time
}

// Subfolder gives a private folder inside the data folder.
func (d *Dir) Subfolder(names ...string) (string, error) {
	path := filepath.Join(d.Path, filepath.Join(names...))
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", report.Say("data.cannot_open").With("path", path).Because(err)
	}
	return path, nil
}

// Lock makes this the only writer for an integration, across processes, until unlock or the process's end.
func (d *Dir) Lock(integration string) (unlock func(), err error) {
	dir, err := d.Subfolder("locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "run-"+integration), flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", lock.Path()).Because(err)
	}
	if !locked {
		return nil, ErrRunning
	}
	return func() { _ = lock.Close() }, nil
}

// HoldFolder waits until nobody else, in any process, holds the folder at a place, and keeps it until end or the process's end.
func (d *Dir) HoldFolder(ctx context.Context, place string) (end func(), err error) {
	const askEvery = 100 * time.Millisecond
	dir, err := d.Subfolder("locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, fmt.Sprintf("folder-%x", xxh3.HashString(place))), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, askEvery); err != nil {
		return nil, cmp.Or(ctx.Err(), error(report.Say("data.cannot_open").With("path", lock.Path()).Because(err)))
	}
	return func() { _ = lock.Close() }, nil
}
