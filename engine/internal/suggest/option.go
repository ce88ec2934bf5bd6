package suggest

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"nesso/engine/report"
)

const (
	// shortestAbbreviation keeps "P" from being taken for Partner when it means Privato.
	shortestAbbreviation = 3
	// Among more than fewOptions, so short a beginning fits one of them by chance.
	fewOptions = 12
)

// Options proposes one of a field's options for a value.
type Options struct {
	// byName has the options under the letters of their values and labels.
	byName   map[string][]string
	shortest int
}

// OptionsOf takes one field as it is labelled in each language.
func OptionsOf(labelled ...report.Field) Options {
	o := Options{byName: map[string][]string{}, shortest: shortestAbbreviation}
	for _, field := range labelled {
		if len(field.Options) > fewOptions {
			o.shortest = shortestAbbreviation + 2
		}
		for _, option := range field.Options {
			for _, name := range []string{letters(option), letters(field.OptionLabel(option))} {
				o.byName[name] = append(o.byName[name], option)
			}
		}
	}
	return o
}

// For gives the only option that a value spells otherwise, is the plural of, or abbreviates. A doubt gives none.
func (o Options) For(value string) string {
	word := letters(value)
	long := len(word) >= o.shortest && !strings.ContainsFunc(word, unicode.IsDigit)
	for _, fits := range []func(name string) bool{
		func(name string) bool { return word != "" && name == word },
		func(name string) bool { return long && stem(name) == stem(word) },
		func(name string) bool { return long && strings.HasPrefix(name, word) },
	} {
		var found []string
		for name, options := range o.byName {
			if fits(name) {
				found = append(found, options...)
			}
		}
		if len(found) > 0 {
			if len(slices.Compact(found)) > 1 {
				return ""
			}
			return found[0]
		}
	}
	return ""
}

// letters leaves out letter case, accents, spaces and what only separates words. "A+" stays apart from "A".
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || unicode.IsSpace(r) || strings.ContainsRune(`.,_'’"()/`, r) && !strings.ContainsFunc(text, unicode.IsDigit) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// stem drops the last letter where it may be that of a plural, in either language.
func stem(word string) string {
	if last := len(word) - 1; last >= shortestAbbreviation && strings.ContainsRune("aeios", rune(word[last])) {
		return word[:last]
	}
	return word
}
