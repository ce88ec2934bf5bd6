// Package safecsv writes the CSV files that people open in a spreadsheet, so that no cell runs as a formula.
package safecsv

import (
	"bufio"
	"io"
	"strings"
)

const byteOrderMark = "\uFEFF"

// Writer does not use encoding/csv, which rewrites the line breaks inside cells.
type Writer struct {
	out                *bufio.Writer
	separator, lineEnd string
}

// NewWriter starts the file with a byte order mark, without which Excel garbles accents.
func NewWriter(w io.Writer, separator, lineEnd string) *Writer {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(byteOrderMark)
	return &Writer{out, separator, lineEnd}
}

// Write guards each cell and writes the row. Flush gives the first error.
func (w *Writer) Write(cells ...string) {
	row := make([]string, len(cells))
	for i, text := range cells {
		if row[i] = Guard(text); NeedsQuotes(row[i], w.separator) {
			row[i] = Quote(row[i])
		}
	}
	_, _ = w.out.WriteString(strings.Join(row, w.separator) + w.lineEnd)
}

// Flush ends the file.
func (w *Writer) Flush() error { return w.out.Flush() }

// NeedsQuotes says whether a bare cell would read back as something else. Ctrl-Z ends a DOS program's file.
func NeedsQuotes(text, separator string) bool {
	return strings.ContainsAny(text, separator+"\"\r\n\x1a"+byteOrderMark)
}

// Quote puts a cell between double quotes.
func Quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
