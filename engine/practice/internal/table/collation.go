package table

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold gives the form in which MariaDB compares a text: no case, no accents, no trailing spaces.
func Fold(s string) string { return strings.TrimRight(FoldLetters(s), " ") }

// FoldLetters is Fold for LIKE, where trailing spaces count.
func FoldLetters(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	var folded strings.Builder
	for _, r := range norm.NFKD.String(strings.ToLower(s)) {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case r == 'ß':
			folded.WriteString("ss")
		case r == 'œ':
			folded.WriteString("oe")
		case r > math.MaxUint16: // the collation gives all emoji one weight
			folded.WriteRune(utf8.RuneError)
		default:
			folded.WriteRune(unicode.ToLower(r))
		}
	}
	return folded.String()
}

// SortKey gives a text that sorts as the value does, with null first.
func SortKey(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return " " + Fold(v)
	case float64:
		bits := math.Float64bits(v)
		if v < 0 {
			return fmt.Sprintf("%016x", ^bits)
		}
		return fmt.Sprintf("%016x", bits|1<<63)
	default:
		return fmt.Sprint(v)
	}
}
