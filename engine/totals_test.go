package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const linesHeader = "code;city;day;amount;paid"

// withTotals loads twelve accounts, and gives a second integration that totals invoice lines onto them.
func withTotals(t *testing.T) *world {
	w := newWorld(t, espotest.Start(t))
	add := func(name, kind string) string { return w.crm.AddField("Account", name, espotest.Values{"type": kind}) }
	lines := w.another("Account",
		rule.MappingRow{Column: "amount", Field: add("tDue", "currency"), Total: rule.Sum, Only: &rule.Only{Expression: `!yes("paid")`}, WhenAbsent: new("0")},
		rule.MappingRow{Field: add("tLines", "int"), Total: rule.Count},
		rule.MappingRow{Column: "day", Field: add("tLast", "date"), Total: rule.Max},
		rule.MappingRow{Column: "amount", Field: add("tLeast", "float"), Total: rule.Min, Only: &rule.Only{Column: "paid", Equals: "n"}, WhenAbsent: new("")},
		rule.MappingRow{Column: "city", Field: "shippingAddressCity", Transform: "title"})
	w.startAfresh()
	w.night(report.Counts{Create: 12}, dozen("C#;Bar #;;;")...)
	lines.Engine, lines.in.KeyOf = w.Engine, w.in.ID
	lines.save()
	return lines
}

func (w *world) dropLines(lines ...string) {
	w.put("fatture.csv", append([]string{linesHeader}, lines...)...)
}

// totalsOf gives what is due, the count, the last day and the least unpaid amount.
func (w *world) totalsOf(code string) string {
	lender := *w
	lender.in.ID = strings.TrimSuffix(w.in.KeyPrefix(), ":")
	record := lender.record(code)
	var totals []string
	for _, field := range []string{"cTDue", "cTLines", "cTLast", "cTLeast"} {
		totals = append(totals, record.Text(field))
	}
	return strings.Join(totals, " ")
}

func TestTotalsThroughNightsAndUndo(t *testing.T) {
	w := withTotals(t)
	w.dropLines("C1;udine;01/02/2026;0,004;N", "C2;Pisa;05/01/2026;7;S", "C1;UDINE;15/03/2026;0,004;N", "C1;UDINE;15/03/2026;0,004;N",
		"C3;Roma;;1.200,50;N", "C3;Roma;;;N", "C3;Roma;02/01/2026;-200 "+w.crm.Currency()+";N")
	w.run(report.Counts{Update: 3})
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2"), w.totalsOf("C3"), w.totalsOf("C4")},
		[]string{"0.01 3 2026-03-15 0.004", "0 1 2026-01-05 ", "1000.5 3 2026-01-02 -200", "   "})

	// C3 has paid, and C2's line has another amount that no total takes.
	second := []string{"C1;udine;01/02/2026;10;N", "C2;Pisa;05/01/2026;8;S"}
	w.dropLines(second...)
	w.contains(notes(w.run(report.Counts{Update: 2, Unchanged: 1})), "1 code is no longer listed")
	equal(w, w.totalsOf("C3"), "0 3 2026-01-02 ")
	w.undo(report.Undo{Restored: 6})
	equal(w, w.totalsOf("C3"), "1000.5 3 2026-01-02 -200")
	w.dropLines(second...)
	w.run(report.Counts{Update: 2, Unchanged: 1})
	w.dropLines(second...)
	w.traffic.Reset()
	w.run(report.Counts{Unchanged: 2})
	equal(w, w.traffic.Writes(), 0)

	lender := *w
	lender.in.ID = w.in.KeyOf
	lender.edit("C3", "cTLeast", 5)
	w.dropLines(second...)
	w.run(report.Counts{Unchanged: 2, Drift: 1})
	w.dropLines(append(second, "C3;Roma;03/04/2026;9;N")...)
	w.run(report.Counts{Update: 1, Unchanged: 2})
	equal(w, w.totalsOf("C3"), "9 1 2026-04-03 9")
}

