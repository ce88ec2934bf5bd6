package suggest

import (
	"sync"

	"nesso/engine/rule"
)

var (
	italianOnly = sync.OnceValue(func() lexicon { return newLexicon(italian()) })
	englishOnly = sync.OnceValue(func() lexicon { return newLexicon(english()) })
)

// Locale gives Italy's for headers that are mostly Italian, and otherwise "": English ones name no country.
func Locale(columns []string) string {
	lead := 0
	for _, column := range columns {
		if italianOnly().read(column).meaning != "" {
			lead++
		}
		if englishOnly().read(column).meaning != "" {
			lead--
		}
	}
	if lead > 0 {
		return rule.DefaultLocale
	}
	return ""
}
