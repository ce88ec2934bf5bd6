package table

import (
	"slices"
	"strings"
	"unicode"

	"nesso/engine/internal/source"
)

// twoRows is a header whose upper row names groups of the columns in the lower: Indirizzo over Via and Città.
type twoRows struct{ upper, lower *record }

// joinHeaderRows makes one header of the header and the row below or above it, where the two belong together.
func (h *head) joinHeaderRows(wanted []string) {
	for _, at := range []int{h.header + 1, h.header} {
		if at < 1 || at >= len(h.rows) {
			continue
		}
		pair := twoRows{&h.rows[at-1], &h.rows[at]}
		if pair.upper.line+pair.upper.breaks+1 != pair.lower.line || slices.ContainsFunc(pair.lower.cells, startsWithDigit) {
			continue
		}
		names := pair.names(wanted)
		if matches := countMatches(names, wanted); matches > h.matches || matches == h.matches && pair.hasGroupsOnly() {
			h.above = append(h.above, pair.lower.cells)
			h.header, h.matches, pair.lower.cells = at, matches, names
			return
		}
	}
}

func startsWithDigit(text string) bool {
	return strings.IndexFunc(strings.TrimSpace(text), unicode.IsDigit) == 0
}

func (p twoRows) width() int { return max(len(p.upper.cells), len(p.lower.cells)) }

// standsAlone is true of a column with one name, which may be merged over both rows.
func (p twoRows) standsAlone(column int) bool {
	return isBlank(p.lower.cell(column)) || p.lower.cell(column) == p.upper.cell(column)
}

// joinsLeft is true of a column that is under the same upper name as the one before it.
func (p twoRows) joinsLeft(column int) bool {
	if column == 0 || p.standsAlone(column) || p.standsAlone(column-1) {
		return false
	}
	return isBlank(p.upper.cell(column)) || p.upper.cell(column) == p.upper.cell(column-1)
}

// hasGroupsOnly tells such a header from one with a row of data under it: wherever both rows have a text, the
// upper one spans several columns.
func (p twoRows) hasGroupsOnly() bool {
	groups := 0
	for column := range p.width() {
		if isBlank(p.upper.cell(column)) || p.standsAlone(column) || p.joinsLeft(column) {
			continue
		}
		if !p.joinsLeft(column + 1) {
			return false
		}
		groups++
	}
	return groups > 0 && p.upper.filled() > 1
}

// names gives each column its lower name. The group's goes before it where two would be the same, or where the
// mapping spells it so.
func (p twoRows) names(wanted []string) []string {
	names, keys, uses := make([]string, p.width()), columnKeys(p.lower.cells), map[string]int{}
	for _, key := range keys {
		uses[key]++
	}
	group := ""
	for column := range names {
		if !p.joinsLeft(column) {
			group = p.upper.cell(column)
		}
		if p.standsAlone(column) {
			names[column] = group
			continue
		}
		names[column] = p.lower.cells[column]
		if whole := group + " " + names[column]; uses[keys[column]] > 1 || slices.Contains(wanted, source.ColumnKey(whole)) {
			names[column] = whole
		}
	}
	return names
}
