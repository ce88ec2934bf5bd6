package likeness

import (
	"strings"
	"unicode"
)

// Letters keeps only the letters and digits of a text, without case or accents: "Caffè S.r.l." gives "caffesrl".
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, fold(text))
}
