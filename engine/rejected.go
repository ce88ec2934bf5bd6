package engine

import (
	"context"
	"iter"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// rejectedRows is a source whose rows are open rejects, to plan them again.
type rejectedRows []store.Reject

func (r rejectedRows) Sample(context.Context, int) (report.Sample, error) {
	return report.Sample{}, nil
}

// Fetch gives each row a part of its own, since they come from different files.
func (r rejectedRows) Fetch(_ context.Context, request source.Request) (source.Delivery, error) {
	var delivery source.Delivery
	for _, reject := range r {
		if reject.Identity != "" && reject.Row.Cells != nil {
			delivery.Parts = append(delivery.Parts, rejectedRow{reject, request.Columns})
		}
	}
	return delivery, nil
}

type rejectedRow struct {
	reject  store.Reject
	columns []string
}

func (r rejectedRow) Info() source.Info {
	return source.Info{Name: r.reject.File, Header: r.reject.Header, Partial: true}
}

func (r rejectedRow) Rows(context.Context) iter.Seq2[source.Row, error] {
	row := source.Row{Line: r.reject.Line, All: r.reject.Cells}
	for _, column := range r.columns {
		cell, wasMapped := r.reject.Row.Cells[source.ColumnKey(column)]
		if !wasMapped {
			cell = source.Cell{Kind: source.Absent}
			if i := slices.IndexFunc(r.reject.Header, func(h string) bool { return source.SameColumn(h, column) }); i >= 0 && i < len(row.All) {
				cell = source.Cell{Text: row.All[i]}
			}
		}
		row.Cells = append(row.Cells, cell)
	}
	return func(yield func(source.Row, error) bool) { yield(row, nil) }
}
