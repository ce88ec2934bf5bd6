package table

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
)

var errCutShort = report.Say("source.cut_short")

// walk visits the rows below the header until visit returns false. It reads ahead, to know which are last.
func (l *layout) walk(ctx context.Context, visit func(source.Row, *record) bool) error {
	rows, err := l.open(l.expected)
	if err != nil {
		return err
	}
	cells := make([]source.Cell, len(l.positions))
	var ahead []*record // a ring, oldest at index oldest
	oldest, spare := 0, new(record)
	for err = l.nextData(ctx, rows, spare); err == nil; err = l.nextData(ctx, rows, spare) {
		if len(ahead) <= l.dropLast {
			ahead, spare = append(ahead, spare), new(record)
			continue
		}
		if !visit(l.row(ahead[oldest], cells), ahead[oldest]) {
			return nil
		}
		ahead[oldest], spare = spare, ahead[oldest]
		oldest = (oldest + 1) % len(ahead)
	}
	ahead = slices.Concat(ahead[oldest:], ahead[:oldest])
	if errors.Is(err, io.EOF) {
		ahead, err = l.withoutLast(ahead)
	} else if !isFault(err) {
		return err
	}
	for _, rec := range ahead {
		row := l.row(rec, cells)
		if row.Role == source.Totals && l.dropLast == 0 && row.Flaw == nil {
			row.Role = source.LastTotals
		}
		if !visit(row, rec) {
			return nil
		}
	}
	return err
}

// withoutLast takes from the file's last rows those that are not data.
func (l *layout) withoutLast(last []*record) ([]*record, error) {
	if l.dropLast > 0 || len(last) == 0 {
		return last[:max(len(last)-l.dropLast, 0)], nil
	}
	if rec := last[0]; len(rec.cells) < l.expected && !l.fits(rec) && !l.endsList(rec) {
		why := errCutShort.Num("found", len(rec.cells)).Num("expected", l.expected)
		// With no line break after it, the file was probably cut, and dropping the row would hide that.
		if !rec.unterminated {
			why = why.Offer(report.DropLastRows)
		}
		return nil, faultAt(rec.line, why)
	}
	return last, nil
}

// endsList says whether a short last line is one that programs put under a list. A name that was cut, such as
// Total for Total Quality Srl, has no line break after it.
func (l *layout) endsList(rec *record) bool {
	role := l.role(rec)
	return role == source.Filler || role == source.Totals && (!rec.unterminated || strings.ContainsAny(rec.raw, ":="))
}

func (l *layout) nextData(ctx context.Context, rows records, into *record) error {
	for {
		if err := nextFilled(ctx, rows, into); err != nil {
			return err
		}
		if into.line <= l.headerLine {
			continue
		}
		if slices.ContainsFunc(l.positions, func(at int) bool { return len(into.cell(at)) > limit.Cell }) {
			return limit.CellTooLarge(into.line)
		}
		if into.breaks > 0 && !l.export && swallowsRows(into, l.expected, l.separator) {
			return openQuote(into.line)
		}
		if l.headerLine == 0 || !l.isHeader(into) {
			return nil
		}
		if !slices.EqualFunc(into.cells[:len(l.header)], l.header, source.SameColumn) {
			return faultAt(into.line, report.Say("source.header_changes"))
		}
	}
}

// isHeader says whether a row holds the header's names again, in any order, as joined or paged files do.
func (l *layout) isHeader(rec *record) bool {
	if len(rec.cells) < len(l.header) {
		return false
	}
	first := strings.TrimSpace(rec.cells[0])
	quickly := func(name string) bool { return len(name) == len(first) && strings.EqualFold(name, first) }
	if !slices.ContainsFunc(l.header, quickly) && !strings.ContainsAny(first, "\r\n") {
		return false
	}
	return countMatches(rec.cells, columnKeys(l.header)) == len(l.header)
}

// fits says whether a row has the right number of cells. One empty cell too many is not let through:
// it is what a stray separator leaves when the last column is empty.
func (l *layout) fits(rec *record) bool {
	n, named := len(rec.cells), len(l.header)
	if l.separator == "" {
		return true
	}
	if n == l.expected {
		return n == named || rec.reach() <= named
	}
	typedWithoutLastSeparator := n == named && n < l.expected && rec.reach() == n
	return typedWithoutLastSeparator && !rec.unterminated
}

func (l *layout) row(rec *record, cells []source.Cell) source.Row {
	l.undress(rec)
	if l.readsNull {
		rec.emptyNulls()
	}
	row := source.Row{Line: rec.line, Cells: cells, Role: l.role(rec)}
	for i, at := range l.positions {
		cells[i] = source.Cell{Text: rec.cell(at)}
		if at < len(rec.typed) {
			cells[i] = rec.typed[at]
			cells[i].Text = rec.cells[at]
		}
	}
	if !l.fits(rec) {
		row.All, row.Flaw = l.misfit(rec)
		return row
	}
	for len(rec.cells) < len(l.header) {
		rec.cells = append(rec.cells, "")
	}
	row.All, row.Flaw = rec.cells[:len(l.header)], l.flaw(rec)
	return row
}

// undress takes from the cells what the file's way of writing added to them.
func (l *layout) undress(rec *record) {
	if !l.export && !l.spaced {
		return
	}
	for i, text := range rec.cells {
		if l.export {
			rec.cells[i] = unguardExported(text)
		} else if !rec.spans[i].quoted() {
			rec.cells[i] = strings.TrimPrefix(text, " ")
		}
	}
}

// isNull is true of the marks that databases export for no value. Null and null may be names.
func isNull(text string) bool {
	text = strings.Trim(text, " ")
	return text == "NULL" || text == `\N`
}

func (r *record) emptyNulls() {
	for i, text := range r.cells {
		if !isNull(text) || i < len(r.spans) && r.spans[i].quoted() {
			continue
		}
		for len(r.typed) <= i {
			r.typed = append(r.typed, source.Cell{})
		}
		r.cells[i], r.typed[i].Earlier = "", cmp.Or(r.typed[i].Earlier, text)
	}
}

// misfit keeps the row's cells more or fewer than the header's, which is how the export knows it for flawed.
func (l *layout) misfit(rec *record) ([]string, *report.Message) {
	all, found, expected := rec.cells, len(rec.cells), l.expected
	if found == len(l.header) {
		all = all[:min(rec.reach(), found-1)]
	}
	if found == expected {
		expected = len(l.header)
	}
	message := report.Say("source.too_many_cells")
	if found < expected {
		message = report.Say("source.too_few_cells")
	}
	return all, new(message.Num("found", found).Num("expected", expected))
}

// flaw finds what makes a row of the right width unfit to be written.
func (l *layout) flaw(rec *record) *report.Message {
	if l.surplus >= 0 && !isBlank(rec.cells[l.surplus]) {
		return new(report.Say("source.not_corrected").With("column", surplusColumn))
	}
	for _, at := range l.positions {
		if strings.Contains(rec.cells[at], lostCharacter) {
			return new(report.Say("source.lost_character").With("column", l.header[at]))
		}
		if slices.Contains(rec.uncomputed, at) {
			return new(report.Say("source.formula_not_computed").With("column", l.header[at]))
		}
	}
	return nil
}
