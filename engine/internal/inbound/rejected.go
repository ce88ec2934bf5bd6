package inbound

import (
	"context"
	"iter"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// fromRejects is an input whose rows are open rejects, to decide them again.
func fromRejects(list func(context.Context) ([]store.Reject, error)) input {
	return func(r *run, ctx context.Context) (err error) {
		if r.fetched.conn, err = r.job.Connection(); err != nil {
			return err
		}
		if err := r.connect(ctx); err != nil {
			return err
		}
		rejects, err := list(ctx)
		r.fetched.delivery.Parts = rejectedParts(rejects, r.job.Planner.Mapping.Columns)
		return err
	}
}

// rejectedParts gives each row a part of its own, since they come from different files.
func rejectedParts(rejects []store.Reject, columns []string) (parts []source.Part) {
	for _, reject := range rejects {
		if reject.Identity != "" && reject.Row.Cells != nil {
			parts = append(parts, rejectedRow{reject, columns})
		}
	}
	return parts
}

type rejectedRow struct {
	reject  store.Reject
	columns []string
}

func (r rejectedRow) Info() source.Info {
	return source.Info{Name: r.reject.File, Header: r.reject.Header, Partial: true, WentThrough: r.reject.Level == report.CellLevel}
}

func (r rejectedRow) Rows(context.Context) iter.Seq2[source.Row, error] {
	row := source.Row{Line: max(1, r.reject.Line), Cells: r.reject.CellsFor(r.columns), All: r.reject.Cells, Role: plan.RoleOf(&r.reject.Message)}
	return func(yield func(source.Row, error) bool) { yield(row, nil) }
}

// startWriting makes corrected rejects part of the night that rejected them, so that they do not use up its undo.
func (w *writing) startWriting(ctx context.Context, r *run) error {
	isNews := func(part scan.Part) bool {
		_, stored := part.Part.(rejectedRow)
		return !stored && !r.isExport(part.Part)
	}
	if w.locked.Entry.Kind == report.RetryRun || slices.ContainsFunc(r.index.Parts, isNews) {
		return w.locked.StartWriting(ctx, w.night())
	}
	night, err := r.job.Store.NightOfRejects(ctx, r.job.Scope.ID)
	if err != nil {
		return err
	}
	return w.locked.StartWriting(ctx, w.locked.NightFor(night))
}
