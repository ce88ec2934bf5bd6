package database

import (
	"fmt"
	"testing"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

func TestCursorReadsWhatChangedAndLosesNoTie(t *testing.T) {
	for name, c := range map[string]struct{ sqlType, old, tie, later string }{
		"number":    {"BIGINT", "9", "10", "11"},
		"decimal":   {"DECIMAL(9,2)", "9.5", "10.25", "10.26"},
		"float":     {"FLOAT", "9.7", "10.7", "11.7"},
		"date":      {"DATE", "'2026-01-31'", "'2026-02-01'", "'2026-02-02'"},
		"timestamp": {"$timestamp", "'2026-02-01 09:00:00'", "'2026-02-01 10:00:00.1234'", "'2026-02-01 10:00:01'"},
		"text":      {"VARCHAR(30)", "'2026-02-01T09:00:00'", "'2026-02-01T10:00:00'", "'2026-02-01T10:00:01'"},
		"digits":    {"CHAR(10)", "'20260131'", "'20260201'", "'20260202'"},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryDatabase(t, func(s *server) {
				s.table("codice VARCHAR(9), cambiato "+c.sqlType, "'B', "+c.tie, "'A', "+c.old)
				s.selects("WITH tutti AS (SELECT * FROM $t) SELECT * FROM tutti ORDER BY codice DESC; -- tutti")
				s.conn.Cursor = "Cambiato"
				first := s.read("", "codice")
				s.wantRows(first, "A", "B")

				s.waited += minimumAge
				first = s.read(first.part.Info().Cursor, "codice")
				s.insert("'C', "+c.tie, "'D', "+c.later, "'N', NULL")
				second := s.read(first.part.Info().Cursor, "codice")
				s.wantRows(second, "B", "C", "D", "N")
				if !first.part.Info().Partial || !second.part.Info().Partial {
					s.Error("a cursor read passes for the whole list")
				}

				s.exec("DELETE FROM $t WHERE codice <> 'A'")
				third := s.read(second.part.Info().Cursor, "codice")
				s.wantRows(third)
				s.insert("'E', " + c.later)
				s.wantRows(s.read(third.part.Info().Cursor, "codice"), "E")
			})
		})
	}
}

// readTwice gives the second read, after more rows have come.
func (s *server) readTwice(more ...string) reading {
	s.Helper()
	s.conn.Cursor = "cambiato"
	cursor := s.read("", "codice").part.Info().Cursor
	s.insert(more...)
	return s.read(cursor, "codice")
}

func TestRecentOrFutureTimeHidesNoLaterChange(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), cambiato $timestamp",
			"'old', '2026-06-01 00:00:00'", "'settled', '2026-06-15 09:00:00'",
			"'recent', '2026-06-15 11:59:00'", "'future', '2062-06-15 00:00:00'")
		s.wantRows(s.readTwice("'late', '2026-06-15 11:10:00'"), "settled", "recent", "future", "late")
	})
}

func TestCursorOnInstantsIgnoresTheirZones(t *testing.T) {
	s := newServer(t, "postgres")
	s.conn.Address += "?timezone=America/New_York"
	s.table("codice TEXT, cambiato TIMESTAMPTZ", "'A', '2025-10-26 02:40+02'", "'B', '2025-10-26 02:50+02'")
	s.wantRows(s.readTwice("'C', '2025-10-26 02:10+01'"), "B", "C")
}

func TestRowWithABlankOrZeroCursorIsAlwaysRead(t *testing.T) {
	for driver, blank := range map[string]string{"sqlite": "''", "mysql": "'0000-00-00'"} {
		t.Run(driver, func(t *testing.T) {
			s := newServer(t, driver)
			s.table("codice VARCHAR(9), cambiato DATETIME", "'A', '2026-01-01 00:00:00'", "'B', '2026-02-01 00:00:00'")
			s.wantRows(s.readTwice("'C', "+blank), "B", "C")
		})
	}
}

func TestTextThatDoesNotSortByTimeMovesNoCursor(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), cambiato VARCHAR(10)", "'A', '31/01/2026'", "'B', '9'")
		s.wantRows(s.readTwice("'C', '01/02/2026'", "'D', '10'"), "A", "B", "C", "D")
	})
}

