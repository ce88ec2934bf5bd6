package safecsv

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	apostrophe = "'"
	// formulaSigns includes the full-width forms, which East Asian spreadsheets take as the plain ones.
	formulaSigns = "=+-@＝＋－＠"
	// cellBreaks are where a spreadsheet that expects another separator would start a new cell.
	cellBreaks = ";,\t\r\n"
)

// Guard puts an apostrophe before each piece of a text that a spreadsheet could run as a formula.
func Guard(text string) string {
	return eachPiece(text, func(piece string) string {
		if needsGuard(piece) {
			return apostrophe + piece
		}
		return piece
	})
}

// Unguard undoes Guard. Any other apostrophe, as in 's-Hertogenbosch, stays.
func Unguard(text string) string {
	return eachPiece(text, func(piece string) string {
		if rest, ok := strings.CutPrefix(piece, apostrophe); ok && needsGuard(rest) {
			return rest
		}
		return piece
	})
}

func eachPiece(text string, change func(string) string) string {
	var out strings.Builder
	for first := true; text != ""; first = false {
		end := len(text)
		if i := strings.IndexAny(text, cellBreaks); i >= 0 {
			end = i + 1
		}
		piece := text[:end]
		if first || strings.TrimSpace(strings.TrimLeft(piece, apostrophe)) != "" {
			piece = change(piece)
		}
		out.WriteString(piece)
		text = text[end:]
	}
	return out.String()
}

// needsGuard looks past apostrophes, so that text which only looks guarded is guarded too and comes back whole.
func needsGuard(text string) bool {
	for _, r := range strings.TrimLeft(text, apostrophe) {
		if r == '\t' || r == '\r' || r == '\n' {
			return true
		}
		if !unicode.IsSpace(r) && r != '"' {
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
	return strings.IndexAny(bare, formulaSigns) == 0 && !signedDigits.MatchString(bare)
}

var (
	extension = regexp.MustCompile(` ext\. \d+$`)
	// mayAct is a formula that does more than an item of a list, as in "- pipes", would.
	mayAct = regexp.MustCompile(`^\s*[=＝]|\w\(|\|`)
)

// GuardSparingly is Guard for a file that another program reads, which takes every apostrophe for data.
// Numbers and phone numbers stay as they are, and so does a sign in the middle of ordinary text.
func GuardSparingly(text string) string {
	first := true
	return eachPiece(text, func(piece string) string {
		bare := strings.TrimLeft(strings.TrimRight(piece, cellBreaks), `"`)
		if first {
			bare = text
		}
		runs := RunsAsFormula(extension.ReplaceAllString(bare, "")) && (first || mayAct.MatchString(bare))
		if first = false; runs {
			return apostrophe + piece
		}
		return piece
	})
}
