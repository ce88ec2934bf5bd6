// Package table reads the files that formats lists as people really save them, and writes the reject export.
package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// sampledLength is how many characters a sample shows of a cell.
const sampledLength = 10_000

// Reader reads one file with a connection's settings. What the file is goes by its content, not its name.
type Reader struct {
	data      *io.SectionReader
	conn      rule.Connection
	columns   []string
	layout    layout
	openEnded bool
	notes     []report.Message
}

// NewReader prepares to read the given columns from size bytes of data.
func NewReader(data io.ReaderAt, size int64, conn rule.Connection, columns []string) *Reader {
	return &Reader{data: io.NewSectionReader(data, 0, size), conn: conn, columns: columns}
}

// Header names the cells of Row.All, from the first row on.
func (r *Reader) Header() []string { return r.layout.header }

// Partial says whether the file turned out to be a reject export.
func (r *Reader) Partial() bool { return r.layout.export }

// OpenEnded says whether the file turned out to be text with no line break at its end.
func (r *Reader) OpenEnded() bool { return r.openEnded }

// Notes tell of what the file has besides the rows that were read.
func (r *Reader) Notes() []report.Message { return r.notes }

// CheckSize gives the Fault for a file too large to read, so that nobody need copy it first.
func CheckSize(size int64) error {
	if size > limit.File {
		return limit.FileTooLarge(limit.File)
	}
	return nil
}

// Rows follows the contract of source.Part.
func (r *Reader) Rows(ctx context.Context) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		err := r.find(ctx)
		if err == nil {
			err = r.layout.walk(ctx, func(row source.Row, _ *record) bool { return yield(row, nil) })
		}
		if err != nil {
			yield(source.Row{}, err)
		}
	}
}

// Sample shows the columns and up to most first rows. A fault further down is left for the preview to report.
func (r *Reader) Sample(ctx context.Context, most int) (report.Sample, error) {
	if err := r.find(ctx); err != nil {
		return report.Sample{}, err
	}
	sample := report.Sample{Sheets: r.layout.sheets, Rows: [][]string{}}
	for _, name := range r.named(record{cells: r.layout.header}) {
		sample.Columns = append(sample.Columns, name.Text)
	}
	if most <= 0 {
		return sample, nil
	}
	err := r.layout.walk(ctx, func(row source.Row, rec *record) bool {
		if row.Role == source.Record {
			source.AddToSample(&sample, r.named(record{cells: row.All, typed: rec.typed}))
		}
		return len(sample.Rows) < most
	})
	if errors.Is(err, errCutShort) {
		err = nil // most often a totals line, and the form that drops it needs the sample
	}
	return sample, err
}

// named leaves out the cells of columns that have no name, since nothing can be mapped to them.
func (r *Reader) named(row record) (kept []source.Cell) {
	for i, name := range r.layout.header {
		if name == "" {
			continue
		}
		var cell source.Cell
		if i < len(row.typed) {
			cell = row.typed[i]
		}
		cell.Text = source.Shortened(row.cell(i), sampledLength)
		kept = append(kept, cell)
	}
	return kept
}

func (r *Reader) find(ctx context.Context) error {
	if err := CheckSize(r.data.Size()); err != nil {
		return err
	}
	found, err := r.fileFormat()
	if err != nil {
		return err
	}
	end := make([]byte, 2) // one character of UTF-16
	n, _ := r.data.ReadAt(end, r.data.Size()-int64(len(end)))
	r.openEnded = found == &textFormat && !bytes.ContainsAny(end[:n], "\r\n")
	r.layout, err = found.read(r, ctx)
	return err
}

func (r *Reader) fromStart() io.Reader { return io.NewSectionReader(r.data, 0, r.data.Size()) }

func faultAt(line int, message report.Message) error {
	return source.Fault{Line: line, Message: message.Num("line", line)}
}

func isFault(err error) bool {
	_, ok := errors.AsType[source.Fault](err)
	return ok
}
