package database

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// notText stands in Row.All for a value, such as a picture, that no mapping reads and no text can hold.
const notText = "\uFFFD"

// rowReader turns the driver's values into one Row that it reuses.
type rowReader struct {
	columns []column
	// wanted and cursorAt are places among columns.
	wanted   []int
	cursorAt int
	cursor   *cursor
	wasLocal bool

	values, targets []any
	cells           []source.Cell
	row             source.Row
}

func (p *part) newRowReader(columns []column) (*rowReader, error) {
	wanted, err := locate(p.request.Columns, columns)
	if err != nil {
		return nil, err
	}
	n, scanned := len(columns), len(columns)
	for _, c := range columns {
		scanned = max(scanned, c.exactAt+1)
	}
	r := &rowReader{
		columns: columns, wanted: wanted, cursor: p.cursor, wasLocal: p.from.dialect.wasLocal,
		values: make([]any, scanned), targets: make([]any, scanned), cells: make([]source.Cell, n),
		row: source.Row{Cells: make([]source.Cell, len(wanted)), All: make([]string, n)},
	}
	if p.sampled {
		r.row.Cells = r.cells
	}
	for i := range r.values {
		r.targets[i] = &r.values[i]
	}
	if p.cursor != nil {
		place, err := locate([]string{p.from.conn.Cursor}, columns)
		if err != nil {
			return nil, err
		}
		r.cursorAt = place[0]
	}
	return r, nil
}

func (r *rowReader) scan(rows *sql.Rows) error {
	if err := rows.Scan(r.targets...); err != nil {
		return err
	}
	r.row.Line++
	for i, c := range r.columns {
		cell, ok := cellOf(r.values[i], c.class)
		if !ok && slices.Contains(r.wanted, i) {
			return source.Fault{
				Line:    r.row.Line,
				Message: report.Say("database.not_text").Num("line", r.row.Line).With("column", c.name),
			}
		}
		if r.cursor != nil && i == r.cursorAt {
			r.cursor.see(cell, c) // as the server compares it
		}
		if c.exactAt > 0 {
			cell = exactCell(cell, r.values[c.exactAt], c.class)
		}
		if t, isTime := r.values[i].(time.Time); isTime && r.wasLocal && c.class == wall {
			cell.Earlier = movedByLocalClock(t)
		}
		r.cells[i], r.row.All[i] = cell, cell.Text
		if !ok {
			r.row.All[i] = notText
		}
	}
	for i, place := range r.wanted {
		r.row.Cells[i] = r.cells[place]
	}
	return nil
}

func (r *rowReader) blank() bool {
	return !slices.ContainsFunc(r.row.All, func(text string) bool { return strings.TrimSpace(text) != "" })
}
