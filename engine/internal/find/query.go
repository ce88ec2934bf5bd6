// Package find looks for a customer, and tells what each of its fields holds and why. It only reads.
package find

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nesso/engine/internal/likeness"
)

const (
	// A word of up to shortWord letters may be a legal form, which is spelt with or without its dots.
	shortWord = 3
	// leastOfVAT is how much of a VAT number must be typed, since a few digits are in very many.
	leastOfVAT = 5
)

// query is what a person typed.
type query struct {
	// typed are its words as they are spelt, and words the same without case or accents.
	typed, words []string
	// whole is all its letters and digits, and vat the same without a country's prefix, or empty if it is no VAT number.
	whole, vat string
}

func parse(text string) query {
	q := query{whole: likeness.Letters(text)}
	q.typed = strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	for _, word := range q.typed {
		q.words = append(q.words, likeness.Letters(word))
	}
	if vat := bareVAT(q.whole); len(vat) >= leastOfVAT && strings.ContainsFunc(vat, unicode.IsDigit) {
		q.vat = vat
	}
	return q
}

func bareVAT(letters string) string {
	if len(letters) > 2 && !strings.ContainsFunc(letters[:2], unicode.IsDigit) && unicode.IsDigit(rune(letters[2])) {
		return letters[2:]
	}
	return letters
}

// telling gives the words that any spelling of the name must have, as they are typed.
func (q query) telling() []string {
	long := slices.DeleteFunc(slices.Clone(q.typed), func(word string) bool { return utf8.RuneCountInString(word) <= shortWord })
	if len(long) == 0 {
		return q.typed[:1]
	}
	return long
}

// sieve is the one word by which SQLite narrows a search of names and codes.
func (q query) sieve() string {
	return slices.MaxFunc(q.telling(), func(a, b string) int { return len(a) - len(b) })
}

// fits says whether a name or a code has every word, in any order.
func (q query) fits(text string) bool {
	letters := likeness.Letters(text)
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(letters, word) })
}

func (q query) fitsVAT(text string) bool {
	return q.vat != "" && strings.Contains(likeness.Letters(text), q.vat)
}

func (q query) is(text string) bool { return likeness.Letters(text) == q.whole }

func (q query) isVAT(text string) bool {
	return q.vat != "" && bareVAT(likeness.Letters(text)) == q.vat
}
