package convert

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Code gives a code as a person reads it: Visible, and without the mark that keeps a spreadsheet from
// taking it for a number.
func Code(text string) string {
	text = Visible(text)
	if bare, guarded := cutGuard(text); guarded && looksLikeCode(bare) {
		return bare
	}
	return text
}

var codeEscaper = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

// JoinCodes spells an identity of several columns. It is empty when every code is.
func JoinCodes(codes []string) string {
	var joined strings.Builder
	empty := true
	for i, code := range codes {
		if i > 0 {
			joined.WriteByte('|')
		}
		joined.WriteString(codeEscaper.Replace(code))
		empty = empty && code == ""
	}
	if empty {
		return ""
	}
	return joined.String()
}

// Visible gives a text without what nobody can see in it: zero-width characters go, any space becomes the
// plain one, an accent joins its letter, and outer white space is dropped.
func Visible(text string) string {
	if !isASCII(text) && utf8.ValidString(text) {
		text = norm.NFC.String(strings.Map(func(r rune) rune {
			switch {
			case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
				return -1
			case unicode.Is(unicode.Zs, r):
				return ' '
			}
			return r
		}, text))
	}
	return strings.TrimSpace(text)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// cutGuard takes off the marks of '00184 and ="00184". An apostrophe that is closed again is a quote.
func cutGuard(text string) (bare string, guarded bool) {
	if text == "" || isDigit(text[0]) || isLetter(text[0]) {
		return text, false
	}
	if inner, found := strings.CutPrefix(text, `="`); found {
		return strings.CutSuffix(inner, `"`)
	}
	const apostrophes = "'’‘"
	first, size := utf8.DecodeRuneInString(text)
	return strings.TrimSpace(text[size:]), strings.ContainsRune(apostrophes, first) && !strings.ContainsAny(text[size:], apostrophes)
}

// looksLikeCode is false for the words that an apostrophe belongs to, as in 't Hoekje and '900 Bistrot.
func looksLikeCode(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && (!strings.Contains(text, " ") || !strings.ContainsFunc(text, unicode.IsLower))
}

// unguardDigits is Code for any field: it frees only digits, and leaves a year such as '68 or '900.
func unguardDigits(text string) string {
	bare, guarded := cutGuard(strings.TrimSpace(text))
	if !guarded {
		return text
	}
	digits := strings.ContainsFunc(bare, unicode.IsDigit) && strings.Trim(bare, "0123456789 +-.,/") == ""
	if digits && (len(bare) > len("900") || bare[0] == '0') {
		return bare
	}
	return text
}
