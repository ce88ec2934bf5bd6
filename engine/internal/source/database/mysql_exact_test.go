package database

import (
	"net/url"
	"testing"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
)

// inZone has the source's sessions run five and a half hours ahead of UTC.
func (s *server) inZone() { s.conn.Address += "?time_zone=" + url.QueryEscape("'+05:30'") }

func TestMySQLGivesWholeFloatsAndInstantsWithOrWithoutACursor(t *testing.T) {
	s := newServer(t, "mysql")
	s.table("id INT, f FLOAT, at TIMESTAMP(2) NULL", "1, 12345.67, FROM_UNIXTIME(1772619630.25)")
	s.inZone()
	s.selects("SELECT id, f, at, HOUR(at) AS h FROM $t")
	s.conn.Cursor = "at"
	first := s.read("", "f", "at", "h")
	for _, r := range []reading{first, s.read(first.part.Info().Cursor, "f", "at", "h")} {
		s.wantRows(r, "12345.67|2026-03-04 15:50:30.25|15")
		if f, at := r.rows[0][0], r.rows[0][1]; f.Exact != "12345.67" || at.Kind != source.Instant || at.Exact != "2026-03-04T10:20:30Z" {
			t.Errorf("got %+v and %+v", f, at)
		}
	}
}

func TestARowOfMySQLHashesAsTheFirstReleaseReadIt(t *testing.T) {
	s := newServer(t, "mysql")
	s.table("code INT(5) ZEROFILL, f FLOAT, at TIMESTAMP NULL", "184, 12345.67, FROM_UNIXTIME(1772619630)")
	s.inZone()
	row, hasher := s.read("", "code", "f", "at").rows[0], plan.NewHasher("")
	then := []source.Cell{same(source.Number, "184"), same(source.Number, "12345.7"), same(source.WallTime, "2026-03-04 15:50:30")}
	if hasher.Earlier(row) != hasher.Cells(then) || plan.EarlierIdentity(row[:1], "00184") != "184" {
		t.Errorf("got %+v", row)
	}
}

func TestAWidenedQueryKeepsItsOrderAndItsDoubledNames(t *testing.T) {
	s := newServer(t, "mysql")
	s.table("code INT(3) ZEROFILL, n INT", "1, 1", "3, 1", "2, 1")
	for _, query := range []string{"SELECT code FROM $t ORDER BY code DESC", "SELECT code, n, n FROM $t ORDER BY 1 DESC", "SELECT * FROM $t ORDER BY 1 DESC LIMIT 5"} {
		s.selects(query)
		r := s.read("", "code")
		if len(r.rows) != 3 || r.rows[0][0].Text+r.rows[1][0].Text+r.rows[2][0].Text != "003002001" {
			t.Errorf("%s gives %v", query, r.rows)
		}
	}
}

func TestAnInstantIsWrittenBackToATimestampAsThatInstant(t *testing.T) {
	s := newServer(t, "mysql")
	s.table("code INT(3) ZEROFILL, at TIMESTAMP NULL", "7, NULL")
	s.inZone()
	r := s.read("", "code", "at")
	edit := source.Edit{Identity: r.rows[0][:1], Column: "at", Value: same(source.Instant, "2026-03-04T11:20:30+01:00")}
	s.must(r.part.(source.BackWriter).WriteBack(t.Context(), []string{"code"}, []source.Edit{edit}))
	if got := s.read("", "at").rows[0][0]; got.Exact != "2026-03-04T10:20:30Z" {
		t.Errorf("got %+v", got)
	}
}

func TestAQueryWithHintsForTheServerCanBeWidenedAndNarrowed(t *testing.T) {
	s := newServer(t, "mysql")
	s.table("code INT(3) ZEROFILL, at DATETIME", "7, '2020-01-01'")
	s.conn.Cursor = "at"
	for _, hints := range []string{"sql_no_cache", "/*!40001 SQL_NO_CACHE */", "DISTINCT HIGH_PRIORITY SQL_BUFFER_RESULT SQL_CALC_FOUND_ROWS"} {
		s.selects("SELECT " + hints + " code, at, 'SQL_CACHE' AS word FROM $t")
		first := s.read("", "code", "word")
		s.wantRows(first, "007|SQL_CACHE")
		s.wantRows(s.read(first.part.Info().Cursor, "code", "word"), "007|SQL_CACHE")
	}
}
