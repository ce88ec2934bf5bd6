package scan

import (
	"slices"

	"nesso/engine/internal/plan"
)

// hash covers a corrected row twice, as sent and as corrected, so that a change on either side is seen.
func (x *Index) hash(row plan.Row) plan.Hash {
	if cells, corrected := x.options.Corrections[row.Identity].Apply(x.options.Columns, row.Cells); corrected {
		return x.hasher.Cells(slices.Concat(row.Cells, cells))
	}
	return x.hasher.Cells(row.Cells)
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
	}
}
