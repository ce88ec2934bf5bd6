package source

import (
	"slices"

	"nesso/engine/report"
)

// AddToSample adds a row, whose cells follow the sample's columns.
func AddToSample(sample *report.Sample, cells []Cell) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = cell.Text; cell.Kind == Text {
			continue
		}
		if sample.Typed == nil {
			sample.Typed = map[[2]int]report.TypedCell{}
		}
		sample.Typed[[2]int{len(sample.Rows), i}] = report.TypedCell{Kind: uint8(cell.Kind), Exact: cell.Exact}
	}
	sample.Rows = append(sample.Rows, texts)
}

// SampleRows gives a sample's rows as a run would read them for some columns. One that the sample lacks is empty.
func SampleRows(sample report.Sample, columns []string) [][]Cell {
	rows := make([][]Cell, len(sample.Rows))
	for n := range rows {
		rows[n] = make([]Cell, len(columns))
	}
	for i, column := range columns {
		at := FindColumn(sample.Columns, column)
		for n, texts := range sample.Rows {
			if at >= 0 && at < len(texts) {
				typed := sample.Typed[[2]int{n, at}]
				rows[n][i] = Cell{Text: texts[at], Exact: typed.Exact, Kind: Kind(typed.Kind)}
			}
		}
	}
	return rows
}

// SampleLacks says which of some columns a sample lacks, or gives nil. One with no columns at all tells nothing.
func SampleLacks(sample report.Sample, columns []string) error {
	missing := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		return FindColumn(sample.Columns, column) >= 0
	})
	if len(missing) == 0 || len(sample.Columns) == 0 {
		return nil
	}
	return MissingColumns(missing, sample.Columns)
}