func TestOneBadRowRejectsItsIdentityAndNeverBecomesItsTotal(t *testing.T) {
	w := withTotals(t)
	w.must(w.Set(w.ctx, "retry_queue", "on"))
	w.dropLines(dozen("C#;Udine;01/02/2026;5;N")[:7]...)
	w.run(report.Counts{Update: 7})
	bad := []string{
		"C1;Udine;01/02/2026;10;N", "C1;Udine;01/02/2026;2O;N", "C1;Udine;01/02/2026;30;N",
		"C2;Udine;01/02/2026;10;N", "C2;Pisa;01/02/2026;10;N",
		"C3;Udine;01/02/2026;10;forse", "C4;Udine;31/02/2026;10;N", "C5;Udine;01/02/2026;10 CHF;N",
	}
	w.dropLines(append(bad, "C6;Udine;01/02/2026;10;N", "C6;Udine;01/02/2026;1;5;N")...)
	result := w.run(report.Counts{Reject: 6})
	w.contains(w.reasons(result), "“2O” is not a number", "“Pisa” here and “Udine” on line 5", "forse", "31/02/2026", "CHF")
	w.contains(notes(result), "keep their values this time")
	equal(w, w.rejects()[0].Line, 3)

	w.fails(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "C1", Column: "amount", Value: "2o"}), report.Say("correct.still_bad"))
	w.must(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "C1", Column: "amount", Value: "20"}, report.Correction{Key: "C2", Column: "city", Value: "Udine"}))
	w.contains(notes(w.run(report.Counts{})), "next whole list")
	w.wait(time.Hour)
	equal(w, w.keep(w.Retry(w.ctx, w.in.ID, engine.RunOptions{})).Counts, report.Counts{})
	var export bytes.Buffer
	_, err := w.ExportRejects(w.ctx, w.in.ID, report.Wording{Language: report.English}, &export)
	w.must(err)
	w.put("scarti.csv", strings.TrimSpace(strings.Replace(export.String(), ";forse;", ";N;", 1)))
	w.tryRun()
	for i := range 7 {
		equal(w, w.totalsOf(fmt.Sprint("C", i+1)), "5 1 2026-02-01 5")
	}

	w.dropLines(bad...)
	w.run(report.Counts{Update: 5, Reject: 2})
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2"), w.totalsOf("C3"), w.totalsOf("C4"), w.totalsOf("C7")},
		[]string{"60 3 2026-02-01 10", "20 2 2026-02-01 10", "10 1 2026-02-01 10", "5 1 2026-02-01 5", "0 1 2026-02-01 "})
	w.dropLines("C1;Udine;01/02/2026;10;N", "C2;Udine;01/02/2026;10;N", "C2;Pisa;01/02/2026;10;N")
	w.tryRun()
	corrections, err := w.Corrections(w.ctx, w.in.ID)
	w.must(err)
	for _, c := range corrections {
		if c.Key == "C1" {
			t.Error("a correction outlives the text that it stood in for")
		}
	}

	w.dropLines("C1;Udine;01/02/2026;10;N", "#N/D;Udine;01/02/2026;10;N")
	w.contains(notes(w.tryRun()), "in whose total line 3")
}

func TestARejectedTotalIsTriedAgainWhole(t *testing.T) {
	w := withTotals(t)
	w.must(w.Set(w.ctx, "retry_queue", "on"))
	w.dropLines("C13;Udine;01/02/2026;10;N", "C13;Udine;02/02/2026;20;N")
	w.run(report.Counts{Reject: 1})
	w.crm.Create("Account", espotest.Values{"name": "Late " + w.in.ID, "cExternalKey": w.in.KeyPrefix() + "C13"})
	w.wait(time.Hour)
	equal(w, w.keep(w.Retry(w.ctx, w.in.ID, engine.RunOptions{})).Counts, report.Counts{Update: 1})
	equal(w, w.totalsOf("C13"), "30 2 2026-02-02 10")
}

func TestAnEmptyListIsSuspectBeforeAnyDebtIsCleared(t *testing.T) {
	w := withTotals(t)
	w.in.Mapping[0].Volatile = true
	w.in.Mapping = w.in.Mapping[:1]
	w.save()
	w.dropLines(dozen("C#;Udine;01/02/2026;5;N")...)
	w.run(report.Counts{Update: 12})
	w.dropLines()
	equal(w, w.held(report.Rewritten).Counts, report.Counts{Update: 12})
	equal(w, w.totalsOf("C1"), "5   ")
	w.accept()
	equal(w, w.totalsOf("C1"), "0   ")
}

