package engine

import (
	"context"
	"errors"
	"io"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/drift"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/review"
	"nesso/engine/internal/undo"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Conflicts lists an integration's conflict queue, oldest first, without a call to Espo.
func (e *Engine) Conflicts(ctx context.Context, id string) ([]report.Conflict, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Conflicts(ctx, j, e.data.DB)
}

// RefreshConflicts reads the queue's records, notes who has saved them, and ends the entries on which Espo has
// come to say what the source does. A run finds that out only for the rows that have changed.
func (e *Engine) RefreshConflicts(ctx context.Context, id string) error {
	j, err := work.OpenRunnable(ctx, e.data, id, RunOptions{})
	if err != nil {
		return err
	}
	return review.RefreshConflicts(ctx, j, e.data.DB)
}

// KeepEspo settles entries for Espo's value. Each is not raised again until the source's text changes.
func (e *Engine) KeepEspo(ctx context.Context, ids []int64) error {
	return review.KeepEspo(ctx, e.data, ids)
}

// KeepSource settles entries by writing the source's value, and says how many it settled. When some are
// left, as when Espo has changed since, the error is about the first and the others have gone ahead.
func (e *Engine) KeepSource(ctx context.Context, ids []int64, options RunOptions) (int, error) {
	return review.Write(ctx, e.data, ids, report.KeptSource, options)
}

// KeepBoth is KeepSource for Espo's text followed by the source's.
func (e *Engine) KeepBoth(ctx context.Context, ids []int64, options RunOptions) (int, error) {
	return review.Write(ctx, e.data, ids, report.KeptBoth, options)
}

// Settled lists an integration's settled conflicts that can be taken back, the latest first.
func (e *Engine) Settled(ctx context.Context, id string) ([]report.Settled, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Settled(ctx, j)
}

// Unsettle takes choices back and says how many: Espo gets its value again, unless that has changed since, and
// the entries return to the queue. When some are left, the error is about the first.
func (e *Engine) Unsettle(ctx context.Context, ids []int64, options RunOptions) (int, error) {
	return review.Unsettle(ctx, e.data, ids, options, func(ctx context.Context, l *work.Locked, entry int64, field string, keys []string) error {
		_, err := undo.Rewind(ctx, l, undo.Request{Entry: entry, Fields: []string{field}, Keys: keys})
		return err
	})
}

// Closes lists the closes that wait for a yes. ConfirmCloses and DeclineCloses answer for those last listed.
func (e *Engine) Closes(ctx context.Context, id string) (report.Closes, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return report.Closes{}, err
	}
	return closing.Show(ctx, j, e.data.DB)
}

// ConfirmCloses closes the records that were last listed and are still absent, and says how many.
func (e *Engine) ConfirmCloses(ctx context.Context, id string, options RunOptions) (int, error) {
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (int, error) { return closing.Confirm(ctx, l, inbound.Listed) })
}

// DeclineCloses keeps open the records that were last listed, until their rows have come back, and says how many.
func (e *Engine) DeclineCloses(ctx context.Context, id string) (int, error) {
	return locked(ctx, e, id, RunOptions{}, closing.Decline)
}

// Rejects lists an integration's open rejects, those of whole files first and those of cells last.
func (e *Engine) Rejects(ctx context.Context, id string) ([]report.Reject, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Rejects(ctx, j)
}

// ExportRejects writes the rejected rows as a CSV to correct and drop in again, and says how many.
func (e *Engine) ExportRejects(ctx context.Context, id string, wording report.Wording, w io.Writer) (int, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return 0, err
	}
	return review.ExportRejects(ctx, j, wording, w)
}

// Correct remembers, for cells of rejected rows, a value to take in their place or that the row is to go without
// them. It stores all or none, and writes nothing: the next run does, whether or not a file is waiting.
func (e *Engine) Correct(ctx context.Context, id string, corrections ...report.Correction) error {
	return review.Correct(ctx, e.data, id, corrections)
}

// Corrections lists an integration's corrections.
func (e *Engine) Corrections(ctx context.Context, id string) ([]report.Correction, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Corrections(ctx, j)
}

// RemoveCorrections has the source's own cells count again, and says how many corrections it removed. It goes by
// Key and Column, where an empty Column stands for all.
func (e *Engine) RemoveCorrections(ctx context.Context, id string, cells ...report.Correction) (int, error) {
	return review.RemoveCorrections(ctx, e.data, id, cells)
}

// CreateAnyway lets the next run create a record for each of some keys: one whose record is gone, one that
// looks like a record with no key, or one that was ignored. A VAT number that is taken still rejects it.
func (e *Engine) CreateAnyway(ctx context.Context, id string, keys []string) error {
	err := review.CreateAnyway(ctx, e.data, id, keys)
	if errors.Is(err, review.ErrNoChoice) {
		return e.createAnywayBeforeARun(ctx, id, keys, err)
	}
	return err
}

// Ignore has runs pass over the rows of some rejected keys, until CreateAnyway or Link names them.
func (e *Engine) Ignore(ctx context.Context, id string, keys []string) error {
	return review.Ignore(ctx, e.data, id, keys)
}

// Retries lists an integration's retry queue, ended entries included.
func (e *Engine) Retries(ctx context.Context, id string) ([]report.Retry, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return j.Store.Retries(ctx, j.Scope.ID)
}

// ErrRival means that runs have stopped because another data folder writes the same integration.
var ErrRival = work.ErrRival

// Drift lists the source-owned fields that runs have found edited in Espo, the newest first, without a call to Espo.
func (e *Engine) Drift(ctx context.Context, id string) ([]report.DriftedField, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Drift(ctx, j)
}

// CreateAgain lets the next run create every record that is gone, with or without a new file. It links back at once
// those that have only lost their key.
func (e *Engine) CreateAgain(ctx context.Context, id string) (report.BroughtBack, error) {
	return locked(ctx, e, id, RunOptions{}, review.CreateAgain)
}

// TakeOver lets runs go on here after ErrRival, and says whether another data folder had been writing.
// It writes nothing to Espo; the other folder stops once it sees this one's writes.
func (e *Engine) TakeOver(ctx context.Context, id string) (bool, error) {
	return locked(ctx, e, id, RunOptions{}, drift.TakeOver)
}
