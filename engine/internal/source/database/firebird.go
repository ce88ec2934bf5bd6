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
	// The full stop keeps spaces at the end from being ignored.
	exact: func(name string, _ class) string {
		return "CAST(" + name + " || '.' AS BLOB SUB_TYPE BINARY)"
	},
}

func openFirebird(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	// Otherwise a server that has stopped answering outlasts the time-out.
	at.prefer("cancel_hard_drop", "true")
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
