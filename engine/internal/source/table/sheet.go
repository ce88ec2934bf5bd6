package table

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source"
)

var (
	errMalformed = errors.New("malformed sheet")
	errLongToken = errors.New("token too long")

	// Characters that XML cannot hold are stored as _x000D_.
	escapedCharacters = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)
)

// tokens reads a part's XML, and refuses a token so long that it would fill the memory.
type tokens struct {
	decoder *xml.Decoder
	part    io.Reader
	read    int // since the last token
}

// tokens leaves the part open: a zip's part holds nothing but memory.
func (b *workbook) tokens(name string) (*tokens, error) {
	part, err := b.open(name)
	if err != nil {
		return nil, err
	}
	t := &tokens{part: part}
	t.decoder = xml.NewDecoder(bufio.NewReaderSize(t, readSize))
	return t, nil
}

func (t *tokens) Read(p []byte) (int, error) {
	if t.read > MaxRowSize {
		return 0, errLongToken
	}
	n, err := t.part.Read(p)
	t.read += n
	return n, err
}

// next is for where the part must go on.
func (t *tokens) next() (xml.Token, error) {
	t.read = 0
	token, err := t.decoder.RawToken()
	if errors.Is(err, io.EOF) {
		return nil, errMalformed
	}
	return token, err
}

// finish reads what is left, because the zip checks a part's sum only at its end.
func (t *tokens) finish() error {
	_, err := io.Copy(io.Discard, t.part)
	return err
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
			into.formula = into.formula || token.Name.Local == "f"
			if token.Name.Local == name {
				return errMalformed
			}
		case xml.CharData:
			if inText {
				into.text = append(into.text, token...)
			}
			if len(into.text) > MaxCellSize {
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

// sharedStrings keeps a workbook's texts end to end, which takes half the memory of a string each.
type sharedStrings struct {
	text strings.Builder
	ends []int
}

func (s *sharedStrings) at(index string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 || i+1 >= len(s.ends) {
		return "", errMalformed
	}
	return strings.Clone(s.text.String()[s.ends[i]:s.ends[i+1]]), nil
}

func (b *workbook) readStrings(ctx context.Context, part string) (*sharedStrings, error) {
	shared := &sharedStrings{ends: []int{0}}
	if b.parts[part] == nil {
		return shared, nil
	}
	if b.parts[part].UncompressedSize64 > MaxTextsSize {
		return nil, unpackedTooLarge(MaxTextsSize)
	}
	t, err := b.tokens(part)
	var item content
	for err == nil {
		var token xml.Token
		token, err = t.next()
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "sst" {
			return shared, t.finish()
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			err = errors.Join(t.readContent("si", &item), ctx.Err())
			shared.text.WriteString(unescape(string(item.text)))
			shared.ends = append(shared.ends, shared.text.Len())
		}
	}
	if errors.Is(err, errLongToken) {
		return nil, workbookCellTooLarge()
	}
	return nil, err
}

// sheetRows streams one sheet's rows.
type sheetRows struct {
	book    *workbook
	tokens  *tokens
	content content
	line    int
	column  int // the last one read in this row, from 1
	size    int
}

func (b *workbook) openSheet(s sheet) (records, error) {
	t, err := b.tokens(s.part)
	if err != nil {
		return nil, damaged(err)
	}
	return &sheetRows{book: b, tokens: t}, nil
}

func (s *sheetRows) next(into *record) error {
	switch err := s.readRow(into); {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case errors.Is(err, errLongToken):
		return cellTooLarge(s.line)
	default:
		return damaged(err)
	}
}

func (s *sheetRows) readRow(into *record) error {
	*into = record{cells: into.cells[:0], typed: into.typed[:0], uncomputed: into.uncomputed[:0]}
	s.column, s.size = 0, 0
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
			case "c":
				err = s.readCell(token, into)
			}
		case xml.EndElement:
			switch token.Name.Local {
			case "row":
				into.line = s.line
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

func (s *sheetRows) readCell(start xml.StartElement, into *record) (err error) {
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
	emptyResult := kind == "str" && s.content.hasValue
	if len(s.content.text) == 0 && (!s.content.formula || emptyResult) {
		return nil
	}
	if s.column > MaxColumns {
		return tooManyColumns(s.line)
	}
	for len(into.cells) < s.column {
		into.cells, into.typed = append(into.cells, ""), append(into.typed, source.Cell{})
	}
	if len(s.content.text) == 0 {
		into.uncomputed = append(into.uncomputed, s.column-1)
		return nil
	}
	cell, err := s.book.cell(kind, attribute(start, "s"), string(s.content.text))
	into.cells[s.column-1], into.typed[s.column-1] = cell.Text, cell
	if s.size += len(cell.Text); s.size > MaxRowSize {
		return rowTooLarge(s.line)
	}
	return err
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
