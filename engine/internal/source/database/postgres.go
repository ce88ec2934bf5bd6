package database

import (
	"database/sql"
	"errors"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

var postgresDialect = &dialect{
	open: openPostgres,
	classOf: classesByName(map[class]string{
		padded:  "BPCHAR",
		number:  "INT2,INT4,INT8,NUMERIC,FLOAT8,OID",
		single:  "FLOAT4",
		money:   "MONEY,790", // the driver gives the number of a type that it does not know
		boolean: "BOOL",
		day:     "DATE",
		wall:    "TIMESTAMP",
		instant: "TIMESTAMPTZ",
	}),
	causeOf:  blamePostgres,
	summary:  summaryOfPostgres,
	tokens:   tokenPattern(`[eE]'(?:[^'\\]|\\.|'')*'`, `\$(?:[A-Za-z_]\w*)?\$`),
	quotes:   `""`,
	fold:     strings.ToLower,
	numbered: "$",
	// As text, an amount would be read with the server's separators.
	stored:   map[class]string{money: "CAST(CAST(%s AS numeric) AS money)"},
	readOnly: true,
	exact:    func(name string, _ class) string { return "CAST(" + name + ` AS text) COLLATE "C"` },
}

func openPostgres(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	at.prefer("application_name", "Nesso")
	at.prefer("client_encoding", "UTF8")
	config, err := pgx.ParseConfig(at.url("postgres", as).String())
	if err != nil {
		return nil, err
	}
	return stdlib.OpenDB(*config), nil
}

// summaryOfPostgres drops the driver's account of each attempt, with and without TLS.
func summaryOfPostgres(err error) error {
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(answer.Message)
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network
	}
	return err
}

func blamePostgres(err error) errorCause {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return noAnswer
	case answer.Code == "28P01": // invalid_password
		return wrongLogin
	case strings.HasPrefix(answer.Code, "57P"): // the server is ending the session
		return noAnswer
	case answer.Code == "40001": // serialization_failure
		return collision
	}
	return refusal
}
