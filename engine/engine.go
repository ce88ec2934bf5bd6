// Package engine carries rows between outside systems and EspoCRM: it previews, runs, undoes, settles and
// keeps the configuration. Its errors are report.Messages; report.Explain gives the sentence for any of them.
package engine

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/singleflight"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/config"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/receive"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/internal/undo"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/retry"
)

// Errors that callers tell apart, with errors.Is.
var (
	// ErrRunning means that the integration is running already, here or in another process.
	ErrRunning = datadir.ErrRunning
	// ErrHeld means that the global write switch stopped a write.
	ErrHeld = work.ErrHeld
	// ErrReadMode means that read mode stopped a write.
	ErrReadMode = work.ErrReadMode
	// ErrChanged means that the files or the mapping are no longer those that were previewed.
	ErrChanged = work.ErrChanged
	// ErrNothingToUndo means that no run has left anything to take back.
	ErrNothingToUndo = undo.ErrNothing
	// ErrNothingToRewind means that nothing has been written since the point of a rewind.
	ErrNothingToRewind = undo.ErrNothingSince
	// ErrRekey means that a change of entity, identity or key field needs a person's confirmation.
	ErrRekey = config.ErrRekey
	// ErrNotConnected means that no Espo has been connected yet.
	ErrNotConnected = config.ErrNotConnected
	// ErrUnauthorized refuses a call with a wrong token and one to an unknown connection alike.
	ErrUnauthorized = receive.ErrUnauthorized
	// ErrNotAccepting refuses a call whose integration is missing, paused or under a brake.
	ErrNotAccepting = receive.ErrNotAccepting
	// ErrTooLarge refuses a call for its size.
	ErrTooLarge = receive.ErrTooLarge
	// ErrBadBody refuses a call for what it holds.
	ErrBadBody = receive.ErrBadBody
	// ErrKeyReused refuses a call whose Idempotency-Key came before with another body.
	ErrKeyReused = receive.ErrKeyReused
)

// Options are what an Engine takes from its surroundings. The zero value is the real world with no seal.
type Options struct {
	// SecretKey seals secrets: the value of NESSO_SECRET_KEY.
	SecretKey string
	Now       func() time.Time
	Sleep     func(context.Context, time.Duration) error
	// Practice leaves every source and receiver untouched, except the folders inside the data folder.
	Practice bool
	// EspoTransport carries the requests to Espo, and no others.
	EspoTransport http.RoundTripper
}

// Engine works on one data folder. It is safe for concurrent use, and other processes may use the same folder.
type Engine struct {
	data *datadir.Dir
	// looks are the listings of folders that are under way.
	looks singleflight.Group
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
	db, err := store.Open(ctx, filepath.Join(dir, datadir.DataFile))
	if err != nil {
		return nil, err
	}
	data := &datadir.Dir{
		Path: dir, DB: db, Secrets: secret.New(options.SecretKey), LaneSizes: apply.UsualSizes,
		Now: options.Now, Sleep: options.Sleep, Transport: options.EspoTransport, Practice: options.Practice,
	}
	if data.Now == nil {
		data.Now = time.Now
	}
	if data.Sleep == nil {
		data.Sleep = retry.Sleep
	}
	return &Engine{data: data}, nil
}

// Close closes the data folder.
func (e *Engine) Close() error { return e.data.DB.Close() }

// Dir is the data folder.
func (e *Engine) Dir() string { return e.data.Path }

// job is for reading what is stored about an integration.
func (e *Engine) job(ctx context.Context, id string) (*work.Job, error) {
	return work.Open(ctx, e.data, id, RunOptions{})
}

// locked does some work while it has the integration to itself.
func locked[T any](ctx context.Context, e *Engine, id string, options RunOptions, do func(context.Context, *work.Locked) (T, error)) (none T, err error) {
	l, err := work.Lock(ctx, e.data, id, options)
	if err != nil {
		return none, err
	}
	defer l.Unlock()
	return do(ctx, l)
}
