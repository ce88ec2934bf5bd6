package database

import (
	"errors"
	"strings"
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestOnlyALoneSelectIsAccepted(t *testing.T) {
	for _, c := range []struct {
		driver, query string
		accepted      bool
	}{
		{"sqlite", "/* a; b */ select 'it''s; into' AS [x;y], `a;` -- ;\n;;", true},
		{"sqlite", "(SELECT 1) UNION (SELECT 2)", true},
		{"sqlite", "ATTACH 'x' AS y", false},
		{"sqlite", "-- SELECT", false},
		{"postgres", `SELECT $a$ ' $$ ; $a$, E'\';', a[1], b #> c`, true},
		{"postgres", `SELECT '\'; DELETE FROM t`, false},
		{"mysql", `SELECT '\';' # it's; fine`, true},
		{"mysql", "SELECT 1 INTO OUTFILE 'x'", false},
		{"oracle", "SELECT q'[it's; fine]' FROM dual;", true},
		{"sqlserver", ";WITH a AS (SELECT [update], last_update FROM t) SELECT * FROM a", true},
		{"sqlserver", "SELECT 1 COMMIT DROP TABLE t", false},
		{"sqlserver", "WITH a AS (SELECT * FROM t) delete FROM a", false},
	} {
		if _, err := parseStatement(c.query, dialects[c.driver]); (err == nil) != c.accepted {
			t.Errorf("%s %q: %v", c.driver, c.query, err)
		}
	}
}

func TestSQLServerQueryIsNestedInAFormThatItAllows(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT a FROM t ORDER BY a;":              "SELECT * FROM (SELECT a FROM t ORDER BY a OFFSET 0 ROWS) nesso_rows WHERE x",
		"SELECT TOP 5 a FROM t ORDER BY a":         "SELECT * FROM (SELECT TOP 5 a FROM t ORDER BY a) nesso_rows WHERE x",
		" ;WITH c AS (SELECT 1 a) SELECT a FROM c": "WITH c AS (SELECT 1 a) SELECT * FROM (SELECT a FROM c) nesso_rows WHERE x",
	} {
		parsed, err := parseStatement(query, sqlServerDialect)
		if got := parsed.where("x", sqlServerDialect); got != want || err != nil {
			t.Errorf("%q became %q, %v", query, got, err)
		}
	}
}

func TestTableIsQuotedAsItsServerSpellsIt(t *testing.T) {
	for _, c := range []struct{ driver, typed, want string }{
		{"postgres", "Gest.Clienti", `"gest"."clienti"`},
		{"postgres", `gest."Clienti.""2026"""`, `"gest"."Clienti.""2026"""`},
		{"oracle", " clienti ", `"CLIENTI"`},
		{"mysql", "Clienti attivi", "`Clienti attivi`"},
		{"sqlserver", "[dbo].[Meridia$Customer]", "[dbo].[Meridia$Customer]"},
		{"sqlite", `t" SET a = 1 --`, `"t"" SET a = 1 --"`},
	} {
		if got := dialects[c.driver].quoteTable(c.typed); got != c.want {
			t.Errorf("%s %q = %s, want %s", c.driver, c.typed, got, c.want)
		}
	}
}

func TestAddressIsTakenApartOrRefusedWithoutEcho(t *testing.T) {
	for text, want := range map[string]string{
		"erp.example.com:5432/gest?sslmode=require": "erp.example.com:5432 gest sslmode=require",
		`erp\SQLEXPRESS/gest`:                       `erp\SQLEXPRESS gest `,
		`[::1]/C:\dati\gest.fdb`:                    `[::1] C:\dati\gest.fdb `,
	} {
		at, err := parseAddress(" " + text + " ")
		if got := at.host + " " + at.database + " " + at.options.Encode(); got != want || err != nil {
			t.Errorf("%q = %q, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "erp", "/gest", "erp:port/gest", "erp,1433/gest", "postgres://erp/gest",
		"me:segreta@erp/gest", "postgres://me:segreta@erp/gest", "erp/gest?Password=segreta", "Server=erp;Pwd=segreta/x",
	} {
		if _, err := parseAddress(text); !errors.Is(err, report.Say("database.bad_address")) || strings.Contains(err.Error(), "segreta") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestUnknownDriverIsNamed(t *testing.T) {
	s := &server{T: t, conn: rule.Connection{Driver: "db2"}}
	s.wantProblem(s.try("").err, "database.unknown_driver", "db2")
}

func TestDriverTextNeverShowsThePassword(t *testing.T) {
	got := New(rule.Connection{Driver: "oracle"}, "p@ss w", nil).withoutPassword(errors.New("parse me:p%40ss%20w@erp:\n\tbad p@ss w."))
	if want := "parse me:***@erp: bad ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
