package workbook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strconv"

	"nesso/engine/internal/source/table/limit"
)

const (
	odsContent = "content.xml" // the part that holds every sheet
	// mostRepeats is more than a sheet has rows or columns, and keeps sums of repeats from overflowing.
	mostRepeats = 1 << 30
	mostSheets  = 1 << 16 // LibreOffice stops at 10,000
)

// openODS finds where each sheet starts, and which of them a style hides.
func openODS(ctx context.Context, parts archive) ([]Sheet, error) {
	if manifest, _ := parts.readSmall("meta-inf/manifest.xml"); bytes.Contains(manifest, []byte("encryption-data")) {
		return nil, hasPassword()
	}
	var sheets []Sheet
	hiding, style := map[string]bool{}, ""
	depth, isSpreadsheet := 0, false
	err := parts.findTags(ctx, odsContent, []string{"style", "table-properties", "spreadsheet", "table"}, func(found tag) error {
		if !found.starts {
			if found.Name.Local == "table" {
				depth--
			}
			return nil
		}
		switch found.Name.Local {
		case "style":
			style = attribute(found.StartElement, "name")
		case "table-properties":
			hiding[style] = attribute(found.StartElement, "display") == "false"
		case "spreadsheet":
			isSpreadsheet = true
		case "table":
			// A table with no name holds the values of a link to another file.
			if name := attribute(found.StartElement, "name"); depth == 0 && name != "" {
				sheets = append(sheets, Sheet{name, !hiding[attribute(found.StartElement, "style-name")], odsSheetAt(parts, found.offset)})
			}
			if !found.ends {
				depth++
			}
		}
		if len(hiding)+len(sheets) > mostSheets {
			return errMalformed
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case !isSpreadsheet:
		return nil, OtherKind("OpenDocument (.odt, .odp)")
	case len(sheets) == 0:
		return nil, errMalformed
	}
	return sheets, nil
}

// odsSheet streams one sheet's rows. The format stores equal neighbours once, with how often they repeat.
type odsSheet struct {
	tokens *tokens
	line   int
	column int // the next one to read in this row
	text   []byte

	last     Row // the row that is being repeated
	repeats  int // how many more times
	repeated int // cells given by repeating rows so far
}

func odsSheetAt(parts archive, offset int64) func(context.Context) (parser, error) {
	return func(context.Context) (parser, error) {
		t, err := parts.tokens(odsContent, offset)
		if err == nil {
			_, err = t.next() // the sheet's own tag
		}
		return &odsSheet{tokens: t}, err
	}
}

func (s *odsSheet) next(into *Row) error {
	s.line++
	s.column, into.Line = 0, s.line
	if s.repeats > 0 {
		s.repeats--
		into.Cells, into.Uncomputed = append(into.Cells, s.last.Cells...), append(into.Uncomputed, s.last.Uncomputed...)
		return nil
	}
	for times := 1; ; {
		token, err := s.tokens.next()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch token.Name.Local {
			case "table-row":
				times = count(token, "number-rows-repeated")
			case "table-cell", "covered-table-cell":
				err = s.readCell(token, into)
			case "shapes":
				err = s.tokens.skip()
			}
		case xml.EndElement:
			switch token.Name.Local {
			case "table-row":
				return s.repeat(into, times-1)
			case "table":
				err = cmp.Or(s.tokens.finish(), io.EOF)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (s *odsSheet) repeat(row *Row, times int) error {
	if times == 0 || len(row.Cells) == 0 {
		s.line += times
		return nil
	}
	// A long text counts as many cells, since it is as slow to read.
	if s.repeated += times * (len(row.Cells) + row.size/100); s.repeated > limit.Repeated {
		return limit.TooManyRepeats(row.Line)
	}
	s.repeats, s.last = times, Row{Cells: slices.Clone(row.Cells), Uncomputed: slices.Clone(row.Uncomputed)}
	return nil
}

func (s *odsSheet) readCell(start xml.StartElement, into *Row) error {
	shown, hasParagraph, err := s.readShown()
	if err != nil {
		return err
	}
	first := s.column
	s.column += count(start, "number-columns-repeated")
	uncomputed := !hasParagraph && attribute(start, "formula") != "" && attribute(start, "value-type") == ""
	cell := odsCell(start, shown)
	if cell.Text == "" && !uncomputed {
		return nil
	}
	for column := first; column < s.column && err == nil; column++ {
		if uncomputed {
			err = into.setUncomputed(column)
		} else {
			err = into.set(column, cell)
		}
	}
	if height := count(start, "number-rows-spanned"); height > 1 {
		into.merges = append(into.merges, merge{into.Line, first, height})
	}
	return err
}

// readShown reads the text that a cell shows, to the cell's end. Its comment and its drawings are no part of it.
func (s *odsSheet) readShown() (shown string, hasParagraph bool, err error) {
	s.text = s.text[:0]
	for depth := 0; depth >= 0 && err == nil; {
		var token xml.Token
		token, err = s.tokens.next()
		switch token := token.(type) {
		case xml.StartElement:
			if name := token.Name.Local; name == "annotation" || depth == 0 && name != "p" && name != "h" {
				err = s.tokens.skip()
				continue
			}
			if depth == 0 && hasParagraph {
				s.text = append(s.text, '\n')
			}
			s.text = appendSpace(s.text, token)
			depth, hasParagraph = depth+1, true
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth > 0 {
				s.text = append(s.text, token...)
			}
		}
		if len(s.text) > limit.Row {
			err = errLongToken
		}
	}
	return string(s.text), hasParagraph, err
}

// appendSpace adds the white space that an element stands for, if any.
func appendSpace(text []byte, element xml.StartElement) []byte {
	switch element.Name.Local {
	case "s":
		return append(text, bytes.Repeat([]byte(" "), min(count(element, "c"), limit.Row+1))...)
	case "tab":
		return append(text, '\t')
	case "line-break":
		return append(text, '\n')
	}
	return text
}

// count reads an attribute that says how many, and is 1 when left out.
func count(element xml.StartElement, name string) int {
	return positive(attribute(element, name), mostRepeats)
}

func positive(text string, most int) int {
	if text == "" {
		return 1
	}
	n, _ := strconv.Atoi(text)
	return min(max(n, 1), most)
}
