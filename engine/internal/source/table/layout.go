package table

import (
	"slices"
	"strconv"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
)

// layout is what the head of a file says about the rest.
type layout struct {
	grid
	sheets     []string
	header     []string
	headerLine int        // 0 with no header
	positions  []int      // of the wanted columns
	expected   int        // cells in a sound row of text: more than the header names if rows end with a separator
	spaced     bool       // a space follows every separator of the header, so it belongs to the separator
	above      [][]string // rows that a report may print again on each page
	holdsCodes []bool     // by column
	readsNull  bool       // NULL and \N stand for an empty cell
	dropLast   int
	export     bool
	surplus    int // position of an export's column of surplus cells, or -1
}

func (r *Reader) layOut(h *head) (layout, error) {
	switch {
	case h.fault != nil && (len(h.rows) == 0 || h.matches == 0 && len(r.columns) > 0 && !r.conn.NoHeader):
		return layout{}, h.fault
	case len(h.rows) == 0:
		return layout{}, source.Fault{Message: report.Say("source.empty_file")}
	}
	l := layout{grid: h.grid, above: h.above, export: h.export, surplus: -1}
	if !h.export {
		l.dropLast, l.readsNull = max(r.conn.DropLast, 0), !r.conn.NullIsText
	}
	below := h.rows
	if r.conn.NoHeader && !h.export {
		l.numberColumns(h, r.columns)
	} else {
		l.nameColumns(h)
		below = h.rows[h.header+1:]
	}
	l.holdsCodes = columnsOfCodes(below, len(l.header))
	if err := l.locate(r.columns); err != nil {
		return layout{}, err
	}
	if h.matches > 0 && h.hasDataAbove() {
		return layout{}, faultAt(l.headerLine, report.Say("source.rows_above_header"))
	}
	return l, nil
}

func (l *layout) numberColumns(h *head, wanted []string) {
	var count int
	l.expected, count = usualWidth(h.rows, func(*record) bool { return true })
	// In a tie the longer rows have a stray separator, unless the file was cut in the middle of a shorter one.
	shorter := func(rec *record) bool { return len(rec.cells) < l.expected && !rec.unterminated }
	if width, n := usualWidth(h.rows, shorter); n == count {
		l.expected = width
	}
	if l.separator == "" { // a sheet does not store its empty cells, so any column is there
		for i := range h.rows {
			l.expected = max(l.expected, h.rows[i].reach())
		}
		for _, name := range wanted {
			if n, err := strconv.Atoi(strings.TrimSpace(name)); err == nil && n <= limit.Columns && len(h.rows) == headRows {
				l.expected = max(l.expected, n)
			}
		}
	}
	for i := range l.expected {
		l.header = append(l.header, strconv.Itoa(i+1))
	}
}

func (l *layout) nameColumns(h *head) {
	header, below := &h.rows[h.header], h.rows[h.header+1:]
	named, typed := header.reach(), len(header.cells)
	l.headerLine, l.expected = header.line, typed
	l.spaced = !l.export && len(header.spans) > 1 && strings.Count(header.raw, l.separator+" ") >= typed-1

	// A separator may end every line, only the header or only the rows. Most rows tell which.
	_, likeHeader := usualWidth(below, func(rec *record) bool { return len(rec.cells) == typed })
	width, count := usualWidth(below, func(rec *record) bool { return len(rec.cells) >= named && rec.reach() <= named })
	if count > likeHeader && 2*count > len(below) {
		l.expected = width
	}
	for i := range below {
		if l.expected == typed && len(below[i].cells) == typed {
			named = max(named, below[i].reach()) // data under no name
		}
	}
	for _, name := range header.cells[:named] {
		if l.export {
			name = unguardExported(name)
		}
		l.header = append(l.header, strings.Join(strings.Fields(name), " "))
	}
	if l.export {
		l.surplus = slices.Index(columnKeys(l.header), surplusColumn)
	}
}

func (l *layout) locate(columns []string) error {
	keys := columnKeys(l.header)
	var missing []string
	for _, name := range columns {
		key := source.ColumnKey(name)
		at := slices.Index(keys, key)
		if at < 0 {
			missing = append(missing, name)
		} else if slices.Contains(keys[at+1:], key) {
			return faultAt(l.headerLine, report.Say("source.duplicate_column").With("column", name))
		}
		l.positions = append(l.positions, at)
	}
	if len(missing) > 0 {
		message := source.MissingColumns(missing, l.header)
		unread := slices.DeleteFunc(slices.Clone(l.header), func(name string) bool { return name == "" || source.FindColumn(columns, name) >= 0 })
		// With most columns missing it is another kind of file, and following it would spoil the mapping.
		if len(missing) == 1 || 2*len(missing) <= len(columns) {
			message = message.OfferAmong(unread, report.UseColumn, missing[0])
		}
		return source.Fault{Line: l.headerLine, Message: message}
	}
	return nil
}
