package database

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"nesso/engine/report"
)

var sqliteDialect = &dialect{
	open:          openSQLite,
	classOf:       classOfSQLite,
	causeOf:       func(error) errorCause { return refusal },
	tokens:        tokenPattern(bracketed, backQuoted),
	quotes:        `""`,
	noCursorValue: map[class]string{plain: "%s = ''", untyped: "%s = ''", number: "%s = ''", timeText: "%s = ''"},
	reread:        keepTimesAsText,
	readOnly:      true,
	exact:         func(name string, _ class) string { return "quote(" + name + ")" },
	notNull: func(d *dialect, table string) (string, string) {
		parts := d.nameParts(table)
		return `SELECT name FROM pragma_table_info(?) WHERE "notnull"`, parts[len(parts)-1]
	},
}

func openSQLite(as login) (*sql.DB, error) {
	path, err := filepath.Abs(as.address)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return nil, report.Say("database.no_file").With("file", as.address)
	}
	// Neither mode creates the file.
	options := "mode=ro&_pragma=query_only(1)"
	if as.purpose == forWriting {
		options = "mode=rw&_txlock=immediate"
	}
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // before a drive letter
	}
	file := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_pragma=busy_timeout(10000)"}
	return sql.Open("sqlite", file.String())
}

// classOfSQLite goes by parts of the name, as SQLite does: a column's type is free text.
func classOfSQLite(typeName string) class {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(typeName, part) })
	}
	switch {
	case typeName == "":
		return untyped
	case has("DATE", "TIME"):
		return timeText
	case has("BOOL"):
		return boolean
	case has("INT", "REAL", "FLOA", "DOUB", "NUM", "DEC", "MONEY"):
		return number
	}
	return plain
}

// keepTimesAsText turns the columns into expressions, which the driver leaves alone. It would parse a column
// declared as a time, losing whether it had a zone and the spelling that a cursor or an identity must match.
func keepTimesAsText(query string, columns []column) string {
	if !slices.ContainsFunc(columns, func(c column) bool { return c.class == timeText }) {
		return ""
	}
	names := make([]string, len(columns))
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	return fmt.Sprintf("WITH nesso_stored(%s) AS (%s) SELECT +%s FROM nesso_stored",
		strings.Join(names, ", "), query, strings.Join(names, ", +"))
}
