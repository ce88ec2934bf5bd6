package inbound

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// cellMemory is what a run knows of single cells, by identity.
type cellMemory struct {
	listed      map[string]map[string]string
	corrections map[string]plan.Corrections
	// edited are those of the corrections that came with this run's reject exports, and are not stored yet.
	edited []store.Correction
}

func (r *run) recallCells(ctx context.Context) (err error) {
	j := r.job
	r.cells = cellMemory{}
	if r.cells.listed, err = j.Store.ListedCells(ctx, j.Scope.ID); err != nil {
		return err
	}
	r.cells.corrections, _, err = j.Store.CorrectionsByKey(ctx, j.Scope.ID)
	return err
}

// mendedRows gives the rejected rows that a person has dealt with, so that none waits for the next file. The first
// few, which answered counts, are those that the source will not send again and that were given an answer.
func mendedRows(ctx context.Context, j *work.Job) (rows []store.Reject, answered int, err error) {
	if rows, err = j.Store.AnsweredRejects(ctx, j.Scope.ID); err != nil {
		return nil, 0, err
	}
	_, corrected, err := j.Store.CorrectionsByKey(ctx, j.Scope.ID)
	if err != nil {
		return nil, 0, err
	}
	again, err := j.Store.KeysToRunAgain(ctx, j.Scope.ID)
	if answered = len(rows); err != nil || len(corrected)+len(again) == 0 {
		return rows, answered, err
	}
	mended, err := j.Store.RejectedRows(ctx, j.Scope.ID, append(corrected, again...))
	for _, reject := range rows {
		delete(mended, reject.Identity)
	}
	for _, identity := range slices.Sorted(maps.Keys(mended)) {
		rows = append(rows, mended[identity])
	}
	return rows, answered, err
}

// readParts reads the source's own parts first. A stored row that the source may send again counts only where
// they have nothing newer to say of its key.
func (r *run) readParts(ctx context.Context) (err error) {
	var parts []source.Part
	var stored []rejectedRow
	for _, part := range r.parts {
		if row, ok := part.(rejectedRow); ok && !row.reject.Row.Once {
			stored = append(stored, row)
		} else {
			parts = append(parts, part)
		}
	}
	if r.parts, err = r.index.ReadAll(ctx, parts); err != nil {
		return err
	}
	exported, err := r.takeExports(ctx)
	if err != nil {
		return err
	}
	parts = nil
	whole := r.meantAsWhole() && r.flaw() == nil
	for _, row := range append(stored, exported...) {
		if !whole && !r.index.Applied(row.reject.Identity) {
			parts = append(parts, row)
		}
	}
	_, err = r.index.ReadAll(ctx, parts)
	if mapping := r.job.Planner.Mapping; mapping.HasTotals() && slices.ContainsFunc(parts, func(part source.Part) bool {
		return !mapping.IsTotalled(part.(rejectedRow).reject.CellsFor(mapping.Columns))
	}) {
		r.job.Note(report.Say("correct.needs_whole_list").Offer(report.RunCheck, r.job.Integration.ID))
	}
	return err
}

// storeEdits remembers the cells that were edited in reject exports.
func (w *writing) storeEdits(ctx context.Context, r *run) error {
	if len(r.cells.edited) == 0 {
		return nil
	}
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, c := range r.cells.edited {
			tx.AddCorrection(r.job.Scope.ID, c.Identity, c.Correction, r.job.Now())
		}
	})
}

// endLeftOut ends the rejects of the rows that the filter leaves out once they are corrected.
func (w *writing) endLeftOut(ctx context.Context, r *run) error {
	if len(r.index.CorrectedOut) == 0 {
		return nil
	}
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, identity := range r.index.CorrectedOut {
			tx.NoteCorrectionsRun(r.job.Scope.ID, identity)
			tx.EndReject(r.job.Scope.ID, identity)
		}
	})
}

// rememberCells stores what a final decision says of single cells.
func (w *writing) rememberCells(tx *store.Tx, r *run, d *plan.Decision) {
	j, identity := r.job, d.Row.Identity
	if corrections := r.cells.corrections[identity]; len(corrections) > 0 && d.Row.Problem == nil {
		tx.NoteCorrectionsRun(j.Scope.ID, identity)
		for _, column := range corrections.Lapsed(j.Planner.Mapping.Columns, d.Row.AsSent()) {
			tx.DropCorrection(j.Scope.ID, identity, column)
		}
	}
	if d.Reject != nil || len(d.CellRejects)+len(d.Row.Listed) == 0 {
		return
	}
	tx.UpdateCellRejects(j.Scope.ID, d, r.rejectedRow(d), j.Now())
	for _, cell := range d.CellRejects {
		if cell.New {
			w.journal(tx, report.Say("run.cell_rejected"), cell.Reject)
		}
	}
}
