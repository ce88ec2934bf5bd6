package database

import (
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"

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
	stored:    map[class]string{money: "CAST(CAST(%s AS numeric) AS money)"},
	clearText: "sslmode=disable",
	readOnly:  true,
	exact:     func(name string, _ class) string { return "CAST(" + name + ` AS text) COLLATE "C"` },
	notNull: func(d *dialect, table string) (string, string) {
		return `SELECT attname FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid
			WHERE attrelid = to_regclass($1) AND (attnotnull OR typnotnull)`, d.quoteTable(table)
	},
}

func openPostgres(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	oldest, err := at.takeOldestTLS()
	if err != nil {
		return nil, err
	}
	at.prefer("application_name", "Nesso")
	at.prefer("client_encoding", "UTF8")
	config, err := pgx.ParseConfig(at.url("postgres", as).String())
	if err != nil {
		return nil, err
	}
	as.encryption.adjust(config.TLSConfig, oldest)
	for _, other := range config.Fallbacks {
		as.encryption.adjust(other.TLSConfig, oldest)
	}
	config.AfterNetConnect = noClearTextAfterTLS()
	return stdlib.OpenDB(*config), nil
}

// noClearTextAfterTLS keeps the driver from trying clear text once a server has offered TLS and the handshake has failed.
func noClearTextAfterTLS() func(context.Context, *pgconn.Config, net.Conn) (net.Conn, error) {
	var failed atomic.Pointer[error]
	return func(ctx context.Context, _ *pgconn.Config, conn net.Conn) (net.Conn, error) {
		if secure, ok := conn.(*tls.Conn); ok {
			err := secure.HandshakeContext(ctx)
			failed.Store(&err)
		}
		if err := failed.Load(); err != nil && *err != nil {
			return conn, fmt.Errorf("TLS Handshake failed: %w", *err)
		}
		return conn, nil
	}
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
