package database

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine/internal/source"
)

type storedValue struct {
	sqlType, literal string
	want             source.Cell
}

var valuesEverywhere = []storedValue{
	{"VARCHAR(30)", "NULL", source.Cell{}},
	{"INTEGER", "NULL", source.Cell{}},
	{"DATE", "NULL", source.Cell{}},
	{"VARCHAR(30)", "' Città d''Italia € 😀 '", text(" Città d'Italia € 😀 ")},
	{"VARCHAR(30)", "'00184'", text("00184")},
	{"CHAR(10)", "' C1'", text(" C1")},
	{"BIGINT", "9007199254740993", same(source.Number, "9007199254740993")},
	{"DOUBLE PRECISION", "1e21", same(source.Number, "1000000000000000000000")},
	{"FLOAT", "0.1", same(source.Number, "0.1")},
	{"DECIMAL(18,9)", "-0.000000001", same(source.Number, "-0.000000001")},
	{"DATE", "'1970-05-31'", same(source.Date, "1970-05-31")},
	{"TIME", "'08:30:15'", text("08:30:15")},
	{"$timestamp", "'2026-03-04 10:20:30'", typed(source.WallTime, "2026-03-04 10:20:30", "2026-03-04 10:20:30")},
}

var valuesByDriver = map[string][]storedValue{
	"sqlite": {
		{"BOOLEAN", "1", same(source.Bool, "true")},
		{"DATETIME", "'2026-03-04T10:20:30Z'", typed(source.Instant, "2026-03-04T10:20:30Z", "2026-03-04T10:20:30Z")},
		{"DATETIME", "'2026-03-04 10:20:30+01:00'", typed(source.Instant, "2026-03-04 10:20:30+01:00", "2026-03-04T09:20:30Z")},
		{"DATE", "'04/03/2026'", text("04/03/2026")},
		{"NUMERIC", "'1.234,50'", text("1.234,50")},
		{"BLOB", "CAST('perché' AS BLOB)", text("perché")},
	},
	"postgres": {
		{"NUMERIC(30,2)", "12345678901234567890.50", typed(source.Number, "12345678901234567890.50", "12345678901234567890.5")},
		{"NUMERIC", "'NaN'", text("NaN")},
		{"REAL", "0.1", same(source.Number, "0.1")},
		{"MONEY", "-1234.5", typed(source.Number, "-1234.50", "-1234.5")},
		{"BOOLEAN", "false", same(source.Bool, "false")},
		{"UUID", "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", text("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")},
		{"TIMESTAMP", "'2026-03-29 02:30:00.25'", typed(source.WallTime, "2026-03-29 02:30:00.25", "2026-03-29 02:30:00")},
		{"TIMESTAMPTZ", "'2026-03-04 10:20:30+01'", same(source.Instant, "2026-03-04T09:20:30Z")},
		{"DATE", "'infinity'", text("infinity")},
		{"JSONB", `'{"a": 1}'`, text(`{"a": 1}`)},
	},
	"mysql": {
		{"DECIMAL(30,2)", "12345678901234567890.50", typed(source.Number, "12345678901234567890.50", "12345678901234567890.5")},
		{"BIGINT UNSIGNED", "18446744073709551615", same(source.Number, "18446744073709551615")},
		{"INT(5) ZEROFILL", "184", source.Cell{Text: "00184", Exact: "184", Kind: source.Number, Earlier: "184"}},
		{"DECIMAL(5) ZEROFILL", "184", source.Cell{Text: "00184", Exact: "184", Kind: source.Number, Earlier: "184"}},
		{"INT(5) ZEROFILL", "NULL", source.Cell{}},
		{"INT UNSIGNED", "184", same(source.Number, "184")},
		{"TIMESTAMP NULL", "'0000-00-00 00:00:00'", source.Cell{}},
		{"BIT(1)", "1", same(source.Number, "1")},
		{"BINARY(3)", "x'00ff10'", text("00FF10")},
		{"DATE", "'0000-00-00'", source.Cell{}},
		{"DATETIME", "'0000-00-00 00:00:00'", source.Cell{}},
		{"VARCHAR(9) CHARACTER SET latin1", "'perché'", text("perché")},
	},
	"firebird": {
		{"NUMERIC(18,2)", "1234567890123456.50", typed(source.Number, "1234567890123456.50", "1234567890123456.5")},
		{"BOOLEAN", "true", same(source.Bool, "true")},
		{"BLOB SUB_TYPE TEXT", "'perché'", text("perché")},
		{"VARCHAR(9) CHARACTER SET WIN1252", "'perché'", text("perché")},
	},
}

