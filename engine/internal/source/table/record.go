package table

import (
	"strings"
	"unicode"

	"nesso/engine/internal/source"
)

// record is a row as the file has it, before any header gives it a meaning.
type record struct {
	line  int
	cells []string

	// Of a text file:
	raw          string // the row as typed, without its last line break
	offset       int64  // where raw starts in the decoded text
	spans        []span // where each cell lies in raw
	breaks       int    // line breaks inside quotes
	unterminated bool   // the file ends with no line break after it

	// typed is what is known of the cells beyond their text, and is empty for most rows of text.
	typed      []source.Cell
	uncomputed []int // a workbook's cells with a formula but no saved result
}

// records yields a file's rows in order, blank ones too, and then io.EOF. It reuses the slices of into.
type records interface {
	next(into *record) error
}

func (r *record) blank() bool {
	for _, cell := range r.cells {
		if !isBlank(cell) {
			return false
		}
	}
	return len(r.uncomputed) == 0
}

func (r *record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r *record) filled() (n int) {
	for _, cell := range r.cells {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}

// reach is the number of cells up to the last one that holds something.
func (r *record) reach() int {
	n := len(r.cells)
	for n > 0 && isBlank(r.cells[n-1]) {
		n--
	}
	return n
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func looksLikeCode(text string) bool {
	return hasDigit(text) && !strings.Contains(strings.TrimSpace(text), " ")
}
