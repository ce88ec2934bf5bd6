package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
)

// Stamp goes out with a row of a reject export, as short hashes of what its cells held. When the row comes back,
// it tells a cell that a person edited from one that is merely older than the source's.
type Stamp string

// Each hash begins with a letter, so that no spreadsheet takes the stamp for a number.
func stampOf(column, text string) string {
	return fmt.Sprintf("x%08x", uint32(xxh3.HashString(source.ColumnKey(column)+"\n"+strings.TrimSpace(text))))
}

// StampCells stamps the mapped cells of a row, both as the source sent them and as the export shows them.
func StampCells(sent map[string]source.Cell, header, shown []string) Stamp {
	var hashes []string
	for _, column := range slices.Sorted(maps.Keys(sent)) {
		hashes = append(hashes, stampOf(column, sent[column].Text))
		if at := source.FindColumn(header, column); at >= 0 && at < len(shown) {
			hashes = append(hashes, stampOf(column, shown[at]))
		}
	}
	return Stamp(strings.Join(slices.Compact(hashes), ""))
}

// StampRow stamps a row that could not be told into cells, as a whole.
func StampRow(texts []string) Stamp { return Stamp(stampOf("", strings.Join(texts, "\n"))) }

// Had says whether a column held a text when the row was exported.
func (s Stamp) Had(column, text string) bool {
	return strings.Contains(string(s), stampOf(column, text))
}
