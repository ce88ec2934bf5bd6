package workbook

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"
	"unicode"

	"nesso/engine/internal/source"
)

// htmlSheet is one list, which a report may print as a table for each page.
type htmlSheet struct {
	texts     *texts
	rows      [][]htmlCell
	line      int
	width     int
	hasHeader bool // in <th> cells
}

// sheets joins the tables that are one list: those with the same header, and one with no header that is as wide
// as the list before it. Reading only the first would take the other pages' rows for gone.
func (p *page) sheets() (sheets []Sheet) {
	byHeader := map[string]*htmlSheet{}
	var last *htmlSheet
	for _, t := range p.tables {
		header, filled := p.firstFullRow(t)
		list := byHeader[header]
		if list == nil && last != nil && filled > 1 && t.width == last.width && !t.hasHeader &&
			(last.hasHeader || strings.ContainsFunc(header, unicode.IsDigit)) {
			list = last
		}
		if list == nil {
			list = &htmlSheet{texts: &p.texts, width: t.width, hasHeader: t.hasHeader}
			byHeader[header] = list
			open := func(context.Context) (parser, error) { return new(*list), nil }
			sheets = append(sheets, Sheet{strconv.Itoa(len(sheets) + 1), true, open})
		}
		list.rows = append(list.rows, t.rows...)
		if filled > 1 {
			last = list
		}
	}
	return sheets
}

// firstFullRow gives the texts of the first row that is more than a title, and how many they are.
func (p *page) firstFullRow(t *htmlTable) (joined string, cells int) {
	full := t.rows[0]
	for _, row := range t.rows {
		if len(row) > 1 {
			full = row
			break
		}
	}
	var all strings.Builder
	for _, cell := range full {
		text, _ := p.texts.at(int(cell.text))
		all.WriteString(text + "\n")
	}
	return all.String(), len(full)
}

func (s *htmlSheet) next(into *Row) error {
	if s.line == len(s.rows) {
		return io.EOF
	}
	s.line++
	into.Line = s.line
	for _, cell := range s.rows[s.line-1] {
		text, err := s.texts.at(int(cell.text))
		if err = cmp.Or(err, into.set(int(cell.column), source.Cell{Text: text})); err != nil {
			return err
		}
		if cell.height > 1 {
			into.merges = append(into.merges, merge{s.line, int(cell.column), int(cell.height)})
		}
	}
	return nil
}
