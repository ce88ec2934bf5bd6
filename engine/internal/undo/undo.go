// Package undo takes back a night's writes or, as a rewind, all those from a journal entry on. It spares what
// people have changed since.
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
	nothing := false
	done, err := journaled(ctx, l, report.UndoRun, func() error {
		if nothing = !j.Scope.Undoable(); nothing {
			j.Note(ErrNothing)
			return nil
		}
		night := j.Scope.LastNight
		if err := l.Update(ctx, func(tx *store.Tx) { tx.DropRetriesOf(j.Scope.ID, night) }); err != nil {
			return err
		}
		return newUndoing(j, store.Span{Night: night}).write(ctx, l)
	})
	if err == nil && nothing {
		err = ErrNothing
	}
	return done, err
}

func journaled(ctx context.Context, l *work.Locked, kind report.RunKind, write func() error) (report.Undo, error) {
	if err := l.Job.StartResult(); err != nil {
		return report.Undo{}, err
	}
	err := l.Manual(ctx, kind, write)
	l.Job.Result.Undo.Entry = l.Entry.ID
	return l.Job.Result.Undo, errors.Join(err, l.Job.Result.Close())
}

// mayHaveWritten gives ErrNothing when that is known without asking Espo.
func mayHaveWritten(ctx context.Context, j *work.Job) error {
	intents, err := j.Store.Intents(ctx, j.Scope.ID)
	if err == nil && len(intents) == 0 && !j.Scope.Undoable() {
		return ErrNothing
	}
	return err
}

// write takes the span back. It fails when Espo refuses any of it, which then is still there to take back.
func (u *undoing) write(ctx context.Context, l *work.Locked) error {
	j := u.job
	tell := report.Undo.Sentences
	if u.unlinking {
		tell = report.Undo.Outcome
	}
	defer func() { j.Note(tell(j.Result.Undo, l.Entry.Kind)...) }()
	// The rows that the cursor has passed must be read again for the next run to compare them.
	j.Scope.State.Cursor = ""
	// Nobody can take Nesso's own copy of an interrupted file out of the way, and the next run would write it again.
	if len(u.span.Keys)+len(u.span.Fields) == 0 {
		j.Scope.State.Unfinished = nil
	}
	if err := takeBackYes(ctx, j); err != nil {
		return err
	}
	if err := l.StartWriting(ctx, u.span.Night); err != nil {
		return err
	}
	u.effects, u.entry = l, l.Entry.ID
	defer j.NoteLane(report.Say("bulk.imported"))
	if err := u.takeBack(ctx); err != nil || l.Writer.ServerError != nil {
		return err
	}
	if err := l.Update(ctx, func(tx *store.Tx) { tx.FinishUndo(j.Scope.ID, j.Scope.LastNight) }); err != nil || j.Result.Undo.Refused == 0 {
		return err
	}
	return report.Say("undo.incomplete").Count(j.Result.Undo.Refused)
}

// takeBackYes has an accepted input that was cut off wait for a person again, or the next run would write it unasked.
func takeBackYes(ctx context.Context, j *work.Job) error {
	shown, err := j.Suspect(ctx)
	if err != nil || shown == nil || !shown.Accepted {
		return err
	}
	shown.Accepted = false
	return j.SaveSuspect(ctx, shown)
}

// Preview says what Undo would put back and keep.
func Preview(ctx context.Context, j *work.Job) (*work.Result, error) {
	if err := mayHaveWritten(ctx, j); err != nil {
		return nil, err
	}
	if err := foresee(ctx, j); err != nil {
		return nil, err
	}
	if !j.Scope.Undoable() {
		return nil, ErrNothing
	}
	return newUndoing(j, store.Span{Night: j.Scope.LastNight}).preview(ctx)
}

func foresee(ctx context.Context, j *work.Job) error {
	if err := j.Connect(ctx); err != nil {
		return err
	}
	return j.ForeseeRecovery(ctx)
}

func (u *undoing) preview(ctx context.Context) (*work.Result, error) {
	result, err := u.job.Preview(func() error {
		defer u.job.NoteLane(report.Say("bulk.will_import"))
		return u.takeBack(ctx)
	})
	if err == nil && result.Failure != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), error(*result.Failure)), result.Close())
	}
	return result, err
}
