package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

func (w *world) nothingToUndo() {
	w.t.Helper()
	_, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
	w.fails(err, engine.ErrNothingToUndo)
}

func TestUndoKeepsWhatChangedSinceAndNeverStepsFurtherBack(t *testing.T) {
	scenario(t, func(w *world) {
		w.nothingToUndo()
		w.night(report.Counts{Create: 2}, "A;Alfa;One;;", "B;Beta;One;;")
		w.night(report.Counts{Update: 2}, "A;Alfa;Two;;", "B;Beta;Two;;")
		last := []string{"A;Alfa;Three;;", "B;Renamed;Three;;"}
		w.night(report.Counts{Update: 2}, last...)
		w.night(report.Counts{Unchanged: 2}, last...)
		w.edit("B", "billingAddressCity", "Typed")

		w.undo(report.Undo{Restored: 2, Kept: 1})
		w.holds("A", "billingAddressCity", "Two")
		w.holds("B", "billingAddressCity", "Typed")
		w.holds("B", "name", "Beta")
		w.nothingToUndo()
		w.night(report.Counts{Update: 2}, last...)
	})
}

func TestUndoLeavesAReopenedRecordOpenAndMakesAnUndoneCloseAsk(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 3}, "A;Alfa;;;", "B;Beta;One;;", "C;Gamma;;;")
		w.night(report.Counts{Unchanged: 2, ClosePending: 1}, "A;Alfa;;;", "C;Gamma;;;")
		w.confirmCloses(1)
		w.night(report.Counts{Unchanged: 1, Reopen: 1, Close: 1}, "A;Alfa;;;", "B;Beta;Two;;")

		w.undo(report.Undo{Restored: 2, Reopened: 1})
		w.holds("B", "cStatus", "Active")
		w.holds("B", "billingAddressCity", "One")
		w.holds("C", "cStatus", "Active")
		w.night(report.Counts{Unchanged: 1, Close: 1, ClosePending: 1}, "B;Beta;One;;")
	})
}

func TestUndoTakesARunWithTheInterruptedOneThatItCompleted(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "parallel", "1"))
		w.night(report.Counts{Create: 3}, "A;Alfa;One;;", "B;Beta;One;;", "C;Gamma;One;;")
		w.drop("A;Alfa;Two;;", "B;Beta;Two;;", "C;Gamma;Two;;")
		w.traffic.FailOnce(espotest.Request.Writes, 1, espotest.CutAfter)
		w.ended(w.tryRun(), report.Failed, report.Counts{Update: 1})
		w.night(report.Counts{Update: 2, Unchanged: 1}, "A;Alfa;Three;;", "B;Beta;Two;;", "C;Gamma;Two;;")

		w.traffic.FailOnce(espotest.Request.Writes, 1, espotest.CutAfter)
		done, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("espo.cut"))
		equal(w, done, report.Undo{Restored: 1})
		done, err = w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		equal(w, done, report.Undo{Restored: 1})
		for _, code := range []string{"A", "B", "C"} {
			w.holds(code, "billingAddressCity", "One")
		}
		w.nothingToUndo()
	})
}

func TestOldHistoryIsPrunedButTheLastUndoableRunStays(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;One;;")
		w.night(report.Counts{Update: 1}, "A;Alfa;Two;;")
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;Two;;")
		w.must(w.Set(w.ctx, "keep_days", "7"))
		w.must(w.Prune(w.ctx))
		equal(w, len(w.journal()), 3)
		w.wait(8 * 24 * time.Hour)
		w.must(w.Prune(w.ctx))
		equal(w, len(w.journal()), 1)
		equal(w, w.journal()[0].Undoable, true)
		w.undo(report.Undo{Restored: 1})
	})
}

func TestForgetRemovesAKeysValuesFromTheDataFolderAndLeavesEspo(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Private name;Private city;;Private note", "B;Beta;;;")
		w.night(report.Counts{Update: 1, Unchanged: 1, Conflict: 1}, "A;Private name;Private town;;Private remark", "B;Beta;;;")
		w.must(w.night(report.Counts{Reject: 1, Unchanged: 1}, "A;Private <name;;;", "B;Beta;;;").Close())
		w.traffic.Reset()
		w.must(w.Forget(w.ctx, w.in.ID, "A"))
		equal(w, len(w.traffic.Requests(nil)), 0)

		files, err := filepath.Glob(filepath.Join(w.Dir(), "nesso.db*"))
		w.must(err)
		for _, file := range files {
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("Private")) {
				w.t.Errorf("%s still holds the key's values", file)
			}
		}
		history, err := w.History(w.ctx, w.in.ID, "B")
		w.must(err)
		equal(w, len(history), 1)
		w.holds("A", "billingAddressCity", "Private town")
	})
}
