package terminal

import (
	"strings"
	"unicode/utf8"
)

const (
	widestCell = 48
	// A column is narrowed down to its longest word, within these bounds.
	narrowestColumn, longestWord = 10, 26
	narrowestProse               = 40
	// rowsAtOnce is how many rows are measured before they are printed, so that a million need no memory.
	rowsAtOnce = 500
	gap        = "  "
)

// Table lines cells up in columns. It cuts long cells, and wraps the others where a terminal is too narrow.
type Table struct {
	screen  *Screen
	header  []string
	rows    [][]string
	columns []column
	prose   bool
}

type column struct{ width, least int }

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
	shown := make([]string, len(cells))
	for i, cell := range cells {
		if i == len(t.columns) {
			t.columns = append(t.columns, column{least: narrowestColumn})
		}
		c := &t.columns[i]
		if shown[i] = Plain(cell); t.prose && i == len(cells)-1 {
			c.least = narrowestProse
		} else {
			shown[i] = Cut(shown[i], widestCell)
		}
		c.width = max(c.width, utf8.RuneCountInString(shown[i]))
		for word := range strings.SplitSeq(shown[i], " ") {
			c.least = max(c.least, min(utf8.RuneCountInString(word), longestWord))
		}
	}
	return shown
}

// Print prints the rows that have been added since it was last called.
func (t *Table) Print() {
	if len(t.rows) == 0 {
		return
	}
	if len(t.rows) < rowsAtOnce { // no more rows will come to fill the last columns
		t.header = t.header[:min(len(t.header), len(t.columns))]
	}
	header := t.measure(t.header)
	t.fit()
	for _, line := range t.lines(header) {
		t.screen.Heading(line)
	}
	for _, row := range t.rows {
		for _, line := range t.lines(row) {
			t.screen.Line(line)
		}
	}
	t.header, t.rows = nil, nil
}

// fit narrows the widest columns until the table fits the terminal, or none can give any more.
func (t *Table) fit() {
	if t.screen.width == 0 {
		return
	}
	spare := t.screen.width - 1
	for i := range t.columns {
		t.columns[i].width = min(t.columns[i].width, readableWidth)
		spare -= len(gap) + t.columns[i].width
	}
	for ; spare < 0; spare++ {
		var widest *column
		for i := range t.columns {
			if c := &t.columns[i]; c.width > c.least && (widest == nil || c.width > widest.width) {
				widest = c
			}
		}
		if widest == nil {
			return
		}
		widest.width--
	}
}

// lines lays out one row, which takes as many lines as its tallest cell.
func (t *Table) lines(cells []string) []string {
	var lines []string
	left := 0
	for i, cell := range cells {
		left += len(gap)
		for n, part := range wrap(cell, t.columns[i].width) {
			if n == len(lines) {
				lines = append(lines, "")
			}
			if part != "" {
				lines[n] += strings.Repeat(" ", max(1, left-utf8.RuneCountInString(lines[n]))) + part
			}
		}
		left += t.columns[i].width
	}
	return lines
}
