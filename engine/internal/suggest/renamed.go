package suggest

import (
	"slices"

	"nesso/engine/report"
)

// Renamed gives the one of some columns that means the same as a column which has gone, or "" when none or several do.
func Renamed(gone string, columns []string) string {
	l := lexiconOf(report.Italian)
	was, codes := l.read(gone).meaning, []meaning{customerCode, contactCode, leadCode, dealCode, productCode}
	same := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		is := l.read(column).meaning
		alike := is == was || is == anyCode && slices.Contains(codes, was) || was == anyCode && slices.Contains(codes, is)
		return l.key(column) != l.key(gone) && (!alike || was == "" || was == unclear)
	})
	if len(same) != 1 {
		return ""
	}
	return same[0]
}
