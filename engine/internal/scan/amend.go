package scan

import (
	"slices"

	"nesso/engine/internal/plan"
)

// hash covers a corrected row twice, as sent and as corrected, so that a change on either side is seen.
// It also covers the values that the passing of days can change.
func (x *Index) hash(row plan.Row) plan.Hash {
	if cells, corrected := x.options.Corrections[row.Identity].Apply(x.options.Columns, row.Cells); corrected {
		return x.hasher.Cells(x.options.Mapping.Dated(slices.Concat(row.Cells, cells), cells))
	}
	if !x.dated {
		return x.hasher.Cells(row.Cells)
	}
	x.extended = x.options.Mapping.Dated(append(x.extended[:0], row.Cells...), row.Cells)
	return x.hasher.Cells(x.extended)
}

// amend gives a row its corrections and its listed cells. The spool holds it as it was sent, because a reject
// export that is read after it may bring a correction.
func (x *Index) amend(row *plan.Row) {
	if corrections := x.options.Corrections[row.Identity]; corrections != nil {
		sent := row.Hash
		if row.Hash = x.hash(*row); row.Hash != sent {
			row.Doubts = 0 // the row is no longer as it was last time
		}
		row.Correct(corrections, x.options.Columns)
	}
	if row.Listed = x.options.Listed[row.Identity]; row.Listed != nil {
		i, _ := x.find(row.Identity)
		row.AsBefore = x.isUnchanged(&x.keys[i], *row) && !x.needsWholeLook(&x.keys[i])
		// The row may have been undone since. Correcting one cell must not write the others again, nor vouch for them.
		if x.keys[i].remembered == 0 && x.Parts[row.Part].Info().WentThrough {
			row.AsBefore, row.Hash = true, 0
		}
	}
}
