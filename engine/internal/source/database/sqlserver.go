package database

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"
)

var sqlServerDialect = &dialect{
	open: openSQLServer,
	classOf: classesByName(map[class]string{
		padded:  "CHAR,NCHAR",
		number:  "TINYINT,SMALLINT,INT,BIGINT,DECIMAL,MONEY,SMALLMONEY,FLOAT",
		single:  "REAL",
		boolean: "BIT",
		binary:  "BINARY", // rowversion too
		guid:    "UNIQUEIDENTIFIER",
		day:     "DATE",
		clock:   "TIME",
		wall:    "DATETIME,DATETIME2,SMALLDATETIME",
		instant: "DATETIMEOFFSET",
	}),
	causeOf:   blameSQLServer,
	clearText: "encrypt=disable",
	tokens:    tokenPattern(bracketed),
	// SQL Server starts a second statement without a semicolon. These words are reserved, so no column is named so.
	forbidden: strings.Fields(`ALTER BACKUP BEGIN CHECKPOINT COMMIT CREATE DBCC DECLARE DELETE DENY DROP EXEC EXECUTE
		GRANT INSERT KILL RECONFIGURE RESTORE REVOKE ROLLBACK SET SHUTDOWN TRUNCATE UPDATE UPDATETEXT WRITETEXT`),
	quotes:   "[]",
	numbered: "@p",
	// The server reads a date sent as text by the login's language.
	wallTime:     func(t time.Time) any { return t },
	nest:         nestSQLServer,
	exact:        exactInSQLServer,
	countChanged: countInSQLServer,
}

// exactInSQLServer goes through NVARCHAR for text, since TEXT and NTEXT cannot be turned into bytes directly.
func exactInSQLServer(name string, c class) string {
	if c == plain || c == padded {
		name = "CAST(" + name + " AS NVARCHAR(MAX)) + N'.'"
	}
	return "CAST(" + name + " AS VARBINARY(MAX))"
}

// countInSQLServer asks the server: in the driver's count triggers add their own rows, and NOCOUNT reports none.
func countInSQLServer(ctx context.Context, tx *sql.Tx, update string, args []any) (changed int64, err error) {
	_, err = tx.ExecContext(ctx, update+"; SET @changed = @@ROWCOUNT", append(args, sql.Named("changed", sql.Out{Dest: &changed}))...)
	return changed, err
}

func openSQLServer(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	oldest, err := at.takeOldestTLS()
	if err != nil {
		return nil, err
	}
	// Left to itself, the driver encrypts the login and sends the rows in clear text.
	if !at.has("encrypt") {
		at.prefer("TrustServerCertificate", "true")
		at.prefer("encrypt", "true")
	}
	at.options.Set("database", at.database)
	at.prefer("app name", "Nesso")
	// The driver wants the named instance where the others have the database.
	at.host, at.database, _ = strings.Cut(at.host, `\`)
	config, err := msdsn.Parse(strings.Replace(at.url("sqlserver", as).String(), "/?", "?", 1))
	if err != nil {
		return nil, err
	}
	as.encryption.adjust(config.TLSConfig, oldest)
	return sql.OpenDB(mssql.NewConnectorConfig(config)), nil
}

// nestSQLServer works around a subquery that may hold neither WITH nor a bare ORDER BY.
func nestSQLServer(query statement, _ *dialect) (before, inside string) {
	inside = query.text
	if _, ok := query.outer["WITH"]; ok {
		start := query.outer["SELECT"]
		before, inside = inside[:start], inside[start:]
	}
	_, ordered := query.outer["ORDER"]
	_, top := query.outer["TOP"]
	_, offset := query.outer["OFFSET"]
	if ordered && !top && !offset {
		inside += " OFFSET 0 ROWS"
	}
	return before, inside
}

func blameSQLServer(err error) errorCause {
	answer, ok := errors.AsType[mssql.Error](err)
	switch {
	case !ok:
		return noAnswer
	case answer.Number == 18456: // login failed
		return wrongLogin
	case answer.Number == 3960: // update conflict under snapshot isolation
		return collision
	}
	return refusal
}
