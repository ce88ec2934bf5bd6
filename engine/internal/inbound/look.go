package inbound

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/drift"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// lookAtEspo finds the keys whose record is no longer as Nesso left it, and sees that their rows are read.
func (r *run) lookAtEspo(ctx context.Context) (err error) {
	j, f := r.job, &r.fetched
	// A run with nothing to do must not turn the stop for another data folder into a good status.
	if f.looks && j.Scope.State.Look.Rival != 0 {
		return j.RivalError()
	}
	if !f.looks || (j.Idle && (!j.Options.Check || !j.Planner.OnlyChanges)) {
		return nil
	}
	if r.look, err = drift.Take(ctx, j); err != nil {
		return err
	}
	if r.look.Outdated() && f.kept {
		return report.Say("drift.list_older")
	}
	if !j.Planner.OnlyChanges {
		return nil
	}
	if r.look.NeedsEveryRow() && f.conn.Cursor != "" {
		all, err := f.source.Fetch(ctx, r.request())
		if err != nil {
			return err
		}
		r.parts = append(slices.DeleteFunc(r.parts, func(part source.Part) bool { _, reject := part.(rejectedRow); return !reject }), all.Parts...)
	}
	recalled, err := r.look.Recall(ctx)
	if recalled != nil {
		r.parts, j.Idle = append([]source.Part{recalled}, r.parts...), false
	}
	return err
}

// refuseOlderList keeps a check from going by its last files when elaborati shows that a later one has been run.
func (r *run) refuseOlderList(ctx context.Context, archive source.Archive) error {
	state, now := r.job.Scope.State, r.job.Now()
	finished, err := archive.Finished(ctx)
	for _, file := range slices.Backward(finished) {
		isLater := func(kept source.Part) bool { return !file.ModTime.After(kept.Info().ModTime) }
		if file.ModTime.After(state.LastSuccess) && !file.ModTime.After(now) && !slices.ContainsFunc(r.fetched.delivery.Parts, isLater) {
			return report.Say("drift.later_file").With("file", path.Base(file.Name))
		}
	}
	return err
}

// countRow counts a decision that is final. A row from the history was not in the input, and has no line.
func (r *run) countRow(d *plan.Decision) error {
	if d.Row.Again && d.Reject == nil {
		// The row was counted the first time, with the links that waited.
		cells := slices.DeleteFunc(d.Shown().CellRejects, func(cell report.Reject) bool { return !cell.New })
		return r.job.CountUnlisted(report.Row{Key: d.Row.Identity, Name: d.Name, Line: d.Row.Line, Action: report.Unchanged, CellRejects: cells})
	}
	if !convert.IsRecalled(d.Row.Cells) {
		return r.job.Count(d.Shown())
	}
	if d.Row.Line = 0; d.Reject != nil {
		d.Reject.Line = 0
	}
	return r.job.CountUnlisted(d.Shown())
}

// noteGone offers to create all the missing records at once. That answers stored rejects, so a preview has no such note.
func (r *run) noteGone() {
	if r.gone > 0 {
		r.job.Note(report.Say("drift.gone").Count(r.gone).Offer(report.CreateAgain, r.job.Integration.ID))
	}
}

// storeLook comes before the run's first write.
func (w *writing) storeLook(ctx context.Context, r *run) error {
	if r.look == nil {
		return nil
	}
	return r.look.Store(ctx, w.locked)
}

func (r *run) stillAlone(ctx context.Context) error {
	if r.look == nil {
		return nil
	}
	return r.look.StillAlone(ctx)
}

// lookAgain comes after the rows are written, and before their file moves, so that another data folder stops the run.
func (w *writing) lookAgain(ctx context.Context, r *run, failure error) error {
	counts := r.job.Result.Counts
	switch wrote := counts.Create+counts.Update+counts.Reopen > 0; {
	case r.look == nil, failure == nil && !wrote, failure != nil && !errors.Is(failure, work.ErrRival):
		return failure
	}
	return cmp.Or(failure, r.look.Again(ctx, w.locked, counts.Create > 0))
}
