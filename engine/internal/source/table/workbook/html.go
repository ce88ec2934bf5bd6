package workbook

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
)

// deepestTable is far more than any report nests its tables.
const deepestTable = 100

// page is an HTML file while it is read. It is held in memory, as its tables may nest and join.
type page struct {
	texts  texts
	open   []*htmlTable // the innermost last
	tables []*htmlTable // those that have ended
	skips  bool         // inside a script, a style or the title
}

type htmlTable struct {
	rows      [][]htmlCell
	width     int
	hasHeader bool // it has a <th>
	// insideCell is true for a table that only arranges the text of one cell of a list.
	insideCell bool

	inRow, inCell bool
	cell          htmlCell // the one being read
	text          []byte
	column        int   // the next in this row
	coveredUntil  []int // by column, the first row that no cell from above covers
}

// htmlCell is a cell that is not empty. text is its place in page.texts.
type htmlCell struct{ text, column, height int32 }

// OpenHTML lists the tables of a page, given as UTF-8, as sheets. A cell is the text that it shows.
func OpenHTML(ctx context.Context, text io.Reader) ([]Sheet, error) {
	p, tokens := &page{}, html.NewTokenizer(text)
	tokens.SetMaxBuf(limit.Row)
	var err error
	for err == nil {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			err = tokens.Err()
		case html.TextToken:
			err = p.addText(tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			err = p.start(ctx, tokens)
		case html.EndTagToken:
			name, _ := tokens.TagName()
			err = p.end(atom.Lookup(name))
		case html.CommentToken, html.DoctypeToken:
		}
	}
	switch {
	case errors.Is(err, html.ErrBufferExceeded):
		return nil, limit.TextTooLarge()
	case !errors.Is(err, io.EOF):
		return nil, err
	case len(p.open) > 0:
		return nil, source.Fault{Message: report.Say("source.table_not_closed")}
	case len(p.tables) == 0:
		return nil, source.Fault{Message: report.Say("source.no_table")}
	}
	return p.sheets(), nil
}

func (p *page) start(ctx context.Context, tokens *html.Tokenizer) error {
	name, hasAttributes := tokens.TagName()
	element, t := atom.Lookup(name), p.innermost()
	p.skips = element == atom.Script || element == atom.Style || element == atom.Title
	switch {
	case element == atom.Table && len(p.open) == deepestTable:
		return explain(errMalformed)
	case element == atom.Table:
		// A table that frames the whole report has the list in a cell of its first row or its first column.
		p.open = append(p.open, &htmlTable{insideCell: t != nil && t.inCell && (t.insideCell || len(t.rows) > 1 && len(t.rows[len(t.rows)-1]) > 0)})
	case t == nil:
	case element == atom.Tr:
		err := p.endCell(t)
		t.startRow()
		return errors.Join(err, ctx.Err())
	case element == atom.Td || element == atom.Th:
		err := p.endCell(t)
		t.hasHeader = t.hasHeader || element == atom.Th
		t.startCell(spans(tokens, hasAttributes))
		return err
	case element == atom.Br:
		t.text = append(bytes.TrimRight(t.text, " "), '\n')
	case isBlock(element):
		t.breakLine()
	}
	return nil
}

func (p *page) end(element atom.Atom) (err error) {
	t := p.innermost()
	p.skips = false
	switch {
	case t == nil:
	case (element == atom.Body || element == atom.Html) && !t.inCell: // the page is whole, so the table only lacks its end tag
		err = p.end(atom.Table)
	case element == atom.Td || element == atom.Th:
		err = p.endCell(t)
	case element == atom.Tr:
		err, t.inRow = p.endCell(t), false
	case element == atom.Table:
		err, p.open = p.endCell(t), p.open[:len(p.open)-1]
		if !t.insideCell && len(t.rows) > 0 {
			t.keepMergesInside()
			t.text, t.coveredUntil, p.tables = nil, nil, append(p.tables, t)
		}
	case isBlock(element):
		t.breakLine()
	}
	return err
}

func isBlock(element atom.Atom) bool {
	return element == atom.P || element == atom.Div || element == atom.Li
}

func (p *page) innermost() *htmlTable {
	if len(p.open) == 0 {
		return nil
	}
	return p.open[len(p.open)-1]
}

func spans(tokens *html.Tokenizer, more bool) (height, width int) {
	height, width = 1, 1
	for more {
		var key, value []byte
		switch key, value, more = tokens.TagAttr(); string(key) {
		case "rowspan":
			height = positive(strings.TrimSpace(string(value)), mostRepeats)
		case "colspan":
			width = positive(strings.TrimSpace(string(value)), limit.Columns)
		}
	}
	return height, width
}

// addText shows any run of white space as one space, as a browser does.
func (p *page) addText(text []byte) error {
	t := p.innermost()
	if t == nil || !t.inCell || p.skips {
		return nil
	}
	for _, b := range text {
		if b != ' ' && b != '\t' && b != '\n' && b != '\r' && b != '\f' {
			t.text = append(t.text, b)
		} else if n := len(t.text); n > 0 && t.text[n-1] != ' ' && t.text[n-1] != '\n' {
			t.text = append(t.text, ' ')
		}
	}
	if len(t.text) > limit.Row {
		return limit.RowTooLarge(len(t.rows))
	}
	return nil
}

func (t *htmlTable) breakLine() {
	if t.text = bytes.TrimRight(t.text, " "); len(t.text) > 0 && t.text[len(t.text)-1] != '\n' {
		t.text = append(t.text, '\n')
	}
}

func (t *htmlTable) startRow() { t.rows, t.inRow, t.column = append(t.rows, nil), true, 0 }

func (t *htmlTable) startCell(height, width int) {
	if !t.inRow {
		t.startRow()
	}
	for t.column < len(t.coveredUntil) && t.coveredUntil[t.column] > len(t.rows) {
		t.column++
	}
	t.cell = htmlCell{column: int32(t.column), height: int32(height)}
	end := min(t.column+width, limit.Columns)
	for column := t.column; column < end && height > 1; column++ {
		for len(t.coveredUntil) <= column {
			t.coveredUntil = append(t.coveredUntil, 0)
		}
		t.coveredUntil[column] = len(t.rows) + height
	}
	t.column, t.width, t.inCell, t.text = end, max(t.width, end), true, t.text[:0]
}

// endCell takes no-break spaces for spaces: they are how a page keeps more than one, and how it fills an empty cell.
func (p *page) endCell(t *htmlTable) error {
	wasOpen := t.inCell
	t.inCell = false
	text := strings.TrimSpace(strings.ReplaceAll(string(t.text), "\u00a0", " "))
	t.text = t.text[:0]
	switch {
	case !wasOpen || text == "":
	case t.insideCell:
		outer := p.open[len(p.open)-2]
		outer.breakLine()
		outer.text = append(outer.text, text...)
	case t.cell.column >= limit.Columns:
		return limit.TooManyColumns(len(t.rows))
	default:
		t.cell.text = int32(len(p.texts.ends))
		p.texts.add(text)
		t.rows[len(t.rows)-1] = append(t.rows[len(t.rows)-1], t.cell)
	}
	return nil
}

// keepMergesInside ends each merged cell with its table, so that it cannot reach into a table that is joined to it.
func (t *htmlTable) keepMergesInside() {
	for i, row := range t.rows {
		for j := range row {
			row[j].height = min(row[j].height, int32(len(t.rows)-i))
		}
	}
}
