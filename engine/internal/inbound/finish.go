package inbound

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// backWrite is what write-back has to do for one key.
type backWrite struct {
	identity string
	*plan.Back
}

// finish comes once every row has been written: it writes values back, and moves the file or the cursor.
func (w *writing) finish(ctx context.Context, r *run) error {
	if err := w.locked.Writer.ServerError; err != nil {
		return err
	}
	state := &r.job.Scope.State
	if slices.ContainsFunc(r.index.Parts, isAppliedList) {
		state.Kept = nil
	}
	several := len(r.index.Parts)+len(r.parts)+len(r.fetched.delivery.StillChanging) > 1
	for i, part := range r.index.Parts {
		if len(part.Faults) > 0 {
			continue
		}
		state.SplitList = state.SplitList || (several && !part.Info().Partial)
		if err := w.writeBack(ctx, r, part, w.backs[i]); err != nil {
			return err
		}
		if err := r.job.Brake(); err != nil {
			return err
		}
		if err := w.moveOn(ctx, r, part); err != nil {
			return err
		}
	}
	state.SplitList = state.SplitList && !w.wholeList
	return w.endSuspect(ctx, r)
}

func isAppliedList(part scan.Part) bool {
	_, moves := part.Part.(source.Finisher)
	return moves && len(part.Faults) == 0 && !part.Info().Partial
}

func (w *writing) writeBack(ctx context.Context, r *run, part scan.Part, backs []backWrite) error {
	var edits []source.Edit
	for _, back := range backs {
		edits = append(edits, back.Edits...)
	}
	target, ok := part.Part.(source.BackWriter)
	if len(edits) == 0 || !ok || !r.mayChangeSource() {
		return nil
	}
	if err := r.job.Brake(); err != nil {
		return err
	}
	if err := target.WriteBack(ctx, r.job.Integration.Identity, edits); err != nil {
		return err
	}
	w.writtenBack += len(edits)
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, back := range backs {
			tx.Remember(r.job.Scope.ID, back.identity, back.After)
		}
	})
}

// moveOn moves a file to elaborati, or the cursor past the rows that were read.
func (w *writing) moveOn(ctx context.Context, r *run, part scan.Part) error {
	info, state := part.Info(), &r.job.Scope.State
	if info.Cursor != "" {
		state.Cursor, state.CursorMapping = info.Cursor, r.cursorMapping()
	}
	finisher, ok := part.Part.(source.Finisher)
	if !ok {
		return nil
	}
	r.noteFileRun(info)
	// A run that is killed once its file has moved is over: the next must not join its night.
	state.OpenNight = 0
	if err := w.locked.SaveState(ctx); err != nil {
		return err
	}
	if !r.mayChangeSource() {
		forgetUnfinished(r.job, info.Digest)
		r.job.Note(report.Say("practice.file_left").With("file", info.Name))
		return nil
	}
	moved, err := finisher.Finish(ctx)
	switch {
	case err != nil:
		return err
	case !moved:
		r.job.Note(report.Say("run.file_changed").With("file", info.Name))
		return nil
	case part.Info().KeptAs != "":
		// A reject export is not read again, or a correction that has been removed would come back.
		if !r.isExport(part.Part) {
			state.Kept = append(state.Kept, store.File{Name: part.Info().KeptAs, Digest: part.Info().Digest})
		}
		r.job.Note(report.Say("run.file_moved").With("file", info.Name))
	}
	if _, outside := part.Part.(source.Outsider); outside {
		forgetUnfinished(r.job, info.Digest)
	} else {
		r.fetched.waiting = slices.DeleteFunc(r.fetched.waiting, func(file source.File) bool { return file.Name == info.Name })
	}
	return nil
}
