package likeness

import (
	"html"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A piece is a run of letters or of digits, in lower case and without accents.
type piece struct {
	text string
	// dotted is true when a full stop follows, as after an abbreviation.
	dotted bool
	// glued is true when no space parts it from the piece before.
	glued bool
	// initials is true for a word made of dotted letters, which is no ordinary word: "L.A." is not "la".
	initials bool
	// aside is true for the first piece after a bracket, a comma or a spaced dash.
	aside bool
}

// mostPieces bounds the work that a page of text in a name can cause.
const mostPieces = 32

// plainLetters spells out the letters that are not a plain letter with an accent.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", '&': " e ", '+': " e "}

// fold drops letter case, accents and invisible characters.
func fold(text string) string {
	if strings.Contains(text, ";") {
		text = html.UnescapeString(text)
	}
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range norm.NFKD.String(text) {
		r = unicode.ToLower(r)
		switch {
		case r < unicode.MaxASCII && r != '&' && r != '+':
			out.WriteByte(byte(r))
		case plainLetters[r] != "":
			out.WriteString(plainLetters[r])
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			out.WriteRune(r)
		}
	}
	return out.String()
}

func split(text string) []piece {
	const longest = 48
	text = fold(text)
	var pieces []piece
	for len(pieces) < mostPieces {
		start := strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || isDigit(r) })
		if start < 0 {
			break
		}
		gap, rest := text[:start], text[start:]
		end := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
		if end == 0 {
			end = strings.IndexFunc(rest, func(r rune) bool { return !isDigit(r) })
		}
		if end < 0 {
			end = len(rest)
		}
		text = rest[end:]
		spaced := strings.ContainsFunc(gap, unicode.IsSpace)
		pieces = append(pieces, piece{
			text:   rest[:min(end, longest)],
			dotted: strings.HasPrefix(text, "."),
			glued:  len(pieces) > 0 && !spaced,
			aside:  len(pieces) > 0 && (strings.ContainsAny(gap, "(,") || spaced && strings.ContainsAny(gap, "-–—/")),
		})
	}
	return pieces
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNumber(text string) bool { return text != "" && isDigit(rune(text[0])) }

// edits counts the letters to add, drop, change or swap between two words, and gives up above limit.
func edits(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a) + len(b)
	case limit == 0 || len(a)-len(b) > limit || len(b)-len(a) > limit:
		return limit + 1
	}
	rest := min(edits(a[1:], b[1:], limit-1), edits(a[1:], b, limit-1), edits(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, edits(a[2:], b[2:], limit-1))
	}
	return rest + 1
}
