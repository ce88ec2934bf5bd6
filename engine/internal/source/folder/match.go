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
	temporaryExtensions = []string{".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".swp", ".lock", ".lnk", ".bak"}
	systemFiles         = []string{"thumbs.db", "desktop.ini"}
)

// Matches says whether a connection takes the file of that name. Lock files, hidden files and unfinished
// downloads never match, nor do the files that Nesso sends.
func Matches(conn rule.Connection, name string) bool {
	name = foldName(name)
	if isPassedOver(name) {
		return false
	}
	if conn.Pattern == "" {
		return slices.Contains(table.Extensions(), path.Ext(name))
	}
	matched, _ := path.Match(foldName(conn.Pattern), name)
	return matched || name == foldName(conn.Pattern)
}

// Pattern spells the names that a connection takes.
func Pattern(conn rule.Connection) string {
	if conn.Pattern != "" {
		return conn.Pattern
	}
	return "*" + strings.Join(table.Extensions(), ", *")
}

// foldName ignores letter case, and joins the accents that macOS stores apart from their letters.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func isPassedOver(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || strings.HasSuffix(name, "~") ||
		slices.Contains(temporaryExtensions, path.Ext(name)) || slices.Contains(systemFiles, name) || sentName.MatchString(name)
}
