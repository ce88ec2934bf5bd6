package table

import (
	"context"
	"io"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/internal/source/table/workbook"
	"nesso/engine/report"
)

var (
	// zippedFormat is the workbook of today's Excel and that of LibreOffice.
	zippedFormat = fileFormat{
		extensions: []string{".xlsx", ".ods"}, hasSheets: true, recognises: startsWith("PK\x03\x04"), read: sheetsOf(workbook.OpenZip),
	}
	xlsFormat = fileFormat{extensions: []string{".xls"}, hasSheets: true, recognises: workbook.IsXLS, read: sheetsOf(workbook.OpenXLS)}
)

func sheetsOf(open func(context.Context, *io.SectionReader) ([]workbook.Sheet, error)) func(*Reader, context.Context) (layout, error) {
	return func(r *Reader, ctx context.Context) (layout, error) {
		sheets, err := open(ctx, r.data)
		if err != nil {
			return layout{}, err
		}
		return r.findInSheets(ctx, sheets)
	}
}

// findInSheets takes the sheet of the setting, or else the first visible one that has the wanted columns.
func (r *Reader) findInSheets(ctx context.Context, sheets []workbook.Sheet) (layout, error) {
	var names []string
	for _, s := range sheets {
		names = append(names, s.Name)
	}
	tried := slices.DeleteFunc(slices.Clone(sheets), func(s workbook.Sheet) bool { return !s.Visible })
	named := slices.IndexFunc(sheets, func(s workbook.Sheet) bool { return source.SameColumn(s.Name, r.conn.Sheet) })
	if named >= 0 && r.conn.Sheet != "" {
		tried = sheets[named : named+1]
	}
	if len(tried) > limit.Sheets {
		return layout{sheets: names}, limit.TooManySheets()
	}
	best, at, err := r.bestSheet(ctx, tried)
	if err != nil {
		return layout{}, err
	}
	if r.conn.Sheet != "" && named < 0 && !best.export {
		return layout{}, source.Fault{Message: report.Say("source.missing_sheet").With("sheet", r.conn.Sheet).With("found", source.List(names)).
			OfferAmong(names, report.UseSheet)}
	}
	l, err := r.layOut(best)
	l.sheets = names
	if err != nil || len(r.columns) == 0 {
		return l, err
	}
	others, err := r.alsoSuit(ctx, tried[at+1:])
	if len(others) > 0 {
		r.notes = append(r.notes, report.Say("source.other_sheets").Count(len(others)).With("sheet", tried[at].Name).With("others", source.List(others)).
			OfferAmong(append([]string{tried[at].Name}, others...), report.UseSheet))
	}
	return l, err
}

func (r *Reader) bestSheet(ctx context.Context, sheets []workbook.Sheet) (best *head, at int, err error) {
	best = &head{}
	for i, s := range sheets {
		h, err := r.readHead(ctx, sheetGrid(ctx, s))
		if err != nil {
			return nil, 0, err
		}
		if h.fault != nil && h.matches == 0 {
			return h, i, nil // it may be the sheet that was meant, and the next one last year's
		}
		if len(best.rows) == 0 || h.matches > best.matches {
			best, at = h, i
		}
		isCover := len(best.rows) == 0 || len(r.columns) == 0 && best.rows[best.header].filled() < 2
		if isCover && len(h.rows) > 0 && h.rows[h.header].filled() > 1 {
			best, at, isCover = h, i, false
		}
		if !isCover && (r.conn.NoHeader || best.matches == len(r.columns)) {
			break
		}
	}
	return best, at, nil
}

// alsoSuit names the sheets that have rows under all the wanted columns.
func (r *Reader) alsoSuit(ctx context.Context, sheets []workbook.Sheet) (names []string, err error) {
	for _, s := range sheets {
		h, err := r.readHead(ctx, sheetGrid(ctx, s))
		if err != nil {
			return nil, err
		}
		if l, err := r.layOut(h); err == nil && h.rows[len(h.rows)-1].line > l.headerLine {
			names = append(names, s.Name)
		}
	}
	return names, nil
}

func sheetGrid(ctx context.Context, s workbook.Sheet) grid {
	return grid{open: func(int) (records, error) {
		rows, err := s.Open(ctx)
		return sheetRecords{rows}, err
	}}
}

type sheetRecords struct{ rows *workbook.Rows }

func (s sheetRecords) next(into *record) error {
	row := workbook.Row{Cells: into.typed, Uncomputed: into.uncomputed}
	err := s.rows.Next(&row)
	*into = record{line: row.Line, cells: into.cells[:0], typed: row.Cells, uncomputed: row.Uncomputed}
	for _, cell := range row.Cells {
		into.cells = append(into.cells, cell.Text)
	}
	return err
}
