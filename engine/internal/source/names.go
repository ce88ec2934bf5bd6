package source

import (
	"strings"

	"nesso/engine/report"
)

// A message lists at most this many names, each cut to this many characters.
const (
	listedNames  = 60
	listedLength = 60
)

// MissingColumns says which columns an input lacks, and which it has.
func MissingColumns(missing, found []string) report.Message {
	return report.MissingColumn.Count(len(missing)).With("column", List(missing)).With("found", List(found))
}

// List spells the names of columns or sheets for a message.
func List(names []string) string {
	var shown []string
	for _, name := range names {
		if len(shown) == listedNames {
			shown = append(shown, "…")
			break
		}
		if name != "" {
			shown = append(shown, `"`+Shortened(name, listedLength)+`"`)
		}
	}
	return strings.Join(shown, ", ")
}

// Shortened cuts a text to so many characters.
func Shortened(text string, length int) string {
	if len(text) > length {
		if letters := []rune(text); len(letters) > length {
			return string(letters[:length]) + "…"
		}
	}
	return text
}
