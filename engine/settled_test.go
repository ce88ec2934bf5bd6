package engine_test

import (
	"testing"

	"nesso/engine"
	"nesso/engine/report"
)

// oneConflict has a person and the ERP both change a note, on a night that also writes the record's city.
func oneConflict(w *world) []int64 {
	w.night(report.Counts{Create: 1}, "C1;Alba;Udine;;first")
	w.edit("C1", "description", "Call Monday")
	w.night(report.Counts{Update: 1, Conflict: 1}, "C1;Alba;Roma;;Pays late")
	return []int64{w.conflicts()[0].ID}
}

func (w *world) settled() []report.Settled {
	w.t.Helper()
	settled, err := w.Settled(w.ctx, w.in.ID)
	w.must(err)
	return settled
}

func TestAConflictNamesThePersonWhomNessosOwnWriteHides(t *testing.T) {
	scenario(t, func(w *world) {
		oneConflict(w)
		w.must(w.RefreshConflicts(w.ctx, w.in.ID))
		conflict, rec := w.conflicts()[0], w.record("C1")
		if conflict.EditedBy == "" || conflict.EditedBy == rec.Text("modifiedByName") || conflict.EditedAt.IsZero() {
			w.t.Errorf("edited by %q at %v, and Nesso is %q", conflict.EditedBy, conflict.EditedAt, rec.Text("modifiedByName"))
		}
	})
}

func TestBothTextsAreKeptAndNotRaisedAgain(t *testing.T) {
	scenario(t, func(w *world) {
		_, err := w.KeepBoth(w.ctx, oneConflict(w), engine.RunOptions{})
		w.must(err)
		w.holds("C1", "description", "Call Monday\nPays late")
		w.night(report.Counts{Update: 1}, "C1;Alba;Pisa;;Pays late")
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "C1;Alba;Pisa;;Pays on time")
		equal(w, len(w.settled()), 0)
	})
}

func TestEachChoiceCanBeTakenBack(t *testing.T) {
	scenario(t, func(w *world) {
		ids, options := oneConflict(w), engine.RunOptions{}
		w.edit("C1", "billingAddressCity", "Typed by hand")
		for _, choose := range []func() (int, error){
			func() (int, error) { return 1, w.KeepEspo(w.ctx, ids) },
			func() (int, error) { return w.KeepSource(w.ctx, ids, options) },
			func() (int, error) { return w.KeepBoth(w.ctx, ids, options) },
		} {
			_, err := choose()
			w.must(err)
			equal(w, []int{len(w.conflicts()), len(w.settled())}, []int{0, 1})
			back, err := w.Unsettle(w.ctx, ids, options)
			w.must(err)
			equal(w, []int{back, len(w.conflicts()), len(w.settled())}, []int{1, 1, 0})
			w.holds("C1", "description", "Call Monday")
		}
		w.drop("C1;Alba;Roma;;Pays late")
		equal(w, w.tryRun().Counts.Update, 0)
		w.holds("C1", "billingAddressCity", "Typed by hand")
		equal(w, len(w.conflicts()), 1)
	})
}

func TestTakingAChoiceBackLeavesALaterEdit(t *testing.T) {
	scenario(t, func(w *world) {
		ids := oneConflict(w)
		_, err := w.KeepSource(w.ctx, ids, engine.RunOptions{})
		w.must(err)
		w.edit("C1", "description", "Paid today")
		_, err = w.Unsettle(w.ctx, ids, engine.RunOptions{})
		w.fails(err, report.Say("settle.espo_moved"))
		w.holds("C1", "description", "Paid today")
		w.must(w.Forget(w.ctx, w.in.ID, "C1"))
		equal(w, len(w.settled()), 0)
	})
}
