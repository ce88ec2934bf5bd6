package engine_test

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/source/table/tabletest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

type sheetRow = []tabletest.Cell

func shown(text string) tabletest.Cell { return tabletest.Cell{Shown: text} }

func formatted(value any, format, shown string) tabletest.Cell {
	return tabletest.Cell{Value: value, Format: format, Shown: shown}
}

func formula(cell tabletest.Cell) tabletest.Cell {
	cell.Formula = true
	return cell
}

var covered = tabletest.Cell{Covered: true}

// putFile is put for a file of any kind.
func (w *world) putFile(name, content string) {
	w.t.Helper()
	path := w.put(name)
	w.must(os.WriteFile(path, []byte(content), 0o600))
	w.must(os.Chtimes(path, w.now(), w.now()))
}

func TestOneSheetGivesTheSameRecordsInEveryFormat(t *testing.T) {
	day, moment := time.Date(2024, 4, 3, 0, 0, 0, 0, time.UTC), time.Date(2024, 7, 1, 0, 30, 0, 0, time.UTC)
	tall := func(text string) tabletest.Cell { return tabletest.Cell{Shown: text, Down: 1} }
	rows := [][]tabletest.Cell{
		{{Shown: "Elenco clienti", Across: 2}, covered, covered},
		{tall("code"), tall("name"), {Shown: "Indirizzo", Across: 1}, covered, tall("amount"), tall("day"), tall("moment"), tall("flag")},
		{covered, covered, shown("zip"), shown("city"), covered, covered, covered, covered},
		{
			formatted(12.0, `"C"0000`, "C0012"), shown(`Caffè "Łódź" & C.`), formatted(184.0, "00000", "00184"), tall("Udine"),
			formatted(-1234.5, "#,##0.00", "-1.234,50"), formatted(day, "dd/mm/yyyy", "03/04/2024"),
			formatted(moment, "dd/mm/yyyy hh:mm", "01/07/2024 00:30"), formatted(true, "", "VERO"),
		},
		{
			formula(formatted(1001.0, "", "1001")), formula(shown("Totale Srl")), shown("NULL"), covered, formula(formatted(0.22, "0%", "22%")),
			formula(formatted(day, "d mmm yy", "03/04/2024")), formula(shown("")), formula(formatted(false, "", "FALSO")),
		},
		{formula(formatted(tabletest.Error{}, "", "#N/A")), shown("Gamma"), {}, {}, {}, {}, {}, {}},
		{shown("(3 righe)")},
	}
	scenario(t, func(w *world) {
		field := func(name, kind string) string { return w.crm.AddField("Account", name, espotest.Values{"type": kind}) }
		amount, date, dateTime, flag := field("tFloat", "float"), field("tDate", "date"), field("tDatetime", "datetime"), field("tBool", "bool")
		for _, format := range tabletest.Formats {
			each := w.another("Account", []rule.MappingRow{
				{Column: "name", Field: "name"}, {Column: "zip", Field: "billingAddressPostalCode"}, {Column: "city", Field: "billingAddressCity"},
				{Column: "amount", Field: amount}, {Column: "day", Field: date}, {Column: "moment", Field: dateTime}, {Column: "flag", Field: flag},
			}...)
			each.in.TimeZone = "Europe/Rome"
			each.save()
			book := tabletest.OneSheet(rows)
			for _, counts := range []report.Counts{{Create: 2, Reject: 1}, {Unchanged: 2, Reject: 1}} {
				each.putFile(format.File, format.Save(book))
				each.contains(notes(each.ended(each.tryRun(), report.OK, counts)), "Line 7 of "+format.File+" is skipped")
				book.Date1904 = true
			}
			for code, want := range map[string][]string{
				"C0012": {`Caffè "Łódź" & C.`, "00184", "Udine", "-1234.5", "2024-04-03", "2024-06-30 22:30:00", "true"},
				"1001":  {"Totale Srl", "", "Udine", "22", "2024-04-03", "", "false"},
			} {
				record, got := each.record(code), []string{format.File}
				for _, row := range each.in.Mapping {
					got = append(got, record.Text(row.Field))
				}
				equal(w, got, append([]string{format.File}, want...))
			}
		}
	})
}

func TestASecondSheetIsMentionedUntilOneIsChosen(t *testing.T) {
	scenario(t, func(w *world) {
		file := tabletest.XLS(tabletest.Book{Sheets: []tabletest.Sheet{
			{Name: "Italia", Rows: tabletest.Texts(header, "A;Alfa")}, {Name: "Estero", Rows: tabletest.Texts(header, "B;Beta")},
		}})
		w.putFile("clienti.xls", file)
		for _, result := range []*engine.Result{w.preview(), w.tryRun()} {
			w.contains(notes(w.ended(result, report.OK, report.Counts{Create: 1})), "clienti.xls", `"Italia"`, `"Estero"`)
		}
		w.conn.Sheet = "Italia"
		w.save()
		w.putFile("clienti.xls", file)
		equal(w, strings.Contains(notes(w.run(report.Counts{Unchanged: 1})), "Estero"), false)
	})
}

