package workbook

import (
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
)

// Characters that XML cannot hold are stored as _x000D_.
var escapedCharacters = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// xlsxSheet streams one sheet's rows.
type xlsxSheet struct {
	book    *xlsxBook
	tokens  *tokens
	merges  mergeList
	content content
	line    int
	column  int // the last one read in this row, from 1
}

func (b *xlsxBook) openSheet(ctx context.Context, part string) (parser, error) {
	merges, err := b.findMerges(ctx, part)
	if err != nil {
		return nil, err
	}
	t, err := b.tokens(part, 0)
	return &xlsxSheet{book: b, tokens: t, merges: merges}, err
}

func (s *xlsxSheet) next(into *Row) error {
	s.column, into.Line = 0, s.line
	for {
		token, err := s.tokens.next()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch token.Name.Local {
			case "row":
				number, _ := strconv.Atoi(attribute(token, "r"))
				s.line = max(s.line+1, number)
				into.Line = s.line
			case "c":
				err = s.readCell(token, into)
			}
		case xml.EndElement:
			switch token.Name.Local {
			case "row":
				s.merges.moveTo(into)
				return nil
			case "sheetData":
				err = cmp.Or(s.tokens.finish(), io.EOF)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (s *xlsxSheet) readCell(start xml.StartElement, into *Row) (err error) {
	s.column++
	if name := attribute(start, "r"); name != "" {
		if s.column, err = excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789")); err != nil {
			return err
		}
	}
	if err := s.tokens.readContent("c", &s.content); err != nil {
		return err
	}
	kind := attribute(start, "t")
	if len(s.content.text) > 0 {
		cell, err := s.book.cell(kind, attribute(start, "s"), string(s.content.text))
		return cmp.Or(err, into.set(s.column-1, cell))
	}
	if emptyResult := kind == "str" && s.content.hasValue; s.content.formula && !emptyResult {
		return into.setUncomputed(s.column - 1)
	}
	return nil
}

// cell gives a stored value its meaning, by the type and the style that the sheet gives it.
func (b *xlsxBook) cell(kind, style, value string) (source.Cell, error) {
	id, _ := strconv.Atoi(cmp.Or(style, "0"))
	f, known := b.styles.format(id)
	switch kind {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		text, missing := b.shared.at(index)
		return f.textCell(text), cmp.Or(err, missing)
	case "b":
		return boolCell(value == "1" || value == "true"), nil
	case "d":
		return isoCell(value, false), nil
	case "e":
		return errorCell(value), nil
	case "", "n":
		if !known {
			return source.Cell{}, errMalformed
		}
		return f.storedNumberCell(strings.TrimSpace(value), b.date1904), nil
	}
	return f.textCell(unescape(value)), nil
}

// content is what a cell or a shared string holds.
type content struct {
	text              []byte
	hasValue, formula bool
}

// readContent reads to the end of the element called name.
func (t *tokens) readContent(name string, into *content) error {
	*into = content{text: into.text[:0]}
	for inText, inPhonetic := false, false; ; {
		token, err := t.next()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			inPhonetic = inPhonetic || token.Name.Local == "rPh"
			inText = !inPhonetic && (token.Name.Local == "v" || token.Name.Local == "t")
			into.hasValue = into.hasValue || inText
			switch token.Name.Local {
			case "is":
				into.text = into.text[:0] // some programs store a value before the text that the cell shows
			case "f":
				into.formula = true
			case name:
				return errMalformed
			}
		case xml.CharData:
			if inText {
				into.text = append(into.text, token...)
			}
			if len(into.text) > limit.Row {
				return errLongToken
			}
		case xml.EndElement:
			if token.Name.Local == name {
				return nil
			}
			inText, inPhonetic = false, inPhonetic && token.Name.Local != "rPh"
		}
	}
}

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacters.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
