// Package engine carries rows between outside systems and EspoCRM: it previews, runs, undoes, settles and
// keeps the configuration. Its errors are report.Messages; report.Explain gives the sentence for any of them.
package engine

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Errors that callers tell apart, with errors.Is.
var (
	// ErrRunning means that the integration is running already, here or in another process.
	ErrRunning = report.Say("run.in_progress")
	// ErrHeld means that the global write switch stopped a write, and ErrReadMode that read mode did.
	ErrHeld     = report.Say("run.held")
	ErrReadMode = report.Say("run.read_mode")
	// ErrChanged means that the files or the mapping are no longer those that were previewed.
	ErrChanged = report.Say("run.changed_since_preview")
	// ErrNothingToUndo means that no run has left anything to take back.
	ErrNothingToUndo = report.Say("undo.nothing")
	// ErrRekey means that a change of entity or identity needs a person's confirmation.
	ErrRekey = report.Say("config.rekey")
	// ErrNotConnected means that no Espo has been connected yet.
	ErrNotConnected = report.Say("config.no_espo")
)

const dataFile = "nesso.db"

// Options are what an Engine takes from its surroundings. The zero value is the real world with no seal.
type Options struct {
	// SecretKey seals secrets: the value of NESSO_SECRET_KEY.
	SecretKey string
	Now       func() time.Time
	Sleep     func(context.Context, time.Duration) error
	// EspoTransport carries the requests to Espo, and no others.
	EspoTransport http.RoundTripper
}

// Engine works on one data folder. It is safe for concurrent use, and other processes may use the same folder.
type Engine struct {
	dir       string
	db        *store.DB
	secrets   *secret.Keeper
	now       func() time.Time
	sleep     func(context.Context, time.Duration) error
	transport http.RoundTripper
	schemas   schemaCache
	laneSizes apply.Sizes
}

// Open opens a data folder, creating it if need be.
func Open(ctx context.Context, dir string, options Options) (*Engine, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", dir).Because(err)
	}
	db, err := store.Open(ctx, filepath.Join(dir, dataFile))
	if err != nil {
		return nil, err
	}
	e := &Engine{dir: dir, db: db, secrets: secret.New(options.SecretKey), now: options.Now, sleep: options.Sleep, transport: options.EspoTransport}
	e.laneSizes = apply.UsualSizes
	if e.now == nil {
		e.now = time.Now
	}
	if e.sleep == nil {
		e.sleep = espo.Sleep
	}
	return e, nil
}

// Close closes the data folder.
func (e *Engine) Close() error { return e.db.Close() }

// Dir is the data folder.
func (e *Engine) Dir() string { return e.dir }

// subfolder gives a private folder inside the data folder.
func (e *Engine) subfolder(names ...string) (string, error) {
	path := filepath.Join(e.dir, filepath.Join(names...))
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", report.Say("data.cannot_open").With("path", path).Because(err)
	}
	return path, nil
}
