package engine_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// cutListedTexts has Espo cut texts at 500 characters, and gives a text of 2,000.
func (w *world) cutListedTexts() string {
	set := func(length int) error {
		return w.crm.Client.Call(context.Background(), http.MethodPut, "Settings", espotest.Values{"maxSelectTextAttributeLengthForList": length}, nil)
	}
	w.must(set(500))
	w.t.Cleanup(func() { w.must(set(crm.TextCut)) })
	return strings.Repeat("è", 2000)
}

func TestATextThatListsCutIsComparedAndPutBackWhole(t *testing.T) {
	scenario(t, func(w *world) {
		long := w.cutListedTexts()
		w.in.Mapping[3].Owner = rule.OwnerSource
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;"+long)
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
		w.night(report.Counts{Update: 1}, "A;Alfa;;;"+strings.Repeat("è", 500))
		w.undo(report.Undo{Restored: 1})
		w.holds("A", "description", long)

		w.night(report.Counts{Update: 1}, "A;Alfa;;;"+long+"2")
		w.edit("A", "description", long+"typed")
		w.undo(report.Undo{Kept: 1})
	})
}

func TestAConflictOverATextThatListsCutShowsItWhole(t *testing.T) {
	scenario(t, func(w *world) {
		long := w.cutListedTexts()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;"+long)
		w.night(report.Counts{Update: 1}, "A;Alfa;Udine;;"+long)
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;Udine;;"+long+"2")
		equal(w, w.conflicts()[0].Espo, long)
		settled, err := w.KeepSource(w.ctx, []int64{w.conflicts()[0].ID}, engine.RunOptions{})
		w.must(err)
		equal(w, settled, 1)
		w.holds("A", "description", long+"2")
	})
}
