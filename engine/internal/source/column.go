package source

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// ColumnKey is a column's name with what people do not see or mean taken out: letter case, outer and
// repeated white space, line breaks, invisible marks and the Unicode normal form.
func ColumnKey(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	folded := cases.Fold().String(norm.NFD.String(visible))
	return norm.NFC.String(strings.Join(strings.Fields(folded), " "))
}

// SameColumn says whether two spellings name one column.
func SameColumn(a, b string) bool { return a == b || ColumnKey(a) == ColumnKey(b) }

// FindColumn gives a column's place among some, however it is spelt, or -1.
func FindColumn(columns []string, name string) int {
	return slices.IndexFunc(columns, func(column string) bool { return SameColumn(column, name) })
}
