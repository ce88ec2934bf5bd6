package database

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
	"time"
)

// dialect is what sets one kind of database apart. Each has a file of its own.
type dialect struct {
	// open contacts nothing.
	open func(login) (*sql.DB, error)
	// classOf takes a column's type as the driver names it, in capitals.
	classOf func(typeName string) class
	// causeOf says what a driver's error is about.
	causeOf func(error) errorCause
	// summary picks out of an error the part worth showing. Nil shows it all.
	summary func(error) error

	// clearText is the option that turns TLS off. It is empty where the driver uses none.
	clearText string

	// tokens splits a statement; see tokenPattern.
	tokens *regexp.Regexp
	// forbidden are the words, besides INTO, that a SELECT may not hold.
	forbidden []string
	// quotes are the two marks around a name.
	quotes string
	// fold spells a name that was typed without quotes as the server stores it. Nil keeps it.
	fold func(string) string
	// numbered, followed by its position, marks a parameter. Empty means a question mark.
	numbered string
	// stored and compared wrap the parameter that is stored in, or compared with, a column of some class.
	stored, compared map[class]string
	// noCursorValue is the test, besides NULL, for a cursor column that holds no value.
	noCursorValue map[class]string
	// wallTime makes the parameter for a time without a zone. Nil sends it as text.
	wallTime func(time.Time) any
	// nest splits a query into what must precede an outer SELECT and what can go inside it. Nil puts it all inside.
	nest func(statement, *dialect) (before, inside string)
	// reread gives the query to run instead, once the columns are known, or nothing.
	reread func(query string, columns []column) string
	// widen gives the query to run and its own columns, with more at its end for the wanted ones that lose something.
	widen func(ctx context.Context, tx *sql.Tx, d *dialect, query statement, args []any, wanted func(column) bool) (string, []column, error)

	// wasLocal says that the first release read a time without a zone in this computer's.
	wasLocal bool
	// readOnly says that the driver can begin a read-only transaction.
	readOnly bool
	// beforeRead and beforeWrite are the first statements of their transactions.
	beforeRead, beforeWrite string
	// exact makes the server spell a column's value so that two spellings are equal only if the values are,
	// whatever the type and the collation.
	exact func(name string, c class) string
	// cannotRollBack says whether a table, named by its parts, keeps the rows of a transaction that fails. Nil says no.
	cannotRollBack func(ctx context.Context, tx *sql.Tx, table []string) (bool, error)
	// notNull gives the query, and its argument, for the names of a table's columns that take no NULL. Nil trusts the driver.
	notNull func(d *dialect, table string) (query, argument string)
	// tableOptions end a CREATE TABLE.
	tableOptions string
	// countChanged runs an UPDATE and counts its rows. Nil trusts the driver's count.
	countChanged func(ctx context.Context, tx *sql.Tx, update string, args []any) (int64, error)
}

var dialects = map[string]*dialect{
	"postgres":  postgresDialect,
	"mysql":     mysqlDialect,
	"sqlserver": sqlServerDialect,
	"oracle":    oracleDialect,
	"firebird":  firebirdDialect,
	"sqlite":    sqliteDialect,
}

// classesByName makes a classOf from lists of type names, separated by commas. Any other type is plain.
func classesByName(lists map[class]string) func(string) class {
	classes := map[string]class{}
	for c, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			classes[name] = c
		}
	}
	return func(name string) class { return classes[name] }
}

func (d *dialect) quote(name string) string {
	opening, closing := d.quotes[:1], d.quotes[1:]
	return opening + strings.ReplaceAll(name, closing, closing+closing) + closing
}

var (
	namePart  = regexp.MustCompile(`"(?:[^"]|"")+"|\[(?:[^\]]|\]\])+\]|` + "`(?:[^`]|``)+`" + `|[^.]+`)
	plainName = regexp.MustCompile(`^[\w$#]+$`)
)

// quoteTable takes a table as one would type it in a SELECT, with or without schema and quotes.
func (d *dialect) quoteTable(typed string) string {
	parts := d.nameParts(typed)
	for i, name := range parts {
		parts[i] = d.quote(name)
	}
	return strings.Join(parts, ".")
}

// nameParts gives a table's schema, if it was typed, and its name, as the server stores them.
func (d *dialect) nameParts(typed string) []string {
	parts := namePart.FindAllString(strings.TrimSpace(typed), -1)
	for i, name := range parts {
		last := len(name) - 1
		switch marks := name[:1] + name[last:]; {
		case last > 1 && (marks == `""` || marks == "[]" || marks == "``"):
			name = strings.ReplaceAll(name[1:last], marks[1:]+marks[1:], marks[1:])
		case d.fold != nil && plainName.MatchString(name):
			name = d.fold(name)
		}
		parts[i] = name
	}
	return parts
}

// count runs an UPDATE and counts its rows.
func (d *dialect) count(ctx context.Context, tx *sql.Tx, update string, args []any) (int64, error) {
	if d.countChanged != nil {
		return d.countChanged(ctx, tx, update, args)
	}
	return driversCount(ctx, tx, update, args)
}
