package terminal

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	widestCell    = 40
	narrowestCell = 12
	// rowsAtOnce is how many rows are measured before they are printed, so that a million need no memory.
	rowsAtOnce = 500
	gap        = "  "
)

// Table lines cells up in columns, and cuts the long ones.
type Table struct {
	screen *Screen
	header []string
	rows   [][]string
	widths []int
	prose  bool
}

// Table starts a table. It may have no header, and prints nothing if it gets no rows.
func (s *Screen) Table(header ...string) *Table { return &Table{screen: s, header: header} }

// EndingInProse makes the last column a sentence, which is never cut.
func (t *Table) EndingInProse() *Table {
	t.prose = true
	return t
}

func (t *Table) Add(cells ...string) {
	if t.rows = append(t.rows, t.measure(cells)); len(t.rows) == rowsAtOnce {
		t.Print()
	}
}

func (t *Table) measure(cells []string) []string {
	plain := make([]string, len(cells))
	for i, cell := range cells {
		if plain[i] = Plain(cell); t.prose && i == len(cells)-1 {
			break
		}
		if i == len(t.widths) {
			t.widths = append(t.widths, 0)
		}
		t.widths[i] = max(t.widths[i], min(utf8.RuneCountInString(plain[i]), widestCell))
	}
	return plain
}

// Print prints the rows that have been added since it was last called.
func (t *Table) Print() {
	if len(t.rows) == 0 {
		return
	}
	header := t.measure(t.header)
	t.fit()
	if len(header) > 0 {
		lead, last := t.line(header)
		t.screen.Heading(strings.TrimRight(lead+last, " "))
	}
	for _, row := range t.rows {
		t.screen.hang(t.line(row))
	}
	t.header, t.rows = nil, nil
}

// fit narrows the widest columns until the table fits the terminal, or would become unreadable.
func (t *Table) fit() {
	spare := t.screen.width - 1
	for _, width := range t.widths {
		spare -= len(gap) + width
	}
	for ; t.screen.width > 0 && len(t.widths) > 0 && spare < 0; spare++ {
		widest := slices.Index(t.widths, slices.Max(t.widths))
		if t.widths[widest] <= narrowestCell {
			return
		}
		t.widths[widest]--
	}
}

func (t *Table) line(cells []string) (columns, prose string) {
	if t.prose {
		cells, prose = cells[:len(cells)-1], cells[len(cells)-1]
	}
	var line strings.Builder
	line.WriteString(gap)
	for i, cell := range cells {
		cell = cut(cell, t.widths[i])
		line.WriteString(cell + strings.Repeat(" ", t.widths[i]-utf8.RuneCountInString(cell)) + gap)
	}
	return line.String(), prose
}