func TestValuesArriveExact(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		values := slices.Concat(valuesByDriver[s.conn.Driver], valuesEverywhere)
		var names, columns, literals []string
		for i, v := range values {
			names = append(names, fmt.Sprint("c", i))
			columns = append(columns, names[i]+" "+strings.Replace(v.sqlType, "$timestamp", wholeSeconds(s), 1))
			literals = append(literals, v.literal)
		}
		s.table("id INTEGER, "+strings.Join(columns, ", "), "1, "+strings.Join(literals, ", "))
		// A cursor read has a parameter, and with one some drivers use another wire format.
		s.conn.Cursor = "id"
		first := s.read("", names...)
		for _, r := range []reading{first, s.read(first.part.Info().Cursor, names...)} {
			for i, v := range values {
				if got := r.rows[0][i]; got != v.want {
					s.Errorf("%s %s = %+v, want %+v", v.sqlType, v.literal, got, v.want)
				}
			}
		}
	})
}

func wholeSeconds(s *server) string { return strings.TrimSuffix(s.sql("$timestamp"), "(6)") }

func TestValuesAsOtherDriversAndLocalesGiveThem(t *testing.T) {
	rome := time.FixedZone("", 3600)
	for _, c := range []struct {
		driver, typeName string
		value            any
		want             source.Cell
	}{
		{"postgres", "790", "-€ 1.234,50", typed(source.Number, "-1234.50", "-1234.5")},
		{"postgres", "790", "($0.05)", same(source.Number, "-0.05")},
		{"postgres", "790", "￥1,234", text("￥1,234")},
		{"sqlserver", "MONEY", []byte("12.5000"), typed(source.Number, "12.5000", "12.5")},
		{"sqlserver", "NCHAR", "C1   ", text("C1")},
		{"sqlserver", "UNIQUEIDENTIFIER", []byte("\x67\x45\x23\x01\xab\x89\xef\xcd\x01\x23\x45\x67\x89\xab\xcd\xef"),
			text("01234567-89AB-CDEF-0123-456789ABCDEF")},
		{"oracle", "NUMBER", "-.5", same(source.Number, "-0.5")},
		{"oracle", "NCHAR", "C1 ", text("C1 ")},
		{"oracle", "DATE", time.Date(2026, 3, 4, 0, 30, 0, 0, rome), same(source.WallTime, "2026-03-04 00:30:00")},
	} {
		if got, ok := cellOf(c.value, dialects[c.driver].classOf(c.typeName)); got != c.want || !ok {
			t.Errorf("%s %s %q = %+v, want %+v", c.driver, c.typeName, c.value, got, c.want)
		}
	}
}

func TestBytesThatAreNotTextAreRefusedOnlyWhenMapped(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		if s.conn.Driver == "postgres" {
			s.table("codice VARCHAR(9), foto BYTEA", `'A', NULL`, `'B', '\x43697474e0'`)
		} else {
			s.table("codice VARCHAR(9), foto BLOB", "'A', NULL", "'B', x'43697474e0'")
		}
		s.wantRows(s.read("", "codice"), "A", "B")
		err := s.try("", "codice", "foto").err
		s.wantProblem(err, "database.not_text", "foto", " 2,")
		if !isFault(err) {
			s.Error("not a fault")
		}
	})
}

func TestFirebirdWithoutACharacterSetIsReadOnceTheAddressNamesOne(t *testing.T) {
	s := newServer(t, "firebird")
	s.table("citta VARCHAR(9) CHARACTER SET NONE", "x'466f726cec'")
	s.wantProblem(s.try("", "citta").err, "database.not_text", "charset=win1252")
	s.conn.Address += "?charset=WIN1252"
	s.wantRows(s.read("", "citta"), "Forlì")
}
