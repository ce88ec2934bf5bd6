package database

import (
	"context"
	"database/sql"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// class says how a column's values are read and sent, where the driver's Go type does not.
// Saved cursors store these numbers, so they must never change.
type class string

const (
	plain       class = ""
	padded      class = "padded"  // CHAR(n)
	untyped     class = "untyped" // SQLite's column without a type
	number      class = "number"
	single      class = "single" // a 32-bit float
	money       class = "money"  // an amount with the server's symbol and separators
	bits        class = "bits"   // a whole number as bytes
	boolean     class = "boolean"
	binary      class = "binary" // a short code, shown in hexadecimal
	guid        class = "guid"   // SQL Server's, with its own order of bytes
	day         class = "day"
	clock       class = "clock"
	wall        class = "wall"
	instant     class = "instant"
	sessionTime class = "session-time" // MySQL's TIMESTAMP: an instant, shown on the session's clock
	timeText    class = "time-text"    // SQLite's time, stored as whoever wrote it spelt it
)

func (c class) isTime() bool { return c == day || c == wall || c == instant || c == sessionTime }

func (c class) isNumber() bool { return c == number || c == single || c == money || c == bits }

type column struct {
	name, typeName string
	class          class
	// notNull is false where the driver cannot tell.
	notNull bool
	// exactAt is the place of a column that was added to bring this one whole, or zero.
	exactAt int
}

func columnsOf(rows *sql.Rows, d *dialect) ([]column, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	columns := make([]column, len(types))
	for i, t := range types {
		nullable, known := t.Nullable()
		typeName := strings.ToUpper(t.DatabaseTypeName())
		columns[i] = column{name: t.Name(), typeName: typeName, class: d.classOf(typeName), notNull: known && !nullable}
	}
	return columns, nil
}

// describeTable gives the columns of a table that is to be written.
func describeTable(ctx context.Context, tx *sql.Tx, table string, d *dialect) ([]column, error) {
	columns, err := describe(ctx, tx, "SELECT * FROM "+d.quoteTable(table)+" WHERE 1 = 0", d)
	if err != nil || d.notNull == nil {
		return columns, err
	}
	query, argument := d.notNull(d, table)
	rows, err := tx.QueryContext(ctx, query, argument)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		for i := range columns {
			columns[i].notNull = columns[i].notNull || columns[i].name == name
		}
	}
	return columns, rows.Err()
}

func namesOf(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

// placesOf lists the columns that go by a name.
func placesOf(name string, columns []column) []int {
	var places []int
	for i, c := range columns {
		if source.SameColumn(c.name, name) {
			places = append(places, i)
		}
	}
	return places
}

// locate finds each name once among a SELECT's columns.
func locate(names []string, columns []column) ([]int, error) {
	found := make([]int, len(names))
	for i, name := range names {
		places := placesOf(name, columns)
		switch len(places) {
		case 0:
			return nil, source.Fault{Message: report.Say("database.column_missing").
				With("column", name).With("columns", strings.Join(namesOf(columns), ", "))}
		case 1:
			found[i] = places[0]
		default:
			return nil, source.Fault{Message: report.Say("database.column_doubled").With("column", name)}
		}
	}
	return found, nil
}
