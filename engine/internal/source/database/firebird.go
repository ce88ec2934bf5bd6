package database

import (
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/nakagami/firebirdsql"
)

var firebirdDialect = &dialect{
	open: openFirebird,
	// The driver names types as the wire does: its TEXT is CHAR.
	classOf: classesByName(map[class]string{
		padded:  "TEXT",
		number:  "SHORT,LONG,INT64,INT128,DOUBLE,DECFLOAT(16),DECFLOAT(34),DECFIXED",
		single:  "FLOAT",
		boolean: "BOOLEAN",
		day:     "DATE",
		clock:   "TIME,TIME WITH TIMEZONE",
		wall:    "TIMESTAMP",
		instant: "TIMESTAMP WITH TIMEZONE",
	}),
	causeOf:  blameFirebird,
	tokens:   tokenPattern(),
	quotes:   `""`,
	fold:     strings.ToUpper,
	readOnly: true,
	wasLocal: true,
	// The full stop keeps spaces at the end from being ignored.
	exact: func(name string, _ class) string {
		return "CAST(" + name + " || '.' AS BLOB SUB_TYPE BINARY)"
	},
}

// noZone has the driver build times in UTC, where no hour is skipped in spring. The server reads it as an empty
// name and keeps its own zone, whereas "UTC" would move the CURRENT_DATE of the user's query and triggers.
const noZone = "\x00"

func openFirebird(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	// Otherwise a server that has stopped answering outlasts the time-out.
	at.prefer("cancel_hard_drop", "true")
	at.prefer("timezone", noZone)
	return sql.Open("firebirdsql", at.url("firebird", as).String())
}

func blameFirebird(err error) errorCause {
	const loginRefused, shutDown, updateConflict = 335544472, 335544856, 335544451
	answer, ok := errors.AsType[*firebirdsql.FbError](err)
	switch {
	case !ok || slices.Contains(answer.GDSCodes, shutDown):
		return noAnswer
	case slices.Contains(answer.GDSCodes, loginRefused):
		return wrongLogin
	case slices.Contains(answer.GDSCodes, updateConflict):
		return collision
	}
	return refusal
}
