// Package sheet reads the rows and cells of an import as Espo does, which is not as other CSV readers do.
package sheet

import (
	"iter"
	"strings"
)

// Rows yields each row with its index. Empty cells at the end of a row do not exist, quoted or not,
// and a row with no cell left ends the file.
func Rows(text string, delimiter, quote byte) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		rest := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
		for index := 0; ; index++ {
			var row []string
			row, rest = readRow(rest, delimiter, quote)
			for len(row) > 0 && row[len(row)-1] == "" {
				row = row[:len(row)-1]
			}
			if len(row) == 0 || !yield(index, row) {
				return
			}
		}
	}
}

func readRow(text string, delimiter, quote byte) (row []string, rest string) {
	var cell []byte
	quoted, justClosed := false, false
	for i := range len(text) {
		switch b := text[i]; {
		case !quoted && b == '\n':
			return append(row, string(cell)), text[i+1:]
		case !quoted && b == delimiter:
			row, cell, justClosed = append(row, string(cell)), cell[:0], false
		case b == quote:
			if justClosed {
				cell = append(cell, quote)
			}
			quoted, justClosed = !quoted, quoted
		default:
			if justClosed {
				cell = append(cell, quote)
			}
			cell, justClosed = append(cell, b), false
		}
	}
	return append(row, string(cell)), ""
}
