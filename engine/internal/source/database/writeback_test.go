package database

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"nesso/engine/internal/source"
)

func (s *server) writeBack(r reading, identity []string, edits ...source.Edit) error {
	return r.part.(*part).from.update(s.Context(), identity, edits, func() error { return nil })
}

func edit(code, column string, value source.Cell) source.Edit {
	return source.Edit{Identity: []source.Cell{text(code)}, Column: column, Value: value}
}

var byCode = []string{"Codice"}

func TestWriteBackChangesOnlyTheGivenCells(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.customers()
		s.must(s.writeBack(s.read("", "codice"), byCode,
			edit("C1", "CITTA", source.Cell{}),
			edit("C2", "citta", text(`L'Aquila"; -- \ è`)),
			edit("C3", "citta", typed(source.Number, "00184", "184")),
			edit("C3", "nome", text("Ovest")),
		))
		s.wantRows(s.read("", "codice", "nome", "citta"), "C1|Nord Est|", `C2|Sud|L'Aquila"; -- \ è`, "C3|Ovest|00184")
		s.selects("SELECT codice FROM $t WHERE citta IS NULL")
		s.wantRows(s.read("", "codice"), "C1")
	})
}

func TestWriteBackStoresTypedValuesExactly(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), fido DECIMAL(12,2), n BIGINT, nato DATE, visto "+wholeSeconds(s)+", attivo BOOLEAN, flag SMALLINT",
			"'C1', NULL, NULL, NULL, NULL, NULL, NULL")
		s.must(s.writeBack(s.read("", "codice"), byCode,
			edit("C1", "fido", typed(source.Number, "1.234,56", "1234.56")),
			edit("C1", "n", same(source.Number, "9007199254740993")),
			edit("C1", "nato", typed(source.Date, "04/03/2026", "2026-03-04")),
			edit("C1", "visto", typed(source.WallTime, "04/03/2026 10:20", "2026-03-04 10:20:30")),
			edit("C1", "attivo", typed(source.Bool, "sì", "true")),
			edit("C1", "flag", typed(source.Bool, "no", "false")),
		))
		s.selects("SELECT * FROM $t WHERE attivo = true")
		s.wantRows(s.read("", "fido", "n", "nato", "visto", "flag"), "1234.56|9007199254740993|2026-03-04|2026-03-04 10:20:30|0")
	})
}

func TestWriteBackStoresMoneyAndInstants(t *testing.T) {
	s := newServer(t, "postgres")
	s.table("codice TEXT, fido MONEY, visto TIMESTAMPTZ", "'C1', NULL, NULL", "'C2', NULL, NULL")
	s.must(s.writeBack(s.read("", "codice"), byCode,
		edit("C1", "fido", same(source.Number, "1234.5")),
		edit("C2", "fido", same(source.Number, "7")),
		edit("C1", "visto", same(source.Instant, "2026-03-04T10:20:30+01:00")),
	))
	s.wantRows(s.read("", "fido", "visto"), "1234.50|2026-03-04T09:20:30Z", "7.00|")
}

func TestWriteBackFindsARowByTheCellsThatWereRead(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("sede CHAR(8), codice VARCHAR(9), n BIGINT, dal $timestamp, reparto VARCHAR(9), nota VARCHAR(9)",
			"'A', ' C1', 9007199254740993, '2026-03-04 10:20:30.25', NULL, 'x'",
			"'A', ' C1', 9007199254740993, '2026-03-04 10:20:30', NULL, 'y'",
			"'A', ' C1', 9007199254740992, '2026-03-04 10:20:30.25', NULL, 'z'")
		s.selects("SELECT * FROM $t ORDER BY nota")
		identity := []string{"sede", "codice", "n", "dal", "reparto"}
		r := s.read("", identity...)
		s.must(s.writeBack(r, identity, source.Edit{Identity: r.rows[0], Column: "nota", Value: text("nuova")}))
		s.wantRows(s.read("", "nota"), "nuova", "y", "z")
	})
}