func TestACutListIsSuspectAlthoughItsTotalsAreVolatile(t *testing.T) {
	w := withTotals(t)
	w.in.Mapping[0].Volatile = true
	w.in.Mapping = w.in.Mapping[:1]
	w.save()
	january, february := dozen("C#;Udine;01/01/2026;5;N"), dozen("C#;Udine;01/02/2026;7;N")
	// Two nights that wait together are not one list of twice the length.
	w.put("fatture-0.csv", slices.Concat([]string{linesHeader}, january, february)...)
	w.dropLines(slices.Concat(january, february)...)
	w.run(report.Counts{Update: 12})
	w.dropLines(slices.Concat(january, dozen("C#;Udine;01/02/2026;8;N"))...)
	w.run(report.Counts{Update: 12})

	w.dropLines(january...)
	why := w.held(report.Shrunk).Suspicions[0]
	equal(w, [2]int{why.Count, why.Of}, [2]int{12, 24})
	equal(w, w.totalsOf("C1"), "13   ")
	w.accept()
	equal(w, w.totalsOf("C1"), "5   ")
	w.dropLines(february...)
	w.run(report.Counts{Update: 12})
}

func TestWhenAbsentGoesWithClosingAndReopening(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	w.in.Mapping[1].WhenAbsent = new("Nowhere")
	w.save()
	w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;Pisa;;")
	w.night(report.Counts{Unchanged: 1, Update: 1, ClosePending: 1}, "A;Alfa;Udine;;")
	w.confirmCloses(1)
	w.night(report.Counts{Unchanged: 1}, "A;Alfa;Udine;;")
	w.holds("B", "billingAddressCity", "Nowhere")
	w.holds("B", "cStatus", "Closed")
	w.night(report.Counts{Unchanged: 1, Reopen: 1}, "A;Alfa;Udine;;", "B;Beta;Pisa;;")
	w.holds("B", "billingAddressCity", "Pisa")
}

func TestTotalsAgreeWithWholeCentsInAnyOrder(t *testing.T) {
	w := withTotals(t)
	random, due := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	var lines []string
	for range 600 {
		code, cents := fmt.Sprint("C", 1+random.IntN(12)), random.IntN(1_000_000)
		lines, due[code] = append(lines, fmt.Sprintf("%s;Udine;01/02/2026;%d,%02d;N", code, cents/100, cents%100)), due[code]+cents
	}
	w.dropLines(lines...)
	sample := w.keep(w.DryRun(w.ctx, w.in, engine.RunOptions{}))
	w.run(report.Counts{Update: 12})
	for code, cents := range due {
		equal(w, strings.Fields(w.totalsOf(code))[0], strconv.FormatFloat(float64(cents)/100, 'f', -1, 64))
	}
	rows := w.rows(sample, report.Update)
	equal(w, len(rows), 5)
	equal(w, rows[0].Changes[0].New, strings.Fields(w.totalsOf(rows[0].Key))[0])
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	w.dropLines(lines...)
	w.run(report.Counts{Unchanged: 12})
}

func TestATotalThatCannotWorkIsRefusedWithItsReason(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	for reason, change := range map[string]func(*rule.Integration, *rule.MappingRow){
		"needs the whole list": func(in *rule.Integration, _ *rule.MappingRow) { in.ChangesOnly = true },
		"not a number field":   func(*rule.Integration, *rule.MappingRow) {},
		"holds neither":        func(_ *rule.Integration, row *rule.MappingRow) { row.Total = rule.Max },
		"sum, count, min":      func(_ *rule.Integration, row *rule.MappingRow) { row.Total = "average" },
		"Add a total": func(_ *rule.Integration, row *rule.MappingRow) {
			row.Total, row.Only = "", &rule.Only{Expression: "true"}
		},
		"it would be wrong":   func(_ *rule.Integration, row *rule.MappingRow) { row.OnBad = rule.SkipCell },
		"for an absent code":  func(in *rule.Integration, row *rule.MappingRow) { row.Total, in.Mapping[0].WhenAbsent = "", new("") },
		"can be written back": func(in *rule.Integration, _ *rule.MappingRow) { in.WriteBack = true },
	} {
		in := usualIntegration(w.in.ID)
		in.Mapping[1].Total = rule.Sum
		change(&in, &in.Mapping[1])
		result, err := w.DryRun(w.ctx, in, engine.RunOptions{})
		if err == nil {
			err = w.keep(result, nil).Failure
		}
		w.contains(report.Explain(err).In(report.English), reason)
	}
}
