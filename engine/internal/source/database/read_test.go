package database

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/source"
)

func (s *server) customers() {
	s.Helper()
	s.table("codice VARCHAR(9), nome VARCHAR(20), citta VARCHAR(20)",
		"'C1', 'Nord Est', 'Trieste'", "'C2', 'Sud', NULL", "'C3', 'Ovest', 'Asti'")
}

func TestWholeListIsReadByColumnNameInAnySpelling(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.customers()
		s.insert("NULL, ' ', ''")
		s.selects("-- clienti; tutti\nSELECT codice, nome AS \"Ragione  Sociale\", citta FROM $t WHERE nome <> ';' ; -- fine")
		r := s.read("", "Citta", "ragione sociale", " CODICE")
		s.wantRows(r, "Trieste|Nord Est|C1", "|Sud|C2", "Asti|Ovest|C3")
		if info := r.part.Info(); info.Partial || info.Cursor != "" || info.Name != "erp" || len(info.Header) != 3 {
			s.Errorf("info = %+v", info)
		}
	})
}

func TestSampleListsTheColumnsWithOrWithoutRows(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.customers()
		s.selects(`SELECT codice AS "Codice", citta AS "Città" FROM $t ORDER BY 1`)
		src := s.source()
		all := [][]string{{"C1", "Trieste"}, {"C2", ""}, {"C3", "Asti"}}
		for _, n := range []int{2, 0, 9} {
			sample, err := src.Sample(s.Context(), n)
			s.must(err)
			if diff := cmp.Diff([]string{"Codice", "Città"}, sample.Columns) + cmp.Diff(all[:min(n, 3)], sample.Rows); diff != "" {
				s.Errorf("sample of %d:\n%s", n, diff)
			}
		}
	})
}

func TestMissingOrDoubledColumnRejectsTheWholeResult(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), nome VARCHAR(9), nato DATE")
		s.selects("SELECT codice, nome, nato, codice AS nome FROM $t")
		s.wantRows(s.read("", "codice"))
		missing, doubled := s.try("", "codice", "partita iva").err, s.try("", "nome").err
		s.wantProblem(missing, "database.column_missing", "partita iva", "codice, nome")
		s.wantProblem(doubled, "database.column_doubled", "nome")
		if !isFault(missing) || !isFault(doubled) {
			s.Error("not faults")
		}
	})
}

func TestReadingCannotChangeTheDatabase(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.customers()
		query := s.conn.Query
		for _, writing := range []string{"DELETE FROM $t", "SELECT * FROM $t; DELETE FROM $t", "SELECT * INTO copia FROM $t", ""} {
			s.selects(writing)
			s.wantProblem(s.try("").err, "database.not_one_select")
		}
		s.conn.Query = query

		// The transaction must refuse by itself what the check of the words lets through.
		src := s.source()
		delivery, err := src.Fetch(s.Context(), source.Request{})
		s.must(err)
		src.query.text = s.sql("DELETE FROM $t")
		for _, err = range delivery.Parts[0].Rows(s.Context()) {
		}
		s.wantProblem(err, "database.query_failed", "read", "only")
		s.wantRows(s.read("", "codice"), "C1", "C2", "C3")
	})
}

func TestBadQueryIsAnErrorOfTheRun(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.selects("SELECT codice FROM nessuna")
		err := s.try("", "codice").err
		s.wantProblem(err, "database.query_failed", "nessuna")
		if isFault(err) {
			s.Error("it is a fault")
		}
	})
}

func TestQueryThatFailsOnALateRowIsNeverAShortList(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.manyRows()
		failing := "(SELECT n FROM $t)" // more than the one row that it may have
		if s.conn.Driver == "sqlite" {
			failing = "abs(-9223372036854775807 - a.n / 9)"
		}
		s.selects("SELECT CASE WHEN a.n + b.n + c.n < 27 THEN 1 ELSE " + failing + " END AS codice FROM $t a, $t b, $t c")
		s.wantProblem(s.try("", "codice").err, "database.query_failed")
	})
}

func TestWrongPasswordOrDatabaseIsNamed(t *testing.T) {
	onEveryServer(t, func(s *server) {
		right := s.password
		s.password = "p@ss/wò rd?#%:"
		s.wantProblem(s.try("").err, "database.wrong_login", s.conn.User)
		s.password = right
		s.conn.Address += "_altro"
		s.wantProblem(s.try("").err, "database.not_opened", "_altro")
	})
}

func TestSlowQueryIsStoppedAtTheTimeout(t *testing.T) {
	t.Parallel()
	onEveryDatabase(t, func(s *server) {
		s.Parallel()
		s.table("n INTEGER", "1", "2", "3", "4", "5", "6", "7", "8")
		s.selects("SELECT SUM(a.n + b.n + c.n + d.n + e.n + f.n + g.n + h.n + i.n + j.n) " +
			"FROM $t a, $t b, $t c, $t d, $t e, $t f, $t g, $t h, $t i, $t j")
		if s.conn.Driver == "mysql" {
			s.selects("SELECT SLEEP(30)") // MariaDB would finish the sum with nobody listening
		}
		s.conn.TimeoutSeconds = 1
		s.wantProblem(s.try("").err, "database.timeout", "1 second")
	})
}

func TestCancelledReadEndsInTheCancellation(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.customers()
		ctx, cancel := context.WithCancel(s.Context())
		defer cancel()
		delivery, err := s.source().Fetch(ctx, source.Request{})
		s.must(err)
		for _, err = range delivery.Parts[0].Rows(ctx) {
			cancel()
		}
		if !errors.Is(err, context.Canceled) {
			s.Errorf("got %v", err)
		}
	})
}

func TestSQLiteFileIsNeitherCreatedNorTouched(t *testing.T) {
	s := newServer(t, "sqlite")
	s.customers()
	before, err := os.ReadFile(s.conn.Address)
	s.must(err)
	s.read("", "codice")
	after, err := os.ReadFile(s.conn.Address)
	s.must(err)
	if string(before) != string(after) {
		t.Error("reading changed the file")
	}

	s.conn.Address = filepath.Join(t.TempDir(), "assente.db")
	s.wantProblem(s.try("").err, "database.no_file", "assente.db")
	if _, err := os.Stat(s.conn.Address); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the file was created: %v", err)
	}

	s.must(os.WriteFile(s.conn.Address, []byte("codice;nome\nC1;Nord Est\n"), 0o600))
	s.wantProblem(s.try("").err, "database.not_opened", "not a database")
}