func TestWriteBackIsAllOrNone(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), citta VARCHAR(9) CHECK (citta <> 'vietata')", "'C1', 'Udine'", "'C2', 'Asti'", "'C2', 'Bari'", "'C3', 'Pisa'")
		r := s.read("", "codice")
		for code, bad := range map[string]source.Edit{
			"database.write_no_row":    edit("C9", "citta", text("Roma")),
			"database.write_many_rows": edit("C2", "citta", text("Roma")),
			"database.write_column":    edit("C1", `citta" = 1 --`, text("Roma")),
			"database.write_failed":    edit("C3", "citta", text("vietata")),
		} {
			s.wantProblem(s.writeBack(r, byCode, edit("C1", "citta", text("Trieste")), bad), code, s.conn.Table)
			s.wantRows(s.read("", "codice", "citta"), "C1|Udine", "C2|Asti", "C2|Bari", "C3|Pisa")
		}
		table := s.conn.Table
		s.conn.Table = ""
		s.wantProblem(s.writeBack(s.read("", "codice"), byCode, edit("C1", "citta", text("Roma"))), "database.no_table")
		s.conn.Table = table
	})
}

func TestWriteBackIsSafeOnALaxMySQL(t *testing.T) {
	s := newServer(t, "mysql")
	s.conn.Address += "?sql_mode=''"
	s.exec("CREATE TABLE $t (codice VARCHAR(9), citta VARCHAR(9) NOT NULL) ENGINE = MyISAM")
	s.insert("'C1', 'Udine'", "'C2', 'Asti'", "'C2', 'Bari'")
	r := s.read("", "codice")
	s.wantProblem(s.writeBack(r, byCode, edit("C1", "citta", text("Roma")), edit("C2", "citta", text("Roma"))), "database.write_many_rows")
	s.wantProblem(s.writeBack(r, byCode, edit("C1", "citta", text(strings.Repeat("x", 10)))), "database.write_failed")
	s.wantRows(s.read("", "citta"), "Udine", "Asti", "Bari")
	s.must(s.writeBack(r, byCode, edit("C1", "citta", source.Cell{})))
	s.wantRows(s.read("", "codice", "citta"), "C1|", "C2|Asti", "C2|Bari")
}

func TestWriteBackKeepsAnEditThatCommitsAfterTheSecondRead(t *testing.T) {
	long := "'" + strings.Repeat("è", 5000)
	onEveryDatabase(t, func(s *server) {
		caseless := map[string]string{"sqlite": " COLLATE NOCASE", "firebird": " COLLATE UNICODE_CI_AI"}[s.conn.Driver]
		memo := map[string]string{"firebird": "BLOB SUB_TYPE TEXT"}[s.conn.Driver]
		cases := []struct {
			sqlType, was, typed string
			value               source.Cell
		}{
			{"VARCHAR(9)", "'Udine'", "'Asti'", text("Roma")},
			{"VARCHAR(9)" + caseless, "'forli'", "'Forlì'", text("Roma")},
			{"VARCHAR(9)" + caseless, "'udine'", "'Udine'", text("Roma")},
			{"VARCHAR(9)", "'Udine'", "'Udine '", text("Roma")},
			{"VARCHAR(9)", "NULL", "'Asti'", text("Roma")},
			{"VARCHAR(9)", "''", "NULL", text("Roma")},
			{"CHAR(9)", "'Cantù'", "NULL", text("Roma")},
			{cmp.Or(memo, "TEXT"), long + "a'", long + "b'", text("Roma")},
			{"DECIMAL(12,2)", "1.10", "1.11", same(source.Number, "7")},
			{"FLOAT", "0.1", "0.2", same(source.Number, "7")},
			{"DOUBLE PRECISION", "0.1234567890123", "0.1234567890124", same(source.Number, "7")},
			{"BIGINT", "9007199254740993", "9007199254740992", same(source.Number, "7")},
			{"BOOLEAN", "true", "false", same(source.Bool, "true")},
			{"DATE", "'2026-03-04'", "'2026-03-05'", same(source.Date, "2026-01-01")},
			{"$timestamp", "'2026-03-04 10:20:30.25'", "'2026-03-04 10:20:30.26'", same(source.WallTime, "2026-01-01 00:00:00")},
		}
		if s.conn.Driver == "postgres" {
			cases[0].sqlType, cases[0].was, cases[0].typed, cases[0].value = "JSON", "'[1]'", "'[2]'", text("[3]")
		}
		columns, was := []string{"codice VARCHAR(9)"}, ""
		for i, c := range cases {
			columns, was = append(columns, fmt.Sprint("c", i, " ", c.sqlType)), was+", "+c.was
		}
		s.table(strings.Join(columns, ", "), "'C1'"+was, "'C2'"+was)
		from := s.read("", "codice").part.(*part).from
		for i, c := range cases {
			name := fmt.Sprint("c", i)
			edits := []source.Edit{edit("C1", name, c.value), edit("C2", name, c.value)}
			var typed reading
			err := from.update(s.Context(), byCode, edits, func() error {
				s.exec("UPDATE $t SET " + name + " = " + c.typed + " WHERE codice = 'C2'")
				typed = s.read("", name)
				return nil
			})
			s.wantProblem(err, "database.write_changed", name)
			s.wantRows(s.read("", name), typed.rows[0][0].Text, typed.rows[1][0].Text)
			s.must(s.writeBack(typed, byCode, edits...))
		}
	})
}

