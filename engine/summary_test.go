package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestClearedFieldsAreCountedApartFromChangedRows(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[3].Owner = rule.OwnerSource
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;Call", "B;Beta;Udine;;")
		w.drop("A;Alfa;;;", "B;Beta;Trieste;;")
		preview := w.preview()
		_, clearing, err := preview.Page(report.Filter{Cleared: true}, 0, 0)
		w.must(err)
		equal(w, []int{preview.Cleared, clearing, w.tryRun().Cleared, w.journal()[0].Cleared, w.state().LastCleared}, []int{2, 1, 2, 2, 2})
		equal(w, w.journal()[0].Lines[0], "2 changed; 2 fields cleared.")
	})
}

func TestTheWarningsOfAnAutomaticRunReachTheJournal(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Locale = "it-IT"
		w.save()
		var rows []string
		for i := range 22 {
			rows = append(rows, fmt.Sprintf("C%d;Firm %d;;12%d;", i, i, 10+i))
		}
		w.drop(rows...)
		result := w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Automatic: true}))
		journal := strings.Join(w.journal()[0].Lines, "\n")
		equal(w, []int{result.Warnings, strings.Count(journal, "Warning for C")}, []int{22, 20})
		w.contains(journal, "fails the check", "2 more rows have warnings")
	}, espotest.PracticeOnly())
}
