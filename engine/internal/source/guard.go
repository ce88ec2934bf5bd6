package source

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	guard = "'"
	// formulaSigns includes the full-width forms, which East Asian spreadsheets take as the plain ones.
	formulaSigns = "=+-@＝＋－＠"
)

// GuardCell puts an apostrophe before text that a spreadsheet would run as a formula.
func GuardCell(text string) string {
	if needsGuard(text) {
		return guard + text
	}
	return text
}

// UnguardCell undoes GuardCell. Any other apostrophe, as in 's-Hertogenbosch, stays.
func UnguardCell(text string) string {
	if rest, ok := strings.CutPrefix(text, guard); ok && needsGuard(rest) {
		return rest
	}
	return text
}

// needsGuard looks past apostrophes, so that text which only looks guarded is guarded too and comes back whole.
func needsGuard(text string) bool {
	for _, r := range strings.TrimLeft(text, guard) {
		if r == '\t' || r == '\r' || r == '\n' {
			return true
		}
		if !unicode.IsSpace(r) {
			return strings.ContainsRune(formulaSigns, r)
		}
	}
	return false
}

// signedDigits is a negative number or a phone number: it starts like a formula, but can name no function or cell.
var signedDigits = regexp.MustCompile(`^[+-][0-9 .,/()-]*$`)

// RunsAsFormula says whether a text is unsafe in a file that another program reads back, where it cannot be guarded.
func RunsAsFormula(text string) bool {
	bare := strings.TrimSpace(text)
	return !strings.HasPrefix(bare, "'") && GuardCell(bare) != bare && !signedDigits.MatchString(bare)
}
