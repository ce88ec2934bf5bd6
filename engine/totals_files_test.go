package engine_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestTotalsComeFromTheNewestOfTheListsThatPiledUp(t *testing.T) {
	w := withTotals(t)
	open := []string{linesHeader, "C1;Udine;01/02/2026;10;N", "C2;Pisa;01/02/2026;20;N", "C3;Roma;01/02/2026;30;N"}
	w.put("mon.csv", open...)
	w.run(report.Counts{Update: 3})
	w.put("tue.csv", open...)
	w.put("wed.csv", append(open[:3:3], "C1;Udine;02/02/2026;5;N")...)
	w.contains(notes(w.run(report.Counts{Update: 2, Unchanged: 1})), "wed.csv repeats most of the lines of tue.csv")
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2"), w.totalsOf("C3")},
		[]string{"15 2 2026-02-02 5", "20 1 2026-02-01 20", "0 1 2026-02-01 "})
	equal(w, w.files(), nil)
	w.ended(w.check(), report.OK, report.Counts{Unchanged: 2})
}

func TestNoTotalComesFromOnePieceOfAList(t *testing.T) {
	w := withTotals(t)
	last := []string{linesHeader, "C1;Udine;01/02/2025;10;N", "C2;Pisa;01/02/2025;20;N"}
	this := []string{linesHeader, "C1;Udine;01/02/2026;10;N", "C3;Roma;01/02/2026;30;N"}
	w.conn.SettleSeconds = new(5)
	w.save()
	w.put("2025.csv", last...)
	grow := func(time.Duration) { w.put("2026.csv", this...) }
	grow(0)
	w.onPause(grow)
	w.ended(w.tryRun(), report.OK, report.Counts{})
	w.onPause(func(time.Duration) {})

	unreadable := w.put("2026.csv", "code;city", "C1;Udine")
	result := w.tryRun()
	equal(w, result.Status, report.FileRejected)
	w.contains(notes(result), "may need rows of 2026.csv")
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2")}, []string{"   ", "   "})
	equal(w, w.files(), []string{"2025.csv", "2026.csv"})
	w.must(os.Remove(unreadable))

	w.put("2026.csv", this...)
	w.contains(w.reasons(w.run(report.Counts{Update: 2, Reject: 1})), "both 2025.csv and 2026.csv")
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2")}, []string{"   ", "20 1 2025-02-01 20"})

	w.put("all.csv", slices.Concat(last, this)...)
	w.run(report.Counts{Update: 1, Unchanged: 2})
	equal(w, w.totalsOf("C1"), "20 2 2026-02-01 10")
	equal(w, len(w.rejects()), 0)
}

func TestASubtotalThatStartsWithTheCodeIsNeverAdded(t *testing.T) {
	w := withTotals(t)
	lines := []string{
		"C1;Udine;01/02/2026;10;N", "C1;Udine;02/02/2026;20;N", "C1;Udine;;30;N",
		"C2;Pisa;;12;N", "C2;Pisa;01/02/2026;5;N", "C2;Pisa;02/02/2026;7;N",
		"C3;Roma;01/02/2026;10;N", "C3;Roma;02/02/2026;20;N", "C3;Roma;03/02/2026;30;N",
	}
	w.dropLines(lines...)
	w.contains(w.reasons(w.run(report.Counts{Update: 1, Reject: 2})), "looks like a subtotal")
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2"), w.totalsOf("C3")}, []string{"   ", "   ", "60 3 2026-02-03 10"})

	w.in.Only = &rule.Only{Expression: `text("day") != ""`}
	w.save()
	w.dropLines(lines...)
	w.run(report.Counts{Update: 2, Unchanged: 1})
	equal(w, []string{w.totalsOf("C1"), w.totalsOf("C2")}, []string{"30 2 2026-02-02 10", "12 2 2026-02-02 5"})
}

func TestAJoinedListTakesThePlaceOfSuspectPieces(t *testing.T) {
	w := withTotals(t)
	last, this := dozen("C#;Udine;01/02/2025;5;N"), dozen("C#;Udine;01/02/2026;7;N")
	w.dropLines(slices.Concat(last, this)...)
	w.run(report.Counts{Update: 12})
	w.put("2025.csv", append([]string{linesHeader}, last...)...)
	w.put("2026.csv", append([]string{linesHeader}, this...)...)
	w.contains(w.reasons(w.held(report.MassRejected)), "both 2025.csv and 2026.csv")
	w.dropLines(slices.Concat(last, this)...)
	w.run(report.Counts{Unchanged: 12})
	equal(w, w.totalsOf("C1"), "12 2 2026-02-01 5")
	equal(w, w.files(), nil)
}
