package engine

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/gofrs/flock"

	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// StopWrites pulls or releases the global write switch. A run that is under way stops before its next write.
func (e *Engine) StopWrites(ctx context.Context, stop bool) error {
	return e.db.Update(ctx, func(tx *store.Tx) { tx.Set(store.WritesStopped, switchValue(stop)) })
}

// SetReadMode pulls or releases one integration's brake.
func (e *Engine) SetReadMode(ctx context.Context, id string, on bool) error {
	if _, err := e.job(ctx, id, RunOptions{}); err != nil {
		return err
	}
	return e.db.Update(ctx, func(tx *store.Tx) { tx.SetReadMode(id, on) })
}

// SetPaused pauses or resumes an integration's automatic runs. A step of the activation plan resumes only
// once those before it are confirmed.
func (e *Engine) SetPaused(ctx context.Context, id string, paused bool) error {
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil {
		return err
	}
	if !paused {
		if err := j.checkEarlierSteps(j.in); err != nil {
			return err
		}
	}
	return e.db.Update(ctx, func(tx *store.Tx) { tx.SetPaused(id, paused) })
}

// gate gives the brake that holds an integration's writes at this moment, or nil.
func (e *Engine) gate(ctx context.Context, id string) error {
	brakes, err := e.db.Brakes(context.WithoutCancel(ctx), id)
	switch {
	case err != nil:
		return err
	case brakes.Stopped:
		return ErrHeld
	case brakes.ReadMode:
		return ErrReadMode
	default:
		return nil
	}
}

// statusAfter gives the status of a run that err ended.
func statusAfter(err error) report.Status {
	switch {
	case err == nil:
		return report.OK
	case errors.Is(err, ErrHeld):
		return report.Held
	case errors.Is(err, ErrReadMode):
		return report.ReadMode
	default:
		return report.Failed
	}
}

// lock makes this the only writer for an integration, across processes, until unlock or the process's end.
func (e *Engine) lock(id string) (unlock func(), err error) {
	dir, err := e.subfolder("locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "run-"+id), flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", lock.Path()).Because(err)
	}
	if !locked {
		return nil, ErrRunning
	}
	return func() { _ = lock.Close() }, nil
}
