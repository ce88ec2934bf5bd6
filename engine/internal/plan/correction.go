package plan

import (
	"slices"
	"strings"

	"nesso/engine/internal/source"
)

// Correction stands in for one cell of a key for as long as the source sends the same text there.
type Correction struct {
	Column string `json:"column"`
	Sent   string `json:"sent"`
	// Cell is Absent when the row is to go without it.
	Cell source.Cell `json:"cell"`
}

// NewCorrection puts a cell in the place of the one that was sent.
func NewCorrection(column string, sent, cell source.Cell) Correction {
	// A country that is left out must not pass for none, or a foreign phone number would get the locale's prefix.
	if cell.Kind == source.Absent {
		cell.Text = sent.Text
	}
	return Correction{Column: column, Sent: strings.TrimSpace(sent.Text), Cell: cell}
}

func (c Correction) place(columns []string) int {
	return source.FindColumn(columns, c.Column)
}

// Corrections are those of one key.
type Corrections []Correction

// With adds a correction, in the place of an earlier one of its column.
func (all Corrections) With(c Correction) Corrections {
	return append(slices.DeleteFunc(slices.Clone(all), func(other Correction) bool { return source.SameColumn(other.Column, c.Column) }), c)
}

// Apply gives a row's cells as corrected, and whether any of them is.
func (all Corrections) Apply(columns []string, sent []source.Cell) (cells []source.Cell, corrected bool) {
	cells = sent
	for _, c := range all {
		if at := c.place(columns); at >= 0 && at < len(sent) && strings.TrimSpace(sent[at].Text) == c.Sent {
			cells, corrected = slices.Clone(cells), true
			cells[at] = c.Cell
		}
	}
	return cells, corrected
}

// Lapsed names the corrected columns in which the source has sent another text.
func (all Corrections) Lapsed(columns []string, sent []source.Cell) (lapsed []string) {
	for _, c := range all {
		if at := c.place(columns); at >= 0 && sent[at].Kind != source.Absent && strings.TrimSpace(sent[at].Text) != c.Sent {
			lapsed = append(lapsed, c.Column)
		}
	}
	return lapsed
}

// Correct puts a key's corrections in the place of the cells that were sent.
func (r *Row) Correct(corrections Corrections, columns []string) {
	if cells, corrected := corrections.Apply(columns, r.Cells); corrected {
		r.Sent, r.Cells = r.Cells, cells
	}
}

// AsSent gives the source's own cells.
func (r Row) AsSent() []source.Cell {
	if r.Sent != nil {
		return r.Sent
	}
	return r.Cells
}
