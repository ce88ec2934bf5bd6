// Package workbook reads the rows of spreadsheets: .xlsx, .xls, .ods and HTML tables. A cell comes out the same
// whichever of them held it. What the rows mean, such as which is the header, is left to package table.
package workbook

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
)

var errMalformed = errors.New("malformed workbook")

// Sheet is one sheet of a workbook. It may be opened many times.
type Sheet struct {
	Name    string
	Visible bool
	open    func(context.Context) (parser, error)
}

// parser gives a sheet's rows in order, as one format stores them, and then io.EOF. The row it is given is empty.
type parser interface {
	next(into *Row) error
}

// Row is a row of a sheet.
type Row struct {
	Line  int // from 1
	Cells []source.Cell
	// Uncomputed lists the cells that have a formula but no saved result.
	Uncomputed []int

	merges []merge // those that start in this row
	size   int
}

// set puts a cell in a column, counted from 0.
func (r *Row) set(column int, cell source.Cell) error {
	if at := strings.IndexByte(cell.Text, 0); at >= 0 && strings.Trim(cell.Text[at:], "\x00 ") == "" {
		cell.Text = cell.Text[:at] // padding
	}
	if cell.Text == "" {
		return nil
	}
	if err := r.widen(column); err != nil {
		return err
	}
	r.Cells[column] = cell
	if r.size += len(cell.Text); r.size > limit.Row {
		return limit.RowTooLarge(r.Line)
	}
	return nil
}

func (r *Row) setUncomputed(column int) error {
	r.Uncomputed = append(r.Uncomputed, column)
	return r.widen(column)
}

func (r *Row) widen(column int) error {
	if column >= limit.Columns || len(r.Uncomputed) > limit.Columns {
		return limit.TooManyColumns(r.Line)
	}
	for len(r.Cells) <= column {
		r.Cells = append(r.Cells, source.Cell{})
	}
	return nil
}

// Rows reads one sheet from its top.
type Rows struct {
	parser parser
	merged mergedCells
}

// Open starts to read the sheet.
func (s Sheet) Open(ctx context.Context) (*Rows, error) {
	p, err := s.open(ctx)
	return &Rows{parser: p}, explain(err)
}

// Next gives the next row, which may be blank, and io.EOF after the last. It reuses the slices of into.
func (r *Rows) Next(into *Row) error {
	*into = Row{Cells: into.Cells[:0], Uncomputed: into.Uncomputed[:0], merges: into.merges[:0]}
	err := r.parser.next(into)
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	if errors.Is(err, errLongToken) {
		return limit.RowTooLarge(into.Line)
	}
	if err != nil {
		return explain(err)
	}
	return r.merged.fill(into)
}

// explain blames the workbook for any error but a failure to read its bytes.
func explain(err error) error {
	_, unread := errors.AsType[*fs.PathError](err)
	_, explained := errors.AsType[report.Message](err)
	if err == nil || unread || explained || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return source.Fault{Message: report.Say("source.damaged_workbook")}
}

// OtherKind refuses a file of a kind that Nesso does not read, by a name that serves in both languages.
func OtherKind(name string) error {
	return source.Fault{Message: report.Say("source.other_kind").With("kind", name)}
}

func hasPassword() error { return source.Fault{Message: report.Say("source.workbook_password")} }

// texts keeps many texts end to end, which takes half the memory of a string each.
type texts struct {
	all  strings.Builder
	ends []uint32
}

func (t *texts) add(text string) {
	t.all.WriteString(text)
	t.ends = append(t.ends, uint32(t.all.Len()))
}

func (t *texts) at(i int) (string, error) {
	if i < 0 || i >= len(t.ends) {
		return "", errMalformed
	}
	var start uint32
	if i > 0 {
		start = t.ends[i-1]
	}
	return strings.Clone(t.all.String()[start:t.ends[i]]), nil
}
