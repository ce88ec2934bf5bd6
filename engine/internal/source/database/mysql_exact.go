package database

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
)

// mostRows is how MySQL spells "no limit".
const mostRows = "18446744073709551615"

// exactInMySQL gives the expression that brings a value whole, where the column itself would not: the driver drops
// the zeros of ZEROFILL, which is always unsigned; the server rounds a FLOAT to six digits, and gives a TIMESTAMP
// with no zone. Setting the session's zone instead would also move the NOW() and CURDATE() of the user's query.
func exactInMySQL(c column) string {
	switch {
	case strings.HasPrefix(c.typeName, "UNSIGNED"):
		return "CONCAT(%s)"
	case c.class == single:
		return "%s + 0e0"
	case c.class == sessionTime:
		return "UNIX_TIMESTAMP(%s)"
	}
	return ""
}

// widenMySQL adds a column to a query for each wanted one that exactInMySQL has to bring.
func widenMySQL(ctx context.Context, tx *sql.Tx, d *dialect, query statement, args []any, wanted func(column) bool) (string, []column, error) {
	if _, err := tx.ExecContext(ctx, "SET SESSION sql_select_limit = 0"); err != nil {
		return "", nil, err
	}
	columns, err := describe(ctx, tx, query.text, d, args...)
	if err != nil {
		return "", nil, err
	}
	if _, err := tx.ExecContext(ctx, "SET SESSION sql_select_limit = "+mostRows); err != nil {
		return "", nil, err
	}
	names, from := nameColumns(query, columns, d)
	var added []string
	for i, c := range columns {
		if exact := exactInMySQL(c); exact != "" && wanted(c) {
			columns[i].exactAt = len(columns) + len(added)
			added = append(added, fmt.Sprintf(exact, "nesso_exact."+names[i]))
		}
	}
	if len(added) == 0 {
		return query.text, columns, nil
	}
	return from("SELECT nesso_exact.*, " + strings.Join(added, ", ")), columns, nil
}

// nameColumns gives the names by which an outer SELECT can tell a query's columns, and the way to complete it.
func nameColumns(query statement, columns []column, d *dialect) (names []string, complete func(selected string) string) {
	_, inside := nestMySQL(query, d)
	has := func(word string) bool { _, found := query.outer[word]; return found }
	if has("ORDER") && !slices.ContainsFunc([]string{"LIMIT", "OFFSET", "FETCH", "LOCK"}, has) {
		inside += " LIMIT " + mostRows // or MariaDB drops the order
	}
	// Only WITH can rename columns, and MySQL 5.7 lacks it, so it is kept for names that a subquery may not have.
	const longestName = 64
	unusable := slices.ContainsFunc(columns, func(c column) bool { return len(placesOf(c.name, columns)) > 1 || len(c.name) > longestName })
	for i, c := range columns {
		if unusable {
			c.name = fmt.Sprint("c", i)
		}
		names = append(names, d.quote(c.name))
	}
	return names, func(selected string) string {
		if unusable {
			return "WITH nesso_exact(" + strings.Join(names, ", ") + ") AS (" + inside + ") " + selected + " FROM nesso_exact"
		}
		return selected + " FROM (" + inside + ") nesso_exact"
	}
}

// exactCell completes a cell with the value of the column that was added for it.
func exactCell(cell source.Cell, value any, c class) source.Cell {
	if cell.Kind == source.Text {
		return cell // NULL, or a zero date
	}
	if c == sessionTime {
		seconds, _ := cellOf(value, number)
		whole, _ := decimal.NewFromString(seconds.Exact) // the server's own number
		exact := time.Unix(whole.IntPart(), 0).UTC().Format(time.RFC3339)
		return source.Cell{Text: cell.Text, Exact: exact, Kind: source.Instant, Earlier: cell.Text}
	}
	exact, _ := cellOf(value, c)
	if exact.Text != cell.Text {
		exact.Earlier = cell.Text
	}
	return exact
}
