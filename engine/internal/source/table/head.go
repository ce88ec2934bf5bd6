package table

import (
	"context"
	"errors"
	"io"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
)

// The header is looked for in the first headRows rows that are not blank, or as many as fit in headSize bytes.
const (
	headRows = 100
	headSize = 2 * limit.Row
)

// longestName is the size in bytes past which a cell is not worth the time of folding it as a column's name.
const longestName = 64 << 10

// grid is one way to read a file: a sheet, or text split by one separator.
type grid struct {
	separator string // empty for a sheet
	// open is told how many cells a sound row has, or 0 while that is not known.
	open func(width int) (records, error)
}

// head is the beginning of a grid, and how well it suits the columns wanted.
type head struct {
	grid
	rows    []record
	above   [][]string // the titles, and the rows that the header was made of
	fault   error      // what ended the reading early
	header  int        // index in rows
	matches int        // wanted columns in the header
	export  bool
}

func (r *Reader) readHead(ctx context.Context, g grid) (*head, error) {
	h := &head{grid: g}
	if err := h.read(ctx); isFault(err) {
		h.fault = err
	} else if err != nil {
		return nil, err
	}
	switch at := slices.IndexFunc(h.rows, func(rec record) bool { return IsExport(rec.cells) }); {
	case at >= 0:
		h.export, h.header, h.matches = true, at, len(r.columns)
	case !r.conn.NoHeader:
		wanted := columnKeys(r.columns)
		h.findHeader(wanted)
		h.joinHeaderRows(wanted)
		for _, title := range h.rows[:h.header] {
			h.above = append(h.above, title.cells)
		}
	}
	return h, nil
}

func (h *head) read(ctx context.Context) error {
	rows, err := h.open(0)
	if err != nil {
		return err
	}
	for size := 0; len(h.rows) < headRows && size < headSize; {
		var rec record
		if err := nextFilled(ctx, rows, &rec); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if !rec.isRuler() {
			h.rows = append(h.rows, rec)
		}
		for _, cell := range rec.cells {
			size += len(cell)
		}
	}
	return nil
}

func nextFilled(ctx context.Context, rows records, into *record) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := rows.next(into); err != nil || !into.blank() {
			return err
		}
	}
}

// findHeader takes the first row with most of the wanted columns, or failing that one that looks like a header.
func (h *head) findHeader(wanted []string) {
	for i := range h.rows {
		matches := countMatches(h.rows[i].cells, wanted)
		titleNamedLikeColumn := matches == 1 && h.matches == 1 && h.rows[h.header].filled() == 1 && h.rows[i].filled() > 1
		if matches > h.matches || titleNamedLikeColumn {
			h.header, h.matches = i, matches
		}
		if h.matches == len(wanted) && h.rows[h.header].filled() > 1 {
			break
		}
	}
	if h.matches == 0 {
		h.header = h.firstBelowTitles()
	}
}

func (h *head) firstBelowTitles() int {
	width, _ := usualWidth(h.rows, func(*record) bool { return true })
	fullest := 0
	for i := range h.rows {
		if h.separator == "" || len(h.rows[i].cells) == width {
			fullest = max(fullest, h.rows[i].filled())
		}
	}
	for i := range h.rows {
		if 2*h.rows[i].filled() > fullest && (i+1 == len(h.rows) || !isTitleOf(&h.rows[i], &h.rows[i+1])) {
			return i
		}
	}
	return 0
}

// isTitleOf says whether the next row makes a better header: it has no digits, and is fuller or set apart from a date.
func isTitleOf(rec, next *record) bool {
	if slices.ContainsFunc(next.cells, hasDigit) || next.filled() < rec.filled() {
		return false
	}
	apart := rec.line+rec.breaks+1 < next.line
	return next.filled() > rec.filled() || apart && slices.ContainsFunc(rec.cells, hasDigit)
}

// beats says whether h's separator suits the file better than that of other, which is preferred in a tie.
func (h *head) beats(other *head) bool {
	if h.matches != other.matches {
		return h.matches > other.matches
	}
	if h.matches > 0 {
		return len(h.rows[h.header].cells) > len(other.rows[other.header].cells)
	}
	return h.steadyRows() > other.steadyRows()
}

// steadyRows counts the rows of the most usual width above one, if the separator splits enough of the file
// to be more than a comma in a few names.
func (h *head) steadyRows() int {
	_, count := usualWidth(h.rows, func(rec *record) bool { return len(rec.cells) > 1 })
	if len(h.rows) > 0 && len(h.rows[len(h.rows)-1].cells) == 1 && 2*count < len(h.rows) {
		return 0
	}
	return count
}

// usualWidth is the most frequent number of cells among the rows that count; of two as frequent, the larger.
func usualWidth(rows []record, counts func(*record) bool) (width, count int) {
	seen := map[int]int{}
	for i := range rows {
		if !counts(&rows[i]) {
			continue
		}
		n := len(rows[i].cells)
		seen[n]++
		if seen[n] > count || seen[n] == count && n > width {
			width, count = n, seen[n]
		}
	}
	return width, count
}

// hasDataAbove notices a header that was sorted in among its rows, which would otherwise pass for titles.
func (h *head) hasDataAbove() bool {
	header, rows := &h.rows[h.header], 0
	for i := h.header - 1; i >= 0; i-- {
		above := &h.rows[i]
		touches := above.line+above.breaks+1 == h.rows[i+1].line
		if !touches || above.filled() < 2 || 2*above.filled() < header.filled() || !slices.ContainsFunc(above.cells, looksLikeCode) {
			break
		}
		if rows++; rows > 2 || looksLikeCode(above.cells[0]) {
			return true
		}
	}
	return false
}

func columnKeys(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		if keys[i] = name; len(name) <= longestName {
			keys[i] = source.ColumnKey(name)
		}
	}
	return keys
}

func countMatches(cells, wanted []string) (n int) {
	if len(wanted) == 0 {
		return 0
	}
	keys := columnKeys(cells)
	for _, key := range wanted {
		if slices.Contains(keys, key) {
			n++
		}
	}
	return n
}
