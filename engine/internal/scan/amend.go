package scan

import (
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
)

// extend gives a row's cells with its computed values after them, which last until the next call.
func (x *Index) extend(cells []source.Cell) []source.Cell {
	if x.computed == 0 {
		return cells
	}
	x.extended = x.options.Mapping.Compute(append(x.extended[:0], cells...), cells)
	return x.extended
}

// hash covers a corrected row twice, as sent and as corrected, so that a change on either side is seen. Where the
// passing of days can change the computed values, it covers them too.
func (x *Index) hash(row plan.Row, extended []source.Cell) plan.Hash {
	cells, corrected := x.options.Corrections[row.Identity].Apply(x.options.Columns, row.Cells)
	switch {
	case corrected && x.dated:
		return x.hasher.Cells(x.options.Mapping.Compute(slices.Concat(row.Cells, cells), cells))
	case corrected:
		return x.hasher.Cells(slices.Concat(row.Cells, cells))
	case x.dated:
		return x.hasher.Cells(extended)
	}
	return x.hasher.Cells(row.Cells)
}

// amend gives a row its corrections and its listed cells. The spool holds it as it was sent, because a reject
// export that is read after it may bring a correction.
func (x *Index) amend(row *plan.Row) {
	if corrections := x.options.Corrections[row.Identity]; corrections != nil {
		sent := row.Hash
		if row.Hash = x.hash(*row, x.extend(row.Cells)); row.Hash != sent {
			row.Doubts = 0 // the row is no longer as it was last time
		}
		row.Correct(corrections, x.options.Columns)
	}
	if row.Listed = x.options.Listed[row.Identity]; row.Listed != nil {
		i, _ := x.find(row.Identity)
		row.AsBefore = x.isUnchanged(&x.keys[i], *row) && !x.isComparedAnyway(&x.keys[i])
		// The row may have been undone since. Correcting one cell must not write the others again, nor vouch for them.
		if x.keys[i].remembered == 0 && x.Parts[row.Part].Info().WentThrough {
			row.AsBefore, row.Hash = true, 0
		}
	}
}
