package sourcetest

import (
	"slices"
	"testing"

	"nesso/engine/internal/source"
)

// Fetch takes what a source has waiting, as it is.
func Fetch(t testing.TB, from source.Source, columns ...string) source.Delivery {
	t.Helper()
	delivery, err := from.Fetch(t.Context(), source.Request{Columns: columns, Scratch: t.TempDir()})
	if err != nil {
		t.Fatalf("Fetch: %v", err)
	}
	return delivery
}

// OnlyPart fetches from a source that has exactly one part waiting.
func OnlyPart(t testing.TB, from source.Source, columns ...string) source.Part {
	t.Helper()
	parts := Fetch(t, from, columns...).Parts
	if len(parts) != 1 {
		t.Fatalf("%d parts, want 1", len(parts))
	}
	return parts[0]
}

// Read gives copies of a part's rows, and the error that ended them.
func Read(t testing.TB, part source.Part) (rows []source.Row, last error) {
	t.Helper()
	for row, err := range part.Rows(t.Context()) {
		if last != nil {
			t.Fatalf("the rows went on after the error %q", last)
		}
		if last = err; err == nil {
			row.Cells, row.All = slices.Clone(row.Cells), slices.Clone(row.All)
			rows = append(rows, row)
		}
	}
	return rows, last
}

// MustRead is Read for a part that has no fault.
func MustRead(t testing.TB, part source.Part) []source.Row {
	t.Helper()
	rows, err := Read(t, part)
	if err != nil {
		t.Fatalf("Rows: %v", err)
	}
	return rows
}

// Texts is the text of the cells that were asked for.
func Texts(rows []source.Row) [][]string {
	texts := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row.Cells {
			texts[i] = append(texts[i], cell.Text)
		}
	}
	return texts
}
