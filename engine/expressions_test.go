package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// computing has the usual integration work its description out.
func computing(t *testing.T, value rule.Expression, options ...espotest.Option) *world {
	w := newWorld(t, espotest.Start(t, options...))
	w.in.Mapping[3] = rule.MappingRow{Field: "description", Value: value}
	w.save()
	return w
}

func TestAComputedValueFollowsItsCellsAndItsExpressionAndIsUndone(t *testing.T) {
	w := computing(t, `number("note") > 0 ? "Debtor" : ""`)
	w.night(report.Counts{Create: 2}, "A;Alfa;;;10,50", "B;Beta;;;")
	w.night(report.Counts{Update: 2}, "A;Alfa;;;0", "B;Beta;;;3")
	w.holds("A", "description", "")
	w.undo(report.Undo{Restored: 2})
	w.holds("A", "description", "Debtor")

	rows := []string{"A;Alfa;;;10,50", "B;Beta;;;"}
	w.night(report.Counts{Unchanged: 2}, rows...)
	w.in.Mapping[3].Value = `number("note") > 0 ? "Owes " + string(number("note")) : ""`
	w.save()
	w.night(report.Counts{Update: 1, Unchanged: 1}, rows...)
	w.holds("A", "description", "Owes 10,5")

	w.contains(w.reasons(w.night(report.Counts{Reject: 1, Unchanged: 1}, "A;Alfa;Udine;;dieci", rows[1])), "“note”, “dieci” is not a number")
	equal(w, w.rejects()[0].ToCorrect(), []string{"note"})
	w.fails(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "A", Column: "note", Value: "boh"}), report.Say("correct.still_bad"))
	w.must(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "A", Column: "note", Value: "10"}))
	w.run(report.Counts{Update: 1})
	w.holds("A", "description", "Owes 10")

	w.put("clienti.csv", "code;name;city;vat", "A;Alfa;;")
	result := w.tryRun()
	equal(w, result.Status, report.FileRejected)
	w.contains(notes(result), `The column "note" is missing`)
}

func TestThePassingOfDaysChangesOnlyTheRowsWhoseResultItChanges(t *testing.T) {
	w := computing(t, `day("note") < today() ? "Overdue" : "Open"`)
	due := func(days int) string { return w.now().AddDate(0, 0, days).Format(time.DateOnly) }
	rows := []string{"A;Alfa;;;" + due(2), "B;Beta;;;" + due(30)}
	w.night(report.Counts{Create: 2}, rows...)
	w.traffic.Reset()
	w.night(report.Counts{Unchanged: 2}, rows...)
	equal(w, w.recordCalls(), 0)
	w.edit("B", "name", "Typed by a person")
	w.wait(5 * 24 * time.Hour)
	w.drop(rows...)
	equal(w, w.tryRun().Counts.Update, 1)
	w.holds("A", "description", "Overdue")
	w.holds("B", "name", "Typed by a person")
}

func TestARowThatTheFilterCannotJudgeIsRejectedAndNotAbsent(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	w.in.Mapping = w.in.Mapping[:3]
	w.in.Only = &rule.Only{Expression: `text("note") != "N"`}
	w.save()
	rows := []string{"A;Alfa;;;forse", "B;Beta;;;S", "C;Gamma;;;boh", "D;Delta;;;N", "E;Eta;;;mah"}
	w.night(report.Counts{Create: 4}, rows...)

	// The rows have not changed, and the new filter must be seen to fail on them all the same.
	w.in.Only.Expression, rows[1] = `yes("note")`, "B;Beta;;;N"
	w.save()
	w.contains(w.reasons(w.night(report.Counts{Reject: 3, ClosePending: 1}, rows...)), "cannot tell whether to keep", "“forse” is neither yes nor no")
	w.confirmCloses(1)
	w.holds("B", "cStatus", "Closed")
	equal(w, w.record("A").Text("cStatus") == "Closed", false)

	w.fails(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "A", Column: "note", Value: "boh"}), report.Say("correct.still_bad"))
	w.must(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "A", Column: "note", Value: "S"}, report.Correction{Key: "C", Column: "note", Value: "N"}))
	w.run(report.Counts{Unchanged: 1})
	equal(w, len(w.rejects()), 1)

	var export strings.Builder
	_, err := w.ExportRejects(w.ctx, w.in.ID, report.Wording{Language: report.English}, &export)
	w.must(err)
	w.put("rejects.csv", strings.Replace(export.String(), ";mah;", ";N;", 1))
	w.run(report.Counts{})
	equal(w, len(w.rejects()), 0)
	w.night(report.Counts{Unchanged: 1, Close: 2}, rows...)
}

func TestClearingAComputedFieldThatFewRecordsHaveIsSuspect(t *testing.T) {
	w := computing(t, `number("note") > 0 ? "Debtor" : ""`, espotest.PracticeOnly())
	list := func(debtors int) (rows []string) {
		for i := range 60 {
			rows = append(rows, fmt.Sprintf("C%d;Firm %d;;;%d", i, i, max(0, debtors-i)))
		}
		return rows
	}
	w.night(report.Counts{Create: 60}, list(12)...)
	w.drop(list(0)...)
	w.ended(w.tryRun(), report.Suspect, report.Counts{Update: 12, Unchanged: 48})
	w.holds("C0", "description", "Debtor")
}

func TestACursorIsReadWholeAgainOnTheDayAfter(t *testing.T) {
	w := computing(t, `day("note") < today() ? "Overdue" : "Open"`, espotest.PracticeOnly())
	w.erpDatabase()(`UPDATE customers SET note = '` + w.now().AddDate(0, 0, 5).Format(time.DateOnly) + `' WHERE code = 'A'`)
	w.conn.Cursor = "stamp"
	w.save()
	w.run(report.Counts{Create: 2})
	for range 2 { // by then a cursor would have left A behind
		w.wait(24 * time.Hour)
		w.run(report.Counts{Unchanged: 2})
	}
	w.wait(5 * 24 * time.Hour)
	w.run(report.Counts{Update: 1, Unchanged: 1})
	w.holds("A", "description", "Overdue")
}

func TestASampleOfAWorkbookIsTriedAsItsRunWouldReadIt(t *testing.T) {
	w := computing(t, `number("note") * 2`, espotest.PracticeOnly())
	book := excelize.NewFile()
	w.must(book.SetSheetRow("Sheet1", "A1", &[]any{"code", "name", "city", "vat", "note"}))
	w.must(book.SetSheetRow("Sheet1", "A2", &[]any{"A", "Alfa", "", "", 1.234}))
	w.must(book.SaveAs(filepath.Join(w.conn.Path, "clienti.xlsx")))
	sample, err := w.Sample(w.ctx, w.conn, engine.SampleOptions{})
	w.must(err)
	tried := w.fit(w.wholeInput()).Fields[3].First
	equal(w, []string{tried, w.fit(engine.SampleInput(sample)).Fields[3].First}, []string{"2,468", "2,468"})
	w.run(report.Counts{Create: 1})
	w.holds("A", "description", tried)
}
