package outbound

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/engine/safecsv"
)

// csvFile is how a connection wants its files written.
type csvFile struct {
	conn      rule.Connection
	columns   []string
	separator string
	encoding  encoding.Encoding
	// isUnicode is true for an encoding that holds every character, and has a byte order mark.
	isUnicode bool
}

func newCSVFile(conn rule.Connection, columns []string, localeSeparator string) (*csvFile, error) {
	f := &csvFile{conn: conn, columns: columns, separator: cmp.Or(conn.Separator, localeSeparator)}
	if strings.EqualFold(f.separator, "tab") || f.separator == `\t` {
		f.separator = "\t"
	}
	name := cmp.Or(conn.Encoding, "utf-8")
	if web, err := htmlindex.Get(name); err == nil {
		proper, _ := htmlindex.Name(web)
		f.encoding, f.isUnicode = web, strings.HasPrefix(proper, "utf-")
	}
	// To the web ISO 8859-1 is Windows' page, whose € would be a control character to a stricter reader.
	if registered, _ := ianaindex.IANA.Encoding(name); registered != nil && !f.isUnicode {
		f.encoding = registered
	}
	if f.encoding == nil {
		return nil, report.Say("source.unknown_encoding").With("encoding", name)
	}
	for _, column := range columns {
		if err := f.holds(column, column+f.separator); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// holds says which character of a column's text the encoding lacks, or gives nil.
func (f *csvFile) holds(column, text string) error {
	survives := func(text string) bool {
		encoded, err := f.encoding.NewEncoder().String(text)
		back, _ := f.encoding.NewDecoder().String(encoded)
		return err == nil && back == text
	}
	if f.isUnicode || survives(text) {
		return nil
	}
	for _, r := range norm.NFC.String(text) {
		if !survives(string(r)) {
			return report.Say("outbound.cannot_encode").With("column", column).With("character", string(r)).With("encoding", f.conn.Encoding)
		}
	}
	return nil
}

func (f *csvFile) write(batch []Item) ([]byte, error) {
	var out strings.Builder
	if f.isUnicode && !f.conn.NoBOM {
		out.WriteString("\uFEFF")
	}
	if !f.conn.NoHeader {
		header := make([]source.Cell, len(f.columns))
		for i, name := range f.columns {
			header[i].Text = name
		}
		f.writeRow(&out, header)
	}
	for _, item := range batch {
		f.writeRow(&out, item.Cells)
	}
	return f.encoding.NewEncoder().Bytes([]byte(out.String()))
}

func (f *csvFile) writeRow(out *strings.Builder, cells []source.Cell) {
	for i, cell := range cells {
		if i > 0 {
			out.WriteString(f.separator)
		}
		text := safecsv.GuardSparingly(cell.Text)
		if !f.isUnicode {
			text = norm.NFC.String(text) // older encodings have è, but no accent that stands apart
		}
		// A row of one empty cell would be an empty line, which readers pass over.
		if safecsv.NeedsQuotes(text, f.separator) || text == "" && len(cells) == 1 {
			text = safecsv.Quote(text)
		}
		out.WriteString(text)
	}
	out.WriteString("\r\n")
}
