package database

import (
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	goora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/network"
)

var oracleDialect = &dialect{
	open: openOracle,
	// The driver names types as the wire does: its NCHAR is VARCHAR2.
	classOf: classesByName(map[class]string{
		padded:  "CHAR",
		number:  "NUMBER,FLOAT,BDOUBLE,IBDOUBLE",
		single:  "BFLOAT,IBFLOAT",
		binary:  "RAW",
		wall:    "DATE,TIMESTAMP,TIMESTAMPDTY",
		instant: "TIMESTAMPTZ,TIMESTAMPTZ_DTY,TIMESTAMPELTZ,TIMESTAMPLTZ_DTY",
	}),
	causeOf:  blameOracle,
	tokens:   tokenPattern(`[qQ]'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|!.*?!)'`),
	quotes:   `""`,
	fold:     strings.ToUpper,
	numbered: ":",
	// Padding is ignored only when both sides are CHAR.
	compared:   map[class]string{padded: "CAST(%s AS CHAR(2000))"},
	wallTime:   func(t time.Time) any { return goora.TimeStamp(t) },
	beforeRead: "SET TRANSACTION READ ONLY",
	exact:      exactInOracle,
}

// exactInOracle names a format wherever the session's own would drop the time or its fractions.
func exactInOracle(name string, c class) string {
	switch c {
	case wall, instant:
		return "TO_CHAR(CAST(" + name + " AS TIMESTAMP(9)), 'YYYYMMDDHH24MISSFF9')"
	case plain:
		// A CLOB cannot be compared, and a string holds 2,000 characters: a longer text goes by its length and its two ends.
		return fmt.Sprintf("LENGTH(%[1]s) || ':' || TO_NCHAR(SUBSTR(%[1]s, 1, 990)) || TO_NCHAR(SUBSTR(%[1]s, GREATEST(LENGTH(%[1]s) - 989, 991)))", name)
	case binary:
		return "RAWTOHEX(" + name + ")"
	}
	return "TO_NCHAR(" + name + ")"
}

func openOracle(as login) (*sql.DB, error) {
	at, err := parseAddress(as.address)
	if err != nil {
		return nil, err
	}
	if _, _, err := net.SplitHostPort(at.host); err != nil {
		at.host += ":1521"
	}
	// The driver builds times without a zone in this one, and never tells the server. UTC skips no hour in spring.
	at.prefer("SERVER LOCATION", "UTC")
	return sql.OpenDB(goora.NewConnector(at.url("oracle", as).String())), nil
}

func blameOracle(err error) errorCause {
	answer, ok := errors.AsType[*network.OracleError](err)
	if !ok {
		return noAnswer
	}
	switch answer.ErrCode {
	case 1005, 1017: // no password, invalid credentials
		return wrongLogin
	case 28, 3113, 3114, 3135: // session killed, connection lost
		return noAnswer
	case 8177: // cannot serialize access
		return collision
	}
	return refusal
}
