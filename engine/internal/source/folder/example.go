package folder

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"nesso/engine/rule"
)

var wildcard = regexp.MustCompile(`\*+|\?|\[[^\]]+\]`)

// Example gives a name that a connection takes: the first such among those seen, or else one made from its
// pattern and a day. It is empty when none can be made.
func Example(conn rule.Connection, seen []string, day time.Time) string {
	pattern, date := cmp.Or(conn.Pattern, conn.ID+"_*"), day.Format("20060102")
	digits := 0
	made := wildcard.ReplaceAllStringFunc(pattern, func(wild string) string {
		if wild[0] == '*' {
			rest := date[min(digits, len(date)):]
			digits = len(date)
			return rest
		}
		for _, letter := range date[digits%len(date):] + "0123456789abcdefghijklmnopqrstuvwxyz_-" {
			if fits, _ := path.Match(foldName(wild), string(letter)); fits {
				digits++
				return string(letter)
			}
		}
		return wild
	})
	if path.Ext(strings.TrimSuffix(pattern, ".*")) == "" && strings.HasSuffix(pattern, "*") {
		seen = append(slices.Clip(seen), strings.TrimSuffix(strings.TrimSuffix(made, "."+date), ".")+".csv")
	}
	for _, name := range append(slices.Clip(seen), made) {
		if Matches(conn, name) {
			return name
		}
	}
	return ""
}
