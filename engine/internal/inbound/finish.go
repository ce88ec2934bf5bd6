package inbound

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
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
		if err := w.finishPart(ctx, r, part, w.backs[i]); errors.Is(err, source.ErrInUse) {
			// Its rows are written. It stays with those after it, and the scheduler takes them all for new.
			r.job.Note(report.Say("run.file_opened").With("file", part.Info().Name))
			r.fetched.noLongerWaits(part.Info().Name)
			r.parts = nil
			return w.endSuspect(ctx, r)
		} else if err != nil {
			return err
		}
	}
	state.SplitList = state.SplitList && !w.wholeList
	return w.endSuspect(ctx, r)
}

func (w *writing) finishPart(ctx context.Context, r *run, part scan.Part, backs []backWrite) error {
	if err := w.writeBack(ctx, r, part, backs); err != nil {
		return err
	}
	if err := r.job.Brake(); err != nil {
		return err
	}
	return w.moveOn(ctx, r, part)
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
	before := sharedFileOf(part.Part)
	if err := target.WriteBack(ctx, r.job.Integration.Identity, edits); err != nil {
		return err
	}
	w.writtenBack += len(edits)
	return w.locked.Update(ctx, func(tx *store.Tx) {
		r.fetched.sharing.change(tx, before, func(left *store.LeftFile) { left.Digest = part.Info().Digest })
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
	if _, moves := part.Part.(source.Finisher); !moves {
		return nil
	}
	// A reject export is no newer state of the list, so it must not supersede a list that arrives late.
	if r.isExport(part.Part) {
		rememberContent(state, info.Digest)
	} else {
		r.noteFileRun(info)
	}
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
	if gone, err := r.leave(ctx, w.locked, part.Part, false); !gone || err != nil {
		return err
	}
	// A reject export is not read again, or a correction that has been removed would come back.
	if now := part.Info(); r.fetched.conn.Kind.Can(rule.ReadsFiles) && !r.isExport(part.Part) {
		state.Kept = append(state.Kept, store.File{Name: cmp.Or(now.KeptAs, now.Name), Digest: now.Digest})
	}
	if _, outside := part.Part.(source.Outsider); outside {
		forgetUnfinished(r.job, info.Digest)
	} else {
		r.fetched.noLongerWaits(info.Name)
	}
	return nil
}
