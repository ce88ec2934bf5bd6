package folder

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/source/table"
	"nesso/engine/rule"
)

var (
	litterExtensions = []string{".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".swp", ".lock", ".lnk", ".bak"}
	litterNames      = []string{"thumbs.db", "desktop.ini"}
)

// Matches says whether a connection takes the file of that name. Lock files, hidden files and unfinished
// downloads never match.
func Matches(conn rule.Connection, name string) bool {
	name = plain(name)
	if isLitter(name) {
		return false
	}
	if conn.Pattern == "" {
		return slices.Contains(table.Extensions(), path.Ext(name))
	}
	matched, _ := path.Match(plain(conn.Pattern), name)
	return matched || name == plain(conn.Pattern)
}

// plain also composes accents, which macOS keeps apart from their letters.
func plain(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || strings.HasSuffix(name, "~") ||
		slices.Contains(litterExtensions, path.Ext(name)) || slices.Contains(litterNames, name)
}
