package database

import (
	"context"
	"database/sql"
	"errors"
	"regexp"

	"github.com/go-sql-driver/mysql"
)

var mysqlDialect = &dialect{
	open: openMySQL,
	classOf: classesByName(map[class]string{
		padded: "CHAR",
		number: "TINYINT,SMALLINT,MEDIUMINT,INT,BIGINT,DECIMAL,DOUBLE,YEAR," +
			"UNSIGNED TINYINT,UNSIGNED SMALLINT,UNSIGNED MEDIUMINT,UNSIGNED INT,UNSIGNED BIGINT",
		single:      "FLOAT",
		bits:        "BIT",
		binary:      "BINARY",
		day:         "DATE",
		wall:        "DATETIME",
		sessionTime: "TIMESTAMP",
	}),
	causeOf:       blameMySQL,
	tokens:        tokenPattern(`#[^\n]*`, `'(?:[^'\\]|\\.)*'`, `"(?:[^"\\]|\\.)*"`, backQuoted),
	quotes:        "``",
	noCursorValue: map[class]string{day: "%s < '1000-01-01'", wall: "%s < '1000-01-01'", sessionTime: "%s < '1000-01-01'"},
	nest:          nestMySQL,
	widen:         widenMySQL,
	clearText:     "tls=false",
	readOnly:      true,
	exact:         func(name string, _ class) string { return "SHA2(CAST(" + name + " AS BINARY), 256)" },
	// A server that is not strict would cut a long value short without a word.
	beforeWrite:    "SET SESSION sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES')",
	cannotRollBack: lacksTransactions,
	tableOptions:   " ENGINE=InnoDB",
}

// lacksTransactions is true for a table of an engine such as MyISAM.
func lacksTransactions(ctx context.Context, tx *sql.Tx, table []string) (lacks bool, err error) {
	var schema any
	if len(table) > 1 {
		schema = table[0]
	}
	err = tx.QueryRowContext(ctx, `SELECT COUNT(*) > 0 FROM information_schema.TABLES t JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE
		WHERE t.TABLE_SCHEMA = COALESCE(?, DATABASE()) AND t.TABLE_NAME = ? AND e.TRANSACTIONS != 'YES'`, schema, table[len(table)-1]).Scan(&lacks)
	return lacks, err
}

// outermostOnly matches the hints that a subquery may not have. None of them changes the rows.
var outermostOnly = regexp.MustCompile(`(?i)^(/\*!\d*\s*)?(SQL_NO_CACHE|SQL_CACHE|SQL_BUFFER_RESULT|SQL_CALC_FOUND_ROWS|HIGH_PRIORITY)(\s*\*/)?$`)

// nestMySQL leaves those hints out, also where one stands in a comment that the server runs.
func nestMySQL(query statement, d *dialect) (before, inside string) {
	return "", d.tokens.ReplaceAllStringFunc(query.text, func(token string) string {
		if outermostOnly.MatchString(token) {
			return " "
		}
		return token
	})
}

func openMySQL(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	oldest, err := at.takeOldestTLS()
	if err != nil {
		return nil, err
	}
	at.prefer("tls", "preferred") // this goes without TLS only where the server offers none
	config, err := mysql.ParseDSN("/?" + at.options.Encode())
	if err != nil {
		return nil, err
	}
	config.Addr, config.DBName, config.User, config.Passwd = at.host, at.database, as.user, as.password
	if config.TLS != nil {
		config.TLS.ServerName = "" // the driver fills it in again, from the address that it has now
	}
	as.encryption.adjust(config.TLS, oldest)
	config.MultiStatements, config.AllowAllFiles = false, false
	config.ParseTime = false      // parsed, a zero date would be a day of the year 1
	config.ClientFoundRows = true // count a row that already holds the value
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

func blameMySQL(err error) errorCause {
	answer, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return noAnswer
	}
	switch answer.Number {
	case 1045, 1698: // access denied
		return wrongLogin
	case 1053, 1927: // shutting down, connection killed
		return noAnswer
	case 1020: // record has changed since last read
		return collision
	}
	return refusal
}