func TestCursorOfAnotherQueryOrColumnIsIgnored(t *testing.T) {
	s := newServer(t, "sqlite")
	s.table("codice TEXT, cambiato INTEGER, versione INTEGER", "'A', 1, 1", "'B', 2, 2")
	s.conn.Cursor = "cambiato"
	cursor := s.read("", "codice").part.Info().Cursor
	s.waited += minimumAge
	cursor = s.read(cursor, "codice").part.Info().Cursor
	s.wantRows(s.read(cursor, "codice"), "B")
	s.wantRows(s.read("garbled", "codice"), "A", "B")

	s.conn.Cursor = "versione"
	s.wantRows(s.read(cursor, "codice"), "A", "B")

	s.conn.Cursor = "cambiato"
	s.selects("SELECT codice, cambiato FROM $t")
	s.wantRows(s.read(cursor, "codice"), "A", "B")

	s.conn.Cursor = "assente"
	s.wantProblem(s.try(cursor, "codice").err, "database.column_missing", "assente")
}

func TestQueryThatCannotBeNarrowedFailsOnItsFirstRead(t *testing.T) {
	s := newServer(t, "mysql")
	s.table("codice VARCHAR(9), nome VARCHAR(9), cambiato INTEGER", "'A', 'a', 1")
	s.selects("SELECT codice, nome, nome, cambiato FROM $t")
	s.conn.Cursor = "cambiato"
	s.wantProblem(s.try("", "codice").err, "database.cursor_unusable", "nome")
}

func TestRowVersionIsSentBackAsBytes(t *testing.T) {
	c := &cursor{}
	for _, version := range []string{"00FF", "0100", "0009"} {
		c.see(source.Cell{Text: version}, column{name: "r]v", class: binary})
	}
	c.at.position = c.highest
	args := parameters{dialect: sqlServerDialect}
	got := c.condition(&args)
	if sent, _ := args.values[0].([]byte); got != "nesso_rows.[r]]v] >= @p1 OR nesso_rows.[r]]v] IS NULL" || string(sent) != "\x01\x00" {
		t.Errorf("%s with %v", got, args.values)
	}
}

// every gives a function that waits and then reads on from the read before it.
func (s *server) every(interval time.Duration) (next func() reading) {
	s.conn.Cursor = "cambiato"
	var cursor string
	return func() reading {
		s.Helper()
		s.waited += interval
		r := s.read(cursor, "codice")
		cursor = r.part.Info().Cursor
		return r
	}
}

func TestCounterSkipsNoRowThatCommitsLate(t *testing.T) {
	for _, c := range []struct {
		interval  time.Duration
		openReads int
	}{{15 * time.Minute, 5}, {24 * time.Hour, 1}} {
		onEveryServer(t, func(s *server) {
			s.table("codice VARCHAR(9), cambiato BIGINT", "'old', 1", "'A', 2")
			next := s.every(c.interval)
			next()
			s.waited += minimumAge
			next()
			s.waited += minimumAge

			slow, err := s.admin.Begin()
			s.must(err)
			defer slow.Rollback()
			_, err = slow.Exec(s.sql("INSERT INTO $t VALUES ('slow', 3)"))
			s.must(err)
			s.insert("'quick', 4")
			for range c.openReads {
				s.wantRows(next(), "A", "quick")
			}
			s.must(slow.Commit())
			s.wantRows(next(), "A", "slow", "quick")
			s.wantRows(next(), "quick")
		})
	}
}

func TestRowVersionWaitsLikeACounter(t *testing.T) {
	saved := ""
	for i, narrows := range []bool{false, false, true} {
		c := resumeCursor(rule.Connection{}, saved, testNow.Add(time.Duration(i)*minimumAge))
		if c.narrows() != narrows {
			t.Errorf("read %d narrows: %t", i+1, !narrows)
		}
		c.see(source.Cell{Text: "0100"}, column{name: "rv", class: binary})
		saved = c.moved()
	}
}

func TestRowFarBehindTheCursorIsFoundWhenAllAreReadAgain(t *testing.T) {
	s := newServer(t, "sqlite")
	s.table("codice TEXT, cambiato INTEGER", "'A', 100")
	next := s.every(24 * time.Hour)
	next()
	next()
	s.exec("DELETE FROM $t")
	s.insert("'B', 1", "'C', 2")
	for range readAllAfterReads - 1 {
		s.wantRows(next())
	}
	s.wantRows(next(), "B", "C")
	next()
	s.wantRows(next(), "C")
}

func TestCursorOfTheFirstReleaseReadsEveryRowOnce(t *testing.T) {
	s := newServer(t, "sqlite")
	s.table("codice TEXT, cambiato INTEGER", "'skipped', 1", "'B', 2")
	s.conn.Cursor = "cambiato"
	old := fmt.Sprintf(`{"of":%q,"column":"cambiato","class":"number","kind":1,"value":"2"}`, resumeCursor(s.conn, "", testNow).at.Of)
	first := s.read(old, "codice")
	s.wantRows(first, "skipped", "B")
	s.wantRows(s.read(first.part.Info().Cursor, "codice"), "B")
}
