package workbook

import (
	"cmp"
	"slices"

	"nesso/engine/internal/source"
)

// merge is a range of cells shown as one. top is a line, and left its first column, from 0.
type merge struct{ top, left, height int }

// mergeList holds the merges of a format that lists them apart from the rows, topmost first.
type mergeList []merge

func (l mergeList) sort() {
	slices.SortFunc(l, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
}

// moveTo hands a row the merges that start in it.
func (l *mergeList) moveTo(row *Row) {
	for ; len(*l) > 0 && (*l)[0].top <= row.Line; *l = (*l)[1:] {
		if (*l)[0].top == row.Line {
			row.merges = append(row.merges, (*l)[0])
		}
	}
}

// mergedCells holds, by column, the cell that is merged over the rows to come.
type mergedCells []mergedCell

type mergedCell struct {
	cell       source.Cell
	uncomputed bool
	lastLine   int
}

// fill gives a merged cell to every row that it covers, in its first column only: a name merged over the column
// beside it is no city. A row with nothing of its own stays blank.
func (m *mergedCells) fill(row *Row) error {
	if len(row.Cells) == 0 {
		return nil
	}
	for column, above := range *m {
		if row.Line > above.lastLine {
			continue
		}
		if err := above.copyTo(row, column); err != nil {
			return err
		}
	}
	for _, area := range row.merges {
		if area.height < 2 || area.left >= len(row.Cells) {
			continue
		}
		for len(*m) <= area.left {
			*m = append(*m, mergedCell{})
		}
		(*m)[area.left] = mergedCell{row.Cells[area.left], slices.Contains(row.Uncomputed, area.left), area.top + area.height - 1}
	}
	return nil
}

func (m mergedCell) copyTo(row *Row, column int) error {
	if m.uncomputed {
		return row.setUncomputed(column)
	}
	if m.cell.Text == "" {
		return nil
	}
	var covered source.Cell
	if column < len(row.Cells) {
		covered = row.Cells[column]
	}
	m.cell.Earlier = cmp.Or(covered.Earlier, covered.Text, source.EarlierBlank)
	if m.cell.Earlier == m.cell.Text {
		m.cell.Earlier = ""
	}
	return row.set(column, m.cell)
}