// awaitUpdate returns once the server is running an UPDATE of the test's table, or ctx has ended.
func (s *server) awaitUpdate(ctx context.Context) {
	query := map[string]string{
		"postgres": "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND LOWER(query)",
		"mysql":    "SELECT COUNT(*) FROM information_schema.processlist WHERE LOWER(info)",
		"firebird": "SELECT COUNT(*) FROM mon$statements WHERE mon$state = 1 AND LOWER(mon$sql_text)",
	}[s.conn.Driver] + s.sql(" LIKE 'update%$t%'")
	for updates := 0; updates == 0 && ctx.Err() == nil; {
		if err := s.admin.QueryRow(query).Scan(&updates); err != nil {
			s.Error(err)
			return
		}
	}
}

func TestWriteBackKeepsAnEditThatItHasToWaitFor(t *testing.T) {
	onEveryServer(t, func(s *server) {
		s.customers()
		r := s.read("", "codice", "citta")
		typing, err := s.admin.Begin()
		s.must(err)
		defer typing.Rollback()
		var committed sync.WaitGroup
		running, ended := context.WithCancel(s.Context())
		err = r.part.(*part).from.update(s.Context(), byCode, []source.Edit{edit("C1", "citta", text("Roma"))}, func() error {
			_, err := typing.Exec(s.sql("UPDATE $t SET citta = 'Typed' WHERE codice = 'C1'"))
			committed.Go(func() {
				s.awaitUpdate(running)
				_ = typing.Commit()
			})
			return err
		})
		ended()
		committed.Wait()
		s.wantProblem(err, "database.write_changed")
		s.selects("SELECT citta FROM $t WHERE codice = 'C1'")
		s.wantRows(s.read("", "citta"), "Typed")
	})
}

func TestWriteBackGoesByTheTableWhenTheSelectRespellsOrDropsARow(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), citta VARCHAR(9)", "'C1', 'Udine'")
		s.selects("SELECT codice, UPPER(citta) AS citta FROM $t WHERE citta <> 'Estero'")
		write := func(was string) error {
			change := edit("C1", "citta", text("Roma"))
			change.Was = text(was)
			return s.read("", "codice").part.(*part).WriteBack(s.Context(), byCode, []source.Edit{change})
		}
		s.must(write("UDINE"))
		s.exec("UPDATE $t SET citta = 'Estero'")
		s.wantProblem(write("ROMA"), "database.write_changed")
	})
}
