package engine_test

import (
	"net/http"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

func TestWhatEspoRefusesStaysUndoable(t *testing.T) {
	locked := `{"messageTranslation":{"label":"cannotModifyLockedRecord","data":{"field":"City"}}}`
	for reason, fault := range map[string]espotest.Fault{
		"internal error": espotest.Answer(http.StatusInternalServerError, ""),
		"is locked":      espotest.Answer(http.StatusConflict, locked, "X-Status-Reason", "cannotModifyLockedRecord"),
	} {
		t.Run(reason, func(t *testing.T) {
			scenario(t, func(w *world) {
				_, _, night := w.threeNights()
				id := w.record("B").ID()
				w.traffic.Inject(func(r espotest.Request) espotest.Fault {
					if r.Writes() && r.Path == "Account/"+id {
						return fault
					}
					return nil
				})
				for range 3 {
					done, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
					equal(w, []bool{err != nil, done.Kept > 0, w.takenBack(night).Partly}, []bool{true, false, true})
					equal(w, w.journal()[0].Status, report.Failed)
					w.contains(w.lastSaid(), reason)
					w.cities("Two", "Three", "Two")
				}

				w.traffic.Reset()
				w.undo(report.Undo{Restored: 1})
				w.cities("Two", "Two", "Two")
				equal(w, w.takenBack(night).Undone, true)
				w.nothingToUndo()
			})
		})
	}
}

func TestACorrectedRejectFileIsUndoneWithItsNight(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;One;;", "B;Beta;One;;")
		w.night(report.Counts{Update: 1, Reject: 1}, "A;Alfa;Two;;", "B;;Two;;")
		w.put("rejects.csv", header+";nesso_line;nesso_reason", "B;Beta;Two;;;3;x")
		w.run(report.Counts{Update: 1})

		w.undo(report.Undo{Restored: 2})
		w.holds("A", city, "One")
		w.holds("B", city, "One")
	})
}

func TestAnEntryThatIsUndoneIsNotUndoableThoughItsNightIs(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;One;;", "B;Beta;One;;")
		w.night(report.Counts{Update: 1, Reject: 1}, "A;Alfa;Two;;", "B;;Two;;")
		w.put("rejects.csv", header+";nesso_line;nesso_reason", "B;Beta;Two;;;3;x")
		w.run(report.Counts{Update: 1})
		id := w.record("B").ID()
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			if r.Writes() && r.Path == "Account/"+id {
				return espotest.Answer(http.StatusForbidden, `{"message":"Not today"}`)
			}
			return nil
		})

		_, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		corrected, night := w.journal()[1], w.journal()[2]
		equal(w, []bool{err != nil, night.Undone, night.Undoable}, []bool{true, true, false})
		equal(w, []bool{corrected.Undone, corrected.Undoable}, []bool{false, true})
	})
}
