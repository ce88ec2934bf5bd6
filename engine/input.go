package engine

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/snapshot"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Input is the rows that a mapping is tried on: a sample, or all of what it is a sample of.
type Input struct {
	sample report.Sample
	// whole, its file and that file's folder are nil for a sample.
	whole   *snapshot.Snapshot
	file    *os.File
	scratch *datadir.Scratch
}

// SampleInput needs no Close.
func SampleInput(sample report.Sample) *Input { return &Input{sample: sample} }

// WholeInput reads, once and to its end, the file or the SELECT that gave a sample. It changes nothing there.
// The rows stay in a private copy until Close.
func (e *Engine) WholeInput(ctx context.Context, c rule.Connection, options SampleOptions, sample report.Sample) (_ *Input, err error) {
	input := &Input{sample: sample}
	if input.scratch, err = e.data.NewScratch(); err != nil {
		return nil, err
	}
	if input.file, err = os.CreateTemp(input.scratch.Path, "rows-"); err == nil {
		// A source refuses to read a column whose name it has twice, even for a mapping that leaves it out.
		columns := slices.DeleteFunc(slices.Clone(sample.Columns), input.hasTwice)
		input.whole, err = inbound.Snapshot(ctx, e.data, c, options, columns, input.scratch, input.file)
	}
	if err != nil {
		_ = input.Close() // what stays on disk is swept by the next preview
		return nil, err
	}
	return input, nil
}

// Close removes the private copy.
func (i *Input) Close() error {
	if i.scratch == nil {
		return nil
	}
	return errors.Join(i.file.Close(), i.scratch.Remove())
}

func (i *Input) hasTwice(column string) bool {
	columns := i.sample.Columns
	return source.FindColumn(columns[source.FindColumn(columns, column)+1:], column) >= 0
}

// lacks says why some columns cannot be read, or gives nil.
func (i *Input) lacks(columns []string) error {
	if err := source.SampleLacks(i.sample, columns); err != nil {
		return err
	}
	if at := slices.IndexFunc(columns, i.hasTwice); at >= 0 {
		return report.Say("fit.column_twice").With("column", columns[at])
	}
	return nil
}

// rows gives the cells of some columns. A sample's rows have no line.
func (i *Input) rows(ctx context.Context, columns []string) iter.Seq2[source.Row, error] {
	if i.whole != nil {
		return i.whole.Rows(ctx, columns)
	}
	return func(yield func(source.Row, error) bool) {
		for _, cells := range source.SampleRows(i.sample, columns) {
			if !yield(source.Row{Cells: cells}, nil) {
				return
			}
		}
	}
}
