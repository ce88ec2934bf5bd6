package engine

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

// finish comes once every row has been written: it carries values back, and lets go of the input.
func (in *inbound) finish(ctx context.Context) error {
	if in.looking {
		return nil
	}
	if in.writer.Stumble != nil {
		return in.writer.Stumble
	}
	if in.retryOf != 0 {
		return in.dropIdleRetries(ctx)
	}
	in.renewKept()
	several := len(in.index.Parts)+len(in.delivery.Unsettled) > 1
	for i, part := range in.index.Parts {
		if len(part.Faults) > 0 {
			continue
		}
		in.scope.State.SplitList = in.scope.State.SplitList || (several && !part.Info().Partial)
		if err := in.writeBack(ctx, part, in.backs[i]); err != nil {
			return err
		}
		if err := in.writer.Gate(); err != nil {
			return err
		}
		if err := in.letGo(ctx, part); err != nil {
			return err
		}
	}
	in.scope.State.SplitList = in.scope.State.SplitList && !in.whole
	return nil
}

// dropIdleRetries removes the rows that the integration no longer takes, which would stay due for ever.
func (in *inbound) dropIdleRetries(ctx context.Context) error {
	due, _ := in.source.(rejectedRows)
	return in.db.Update(ctx, func(tx *store.Tx) {
		for _, reject := range due {
			if !in.index.Applied(reject.Identity) {
				tx.DropRetry(in.scope.ID, reject.Identity)
			}
		}
	})
}

// renewKept starts the list of kept files afresh, unless this run only brings corrections.
func (in *inbound) renewKept() {
	for _, part := range in.index.Parts {
		if _, moves := part.Part.(source.Finisher); moves && len(part.Faults) == 0 && !part.Info().Partial {
			in.scope.State.Kept = nil
		}
	}
}

func (in *inbound) writeBack(ctx context.Context, part scan.Part, backs []backWrite) error {
	var edits []source.Edit
	for _, back := range backs {
		edits = append(edits, back.Edits...)
	}
	target, ok := part.Part.(source.BackWriter)
	if len(edits) == 0 || !ok {
		return nil
	}
	if err := in.writer.Gate(); err != nil {
		return err
	}
	if err := target.WriteBack(ctx, in.in.Identity, edits); err != nil {
		in.result.Counts.WriteBack -= len(edits)
		return err
	}
	return in.db.Update(ctx, func(tx *store.Tx) {
		for _, back := range backs {
			tx.Remember(in.scope.ID, back.identity, back.After)
		}
	})
}

// letGo moves a file to elaborati, or the cursor past the rows that were read.
func (in *inbound) letGo(ctx context.Context, part scan.Part) error {
	info, state := part.Info(), &in.scope.State
	if info.Cursor != "" {
		state.Cursor, state.CursorMapping = info.Cursor, in.cursorMapping()
	}
	finisher, ok := part.Part.(source.Finisher)
	if !ok {
		return nil
	}
	// A file dated in the future must not supersede all those that follow it.
	dated := info.ModTime
	if now := in.now(); dated.After(now) {
		dated = now
	}
	if dated.After(state.LastFileAt) {
		state.LastFileAt = dated
	}
	// A run that is killed once its file has moved is over: the next must not join its night.
	state.OpenNight = 0
	if err := in.db.Update(ctx, func(tx *store.Tx) { tx.SaveState(in.scope.ID, *state) }); err != nil {
		return err
	}
	moved, err := finisher.Finish(ctx)
	switch {
	case err != nil:
		return err
	case !moved:
		in.note(report.Say("run.file_changed").With("file", info.Name))
		return nil
	case part.Info().KeptAs != "":
		state.Kept = append(state.Kept, store.File{Name: part.Info().KeptAs, Digest: part.Info().Digest})
		in.note(report.Say("run.file_moved").With("file", info.Name))
	}
	in.waiting = slices.DeleteFunc(in.waiting, func(file source.File) bool { return file.Name == info.Name })
	return nil
}
