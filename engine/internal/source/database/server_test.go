package database

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var testNow = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

// serverVariables hold user:password@host:port/database. The scripts in .ci/servers print them.
var serverVariables = map[string]string{
	"postgres": "NESSO_TEST_POSTGRES",
	"mysql":    "NESSO_TEST_MARIADB",
	"firebird": "NESSO_TEST_FIREBIRD",
}

// server is a database with one table for a test, which its SQL calls $t.
type server struct {
	*testing.T
	conn     rule.Connection
	password string
	admin    *sql.DB
	// waited is how far the clock is past testNow.
	waited time.Duration
}

func onEveryDatabase(t *testing.T, test func(s *server)) {
	t.Run("sqlite", func(t *testing.T) { test(newServer(t, "sqlite")) })
	onEveryServer(t, test)
}

func onEveryServer(t *testing.T, test func(s *server)) {
	for _, driver := range []string{"postgres", "mysql", "firebird"} {
		t.Run(driver, func(t *testing.T) { test(newServer(t, driver)) })
	}
}

func newServer(t *testing.T, driver string) *server {
	t.Helper()
	table := "t" + strings.ToLower(rand.Text()[:12])
	s := &server{T: t, conn: rule.Connection{ID: "erp", Kind: rule.Database, Driver: driver, Table: table}}
	if variable, ok := serverVariables[driver]; ok {
		account, address, found := strings.Cut(os.Getenv(variable), "@")
		if !found {
			t.Skipf("needs a server in %s: see .ci/servers", variable)
		}
		s.conn.Address = address
		s.conn.User, s.password, _ = strings.Cut(account, ":")
	} else {
		s.conn.Address = filepath.Join(t.TempDir(), "gestionale #1 100%.db")
		s.must(os.WriteFile(s.conn.Address, nil, 0o600))
	}
	var err error
	s.admin, err = dialects[driver].open(login{s.conn.Address, s.conn.User, s.password, forWriting, new(encryption)})
	s.must(err)
	t.Cleanup(func() {
		_, _ = s.admin.Exec("DROP TABLE " + table)
		s.admin.Close()
	})
	s.selects("SELECT * FROM $t ORDER BY 1")
	return s
}

func (s *server) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *server) sql(text string) string {
	timestamp := map[string]string{"mysql": "DATETIME(6)"}[s.conn.Driver]
	if timestamp == "" {
		timestamp = "TIMESTAMP"
	}
	return strings.NewReplacer("$timestamp", timestamp, "$t", s.conn.Table).Replace(text)
}

func (s *server) selects(query string) { s.conn.Query = s.sql(query) }

func (s *server) exec(statements ...string) {
	s.Helper()
	for _, statement := range statements {
		_, err := s.admin.Exec(s.sql(statement))
		s.must(err)
	}
}

// table creates $t with one row for each list of values.
func (s *server) table(columns string, rows ...string) {
	s.Helper()
	s.exec("CREATE TABLE $t (" + columns + ")")
	s.insert(rows...)
}

func (s *server) insert(rows ...string) {
	s.Helper()
	for _, row := range rows {
		s.exec("INSERT INTO $t VALUES (" + row + ")")
	}
}

func (s *server) source() *Source {
	src := New(s.conn, s.password, nil)
	s.Cleanup(func() { src.Close() })
	return src
}

type reading struct {
	part source.Part
	rows [][]source.Cell
	err  error
}

func (s *server) try(cursor string, columns ...string) reading {
	request := source.Request{Columns: columns, Cursor: cursor, Now: func() time.Time { return testNow.Add(s.waited) }}
	src := s.source()
	defer src.Close()
	delivery, err := src.Fetch(s.Context(), request)
	if err != nil {
		return reading{err: err}
	}
	r := reading{part: delivery.Parts[0]}
	for row, err := range r.part.Rows(s.Context()) {
		if r.err = err; err == nil {
			r.rows = append(r.rows, slices.Clone(row.Cells))
		}
	}
	return r
}

func (s *server) read(cursor string, columns ...string) reading {
	s.Helper()
	r := s.try(cursor, columns...)
	s.must(r.err)
	return r
}

// wantRows takes each row as its texts joined by a bar, in any order.
func (s *server) wantRows(r reading, want ...string) {
	s.Helper()
	var got []string
	for _, row := range r.rows {
		var texts []string
		for _, cell := range row {
			texts = append(texts, cell.Text)
		}
		got = append(got, strings.Join(texts, "|"))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		s.Errorf("rows (-want +got):\n%s", diff)
	}
}

func (s *server) wantProblem(err error, code string, mentions ...string) {
	s.Helper()
	if !errors.Is(err, report.Say(code)) {
		s.Fatalf("got %v, want %s", err, code)
	}
	for _, lang := range []report.Language{report.English, report.Italian} {
		text := report.Explain(err).In(lang)
		if s.password != "" && strings.Contains(text, s.password) {
			s.Errorf("%q shows the password", text)
		}
		for _, word := range mentions {
			if !strings.Contains(strings.ToLower(text), word) {
				s.Errorf("%q does not mention %q", text, word)
			}
		}
	}
	s.Log(err)
}

func isFault(err error) bool {
	_, ok := errors.AsType[source.Fault](err)
	return ok
}

func text(s string) source.Cell { return source.Cell{Text: s} }

func typed(kind source.Kind, text, exact string) source.Cell {
	return source.Cell{Text: text, Exact: exact, Kind: kind}
}

func same(kind source.Kind, text string) source.Cell { return typed(kind, text, text) }
