// Package undo takes back a night's writes, and spares what people have changed since.
package undo

import (
	"cmp"
	"context"
	"errors"

	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// ErrNothing means that no run has left anything to take back.
var ErrNothing = report.Say("undo.nothing")

// Undo takes back the last night.
func Undo(ctx context.Context, l *work.Locked) (report.Undo, error) {
	j := l.Job
	if err := cmp.Or(j.Brake(), mayHaveWritten(ctx, j)); err != nil {
		return report.Undo{}, err
	}
	if err := j.StartResult(); err != nil {
		return report.Undo{}, err
	}
	undid := false
	err := l.Manual(ctx, report.UndoRun, func() error {
		if undid = j.Scope.Undoable(); !undid {
			j.Note(ErrNothing)
			return nil
		}
		defer func() { j.Note(j.Result.Undo.Sentences()...) }()
		return undoNight(ctx, l)
	})
	if err == nil && !undid {
		err = ErrNothing
	}
	return j.Result.Undo, errors.Join(err, j.Result.Close())
}

// mayHaveWritten gives ErrNothing when that is known without asking Espo.
func mayHaveWritten(ctx context.Context, j *work.Job) error {
	intents, err := j.Store.Intents(ctx, j.Scope.ID)
	if err == nil && len(intents) == 0 && !j.Scope.Undoable() {
		return ErrNothing
	}
	return err
}

func undoNight(ctx context.Context, l *work.Locked) error {
	scope := &l.Job.Scope
	// The rows that the cursor has passed must be read again for the next run to compare them.
	scope.State.Cursor = ""
	if err := l.StartWriting(ctx, scope.LastNight); err != nil {
		return err
	}
	if err := l.Update(ctx, func(tx *store.Tx) { tx.DropRetriesOf(scope.ID, scope.LastNight) }); err != nil {
		return err
	}
	if err := takeBack(ctx, l.Job, l); err != nil {
		return err
	}
	if l.Writer.ServerError != nil {
		return l.Writer.ServerError
	}
	return l.Update(ctx, func(tx *store.Tx) { tx.FinishUndo(scope.ID, scope.LastNight) })
}

// Preview says what Undo would put back and keep.
func Preview(ctx context.Context, j *work.Job) (*work.Result, error) {
	if err := mayHaveWritten(ctx, j); err != nil {
		return nil, err
	}
	if err := j.Connect(ctx); err != nil {
		return nil, err
	}
	if err := j.ForeseeRecovery(ctx); err != nil {
		return nil, err
	}
	if !j.Scope.Undoable() {
		return nil, ErrNothing
	}
	result, err := j.Preview(func() error { return takeBack(ctx, j, work.NoEffects{}) })
	if err == nil && result.Failure != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), error(*result.Failure)), result.Close())
	}
	return result, err
}