func TestRowsThatAreNotDataMakeNoRecordAndHoldNoClose(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		w.night(report.Counts{Create: 2}, "C1;Alfa;;;", "C3;Gamma;;;")
		rows := []string{
			"----;----;----;---;----", "Codice;Nome;Città;Partita IVA;Note", "C1;Alfa;;;", "Totale;;;;1", ";Totale Nord;;;1", "C2;Totale Srl;;;",
			"Totale;Sud;;;2", "Totale clienti: 2;;;;", "", "(2 rows affected)",
		}
		result := w.night(report.Counts{Create: 1, Unchanged: 1, Reject: 2, ClosePending: 1}, rows...)
		w.contains(notes(result), "5 lines", "line 2")
		equal(w, strings.Count(w.reasons(result), "seems a totals row"), 2)
		w.wait(time.Hour)
		_, err := w.Retry(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		equal(w, w.records("Totale"), nil)
		w.must(w.Ignore(w.ctx, w.in.ID, []string{"Totale"}))
		w.night(report.Counts{Unchanged: 3, ClosePending: 1}, rows...)
	})
}

// asFirstRelease runs some nights in a data folder of its own, and then upgrades what they have stored.
func (w *world) asFirstRelease(nights func()) {
	dir := w.t.TempDir()
	w.open(dir, "")
	_, err := w.Connect(w.ctx, w.crm.URL, w.crm.Prepare().APIKey, "")
	w.must(err)
	w.conn.NullIsText = true
	w.save()
	nights()
	w.conn.NullIsText = false
	w.save()
	files, _ := filepath.Glob("internal/store/migrations/*_first_reading.sql")
	migration, err := os.ReadFile(files[0])
	w.must(err)
	db, err := sql.Open("sqlite", filepath.Join(dir, "nesso.db"))
	w.must(err)
	defer db.Close()
	_, err = db.ExecContext(w.ctx, string(migration)+"UPDATE runs SET turn = 0;")
	w.must(err)
}

func TestAnUpgradeKeepsEveryKeyAndWritesNothingUntilACheck(t *testing.T) {
	sheet := func(format, city string, down int) string {
		return tabletest.XLSX(tabletest.OneSheet(append(tabletest.Texts(header),
			sheetRow{formatted(12.0, format, ""), shown("Alfa"), {Shown: city, Down: down}},
			sheetRow{formatted(13.0, format, ""), shown("Beta"), covered},
			sheetRow{shown("NULL"), shown("Gamma"), shown("NULL")},
		)))
	}
	scenario(t, func(w *world) {
		w.asFirstRelease(func() {
			w.putFile("clienti.xlsx", sheet("", "Udine", 0))
			w.run(report.Counts{Create: 3})
		})
		w.traffic.Reset()
		w.putFile("clienti.xlsx", sheet(`"C"0000`, "Udine", 1))
		w.run(report.Counts{Unchanged: 3})
		equal(w, w.traffic.Writes(), 0)

		w.ended(w.check(), report.OK, report.Counts{Update: 2, Unchanged: 1})
		w.holds("13", "billingAddressCity", "Udine")
		w.holds("NULL", "billingAddressCity", "")
		// From here on an empty cell and a merged one are two things.
		for down := range 2 {
			w.putFile("clienti.xlsx", sheet(`"C"0000`, "Udine", down))
			w.run(report.Counts{Update: 1, Unchanged: 2})
		}
		equal(w, w.records("C0012"), nil)
	})
}

func TestAKeyOfSeveralColumnsIsFoundUnderItsEarlierReadingWithNoMemory(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Identity = rule.Names{"code", "note"}
		w.in.Mapping = w.in.Mapping[:2]
		w.startAfresh()
		stored := []string{"A|1", "|2", "B|NULL", "12|1"}
		for _, key := range stored {
			w.crm.Create("Account", espotest.Values{"name": "Before", "cExternalKey": w.in.KeyPrefix() + key})
		}
		sheet := func(lastName string) string {
			return tabletest.XLSX(tabletest.OneSheet(slices.Concat(tabletest.Texts("code;note;name;city"), []sheetRow{
				{{Shown: "A", Down: 1}, shown("1"), shown("Alfa")}, {covered, shown("2"), shown("Alfa Due")},
				{shown("B"), shown("NULL"), shown("Beta")}, {formatted(12.0, `"C"0000`, ""), shown("1"), shown(lastName)},
			})))
		}
		w.putFile("clienti.xlsx", sheet("Gamma"))
		w.run(report.Counts{Update: 4})
		w.holds("|2", "name", "Alfa Due")

		w.putFile("clienti.xlsx", sheet("a<b"))
		w.run(report.Counts{Unchanged: 3, Reject: 1})
		var export bytes.Buffer
		_, err := w.ExportRejects(w.ctx, w.in.ID, report.Wording{Language: report.English}, &export)
		w.must(err)
		w.put("scarti.csv", strings.Replace(export.String(), "a<b", "Delta", 1))
		w.run(report.Counts{Update: 1})
		w.holds("12|1", "name", "Delta")
	})
}

func TestAFilterThatAsksForNULLKeepsItsRows(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Only = &rule.Only{Column: "note", Equals: "NULL"}
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;NULL", "B;Beta;;;ceased")
	})
}

func TestAnOldWorkbookThatLayInTheFolderIsNotRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.putFile("2019.xls", tabletest.XLS(tabletest.OneSheet(tabletest.Texts(header, "A;Old", "B;Beta"))))
		lastYear := w.now().AddDate(-1, 0, 0)
		w.must(os.Chtimes(filepath.Join(w.conn.Path, "2019.xls"), lastYear, lastYear))
		w.drop("A;Alfa;;;")
		w.contains(notes(w.ended(w.tryRun(), report.FileRejected, report.Counts{Unchanged: 1})), "2019.xls")
	})
}
