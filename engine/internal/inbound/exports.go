package inbound

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// isExport says whether a part is a reject export. A dry run takes one as any other file.
func (r *run) isExport(part source.Part) bool {
	_, stored := part.(rejectedRow)
	info := part.Info()
	return info.Partial && !stored && r.fetched.limit == 0 && r.fetched.conn.Kind.Can(rule.ReadsFiles) && table.IsExport(info.Header)
}

// exportReader finds out what people meant by the rows of reject exports.
type exportReader struct {
	*run
	open map[string]store.Reject
	// damaged are the rejects whose rows were refused before their cells were looked at, by stamp and by place.
	damaged map[string]store.Reject
	notes   int
}

func placeOf(file string, line int) string { return file + "\n" + strconv.Itoa(line) }

// takeExports turns the edited cells of reject exports into corrections. It gives the rows to run, each as the
// source last sent it, since the export's other cells may be older.
func (r *run) takeExports(ctx context.Context) (rows []rejectedRow, err error) {
	var e *exportReader
	for _, part := range r.index.Parts {
		if len(part.Exported) == 0 || len(part.Faults) > 0 {
			continue
		}
		if e == nil {
			if e, err = r.newExportReader(ctx); err != nil {
				return nil, err
			}
		}
		info, ended := part.Info(), 0
		for _, row := range part.Exported {
			if reject, open := e.take(info, row); open {
				rows = append(rows, rejectedRow{reject, r.job.Planner.Mapping.Columns})
			} else {
				ended++
			}
		}
		if ended > 0 {
			r.job.Note(report.Say("correct.no_longer_rejected").Count(ended).With("file", info.Name))
		}
	}
	if n := len(r.cells.edited); n > 0 {
		r.job.Note(report.Say("correct.edited").Count(n))
	}
	return rows, nil
}

func (r *run) newExportReader(ctx context.Context) (*exportReader, error) {
	rows, err := r.job.Store.Rejects(ctx, r.job.Scope.ID)
	if err != nil {
		return nil, err
	}
	cells, err := r.job.Store.CellRejects(ctx, r.job.Scope.ID)
	e := &exportReader{run: r, open: store.ByKey(append(rows, cells...)), damaged: map[string]store.Reject{}}
	for _, reject := range rows {
		if reject.Level == report.RowLevel && reject.Row.Cells == nil {
			e.damaged[string(plan.StampRow(reject.Cells))], e.damaged[placeOf(reject.File, reject.Line)] = reject, reject
		}
	}
	return e, err
}

// take gives the row to run for a row of an export, if that is still rejected.
func (e *exportReader) take(info source.Info, row plan.Row) (_ store.Reject, open bool) {
	exported := table.ReadReject(info.Header, row.All)
	damaged, found := e.damaged[exported.Stamp]
	if exported.Stamp == "" {
		damaged, found = e.damaged[placeOf(exported.File, exported.Line)]
	}
	if !found {
		reject := e.open[row.Identity]
		if reject.Row.Cells != nil {
			e.takeEdits(reject, row, exported)
		}
		return reject, reject.Row.Cells != nil
	}
	// The source has never sent this row in a form that could be read, so the export's is taken whole.
	whole := store.Reject{Identity: row.Identity, Row: store.RejectedRow{Cells: e.byColumn(row.Cells), Once: damaged.Row.Once}}
	whole.File, whole.Line, whole.Header, whole.Cells = info.Name, row.Line, info.Header, row.All
	return whole, true
}

func (e *exportReader) takeEdits(reject store.Reject, row plan.Row, exported table.Reject) {
	mapping := e.job.Planner.Mapping
	sent := reject.CellsFor(mapping.Columns)
	current, _ := e.cells.corrections[row.Identity].Apply(mapping.Columns, sent)
	for i := len(e.job.Integration.Identity); i < len(mapping.SourceColumns()); i++ {
		column, cell := mapping.Columns[i], row.Cells[i]
		if strings.TrimSpace(cell.Text) == strings.TrimSpace(current[i].Text) || unedited(exported, column, cell) {
			continue
		}
		// A spreadsheet respells dates and numbers that nobody has touched.
		edited := slices.Clone(current)
		edited[i] = cell
		before, _, _ := mapping.Convert(current)
		if after, _, _ := mapping.Convert(edited); slices.Equal(before, after) && !isFaulty(reject, column) {
			continue
		}
		if !stillSent(reject, exported, column, sent[i]) {
			if e.notes++; e.notes <= maxJournaledRejects {
				e.job.Note(report.Say("correct.outdated").With("key", row.Identity).With("column", column))
			}
			continue
		}
		c := plan.NewCorrection(column, sent[i], cell)
		e.cells.corrections[row.Identity] = e.cells.corrections[row.Identity].With(c)
		e.cells.edited = append(e.cells.edited, store.Correction{Correction: c, Identity: row.Identity})
	}
}

func unedited(exported table.Reject, column string, cell source.Cell) bool {
	stamp := plan.Stamp(exported.Stamp)
	at := source.FindColumn(exported.Header, column)
	return stamp.Had(column, cell.Text) || at >= 0 && at < len(exported.Cells) && stamp.Had(column, exported.Cells[at])
}

// stillSent says whether the source's cell is the one that was exported. A row with no stamp is believed about the
// fault that it was exported for, and about its other cells only if the source has sent the row just once.
func stillSent(reject store.Reject, exported table.Reject, column string, sent source.Cell) bool {
	if exported.Stamp != "" {
		return plan.Stamp(exported.Stamp).Had(column, sent.Text)
	}
	fields := strings.Split(exported.Field, table.FieldSeparator)
	sameFault := exported.Field == "" || slices.Contains(fields, reject.Field) ||
		slices.ContainsFunc(reject.Faults, func(fault report.Fault) bool { return slices.Contains(fields, fault.Field) })
	return sameFault && (reject.FirstSeen.Equal(reject.LastSeen) || isFaulty(reject, column))
}

func isFaulty(reject store.Reject, column string) bool {
	return slices.ContainsFunc(reject.Faults, func(fault report.Fault) bool { return slices.Contains(fault.Columns, column) })
}
