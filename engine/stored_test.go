package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ruled gives a world on an entity of its own, whose scripts and Dynamic Logic disturb no other test.
// Its columns are the usual ones, with kind in place of vat.
func ruled(w *world, script, apiScript string) *world {
	entity := w.crm.AddEntity("ProductRules")
	for _, field := range []string{"city", "kind"} {
		w.crm.AddField(entity, field, espotest.Values{"type": "varchar"})
	}
	other := w.another(entity,
		rule.MappingRow{Column: "name", Field: "name"}, rule.MappingRow{Column: "city", Field: "city"},
		rule.MappingRow{Column: "vat", Field: "kind"}, rule.MappingRow{Column: "note", Field: "description", Owner: rule.OwnerEspo})
	other.in.Close = &rule.Close{Field: "status", Closed: "Closed", Open: "Active"}
	other.setScripts(script, apiScript)
	other.allowBulk(entity)
	return other
}

func (w *world) setScripts(script, apiScript string) {
	scripts := espotest.Values{"beforeSaveCustomScript": script, "beforeSaveApiScript": apiScript}
	w.crm.Call(http.MethodPost, "EntityManager/action/formula", espotest.Values{"scope": w.in.Entity, "data": scripts}, nil)
}

// setLogic gives a field a rule that holds while kind is "fixed", until the test ends.
func (w *world) setLogic(field, fieldType, logic string) {
	set := func(value any) {
		body := espotest.Values{"type": fieldType, "dynamicLogic" + logic: value}
		w.must(w.crm.Client.Call(context.WithoutCancel(w.ctx), http.MethodPut, "Admin/fieldManager/"+w.in.Entity+"/"+field, body, nil))
	}
	set(espotest.Values{"conditionGroup": []espotest.Values{{"type": "equals", "attribute": "kind", "value": "fixed"}}})
	w.t.Cleanup(func() { set(nil) })
}

// eachLane runs a test with writes that go one by one, and with the bulk lane.
func eachLane(t *testing.T, test func(w *world, bulk bool)) {
	t.Run("one by one", func(t *testing.T) { scenario(t, func(w *world) { test(w, false) }) })
	t.Run("bulk", func(t *testing.T) { scenario(t, func(w *world) { w.ShrinkLane(); test(w, true) }) })
}

func sixRows(format string) (rows []string) {
	for i := range 6 {
		rows = append(rows, fmt.Sprintf("C%d;"+format, i))
	}
	return rows
}

func TestAFormulasChangeOfFormIsNoDifference(t *testing.T) {
	eachLane(t, func(w *world, bulk bool) {
		w = ruled(w, `name = string\upperCase(name); description = string\upperCase(description);`, "")
		w.traffic.Reset()
		first := w.night(report.Counts{Create: 6}, sixRows("Alfa;Udine;;a note")...)
		equal(w, []any{first.Bulk, w.singleWrites() == 0, first.Warnings}, []any{bulk, bulk, 0})
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 6})

		// A person's save of another field is no drift in this one.
		w.edit("C2", "status", "Active")
		w.night(report.Counts{Unchanged: 6}, sixRows("Alfa;Udine;;a note")...)

		w.night(report.Counts{Update: 6}, sixRows("Beta;Udine;;a note")...)
		w.edit("C1", "name", "Mine")
		w.undo(report.Undo{Restored: 5, Kept: 1})
		w.holds("C0", "name", "ALFA")
		w.holds("C1", "name", "MINE")
		w.night(report.Counts{Update: 1, Unchanged: 5}, sixRows("ALFA;Udine;;a note")...)
	})
}

func TestAFormulaThatCameLaterCostsOneWriteAtMost(t *testing.T) {
	scenario(t, func(w *world) {
		w = ruled(w, "", "")
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;Udine;;")
		w.setScripts(`name = string\upperCase(name);`, "")
		w.edit("B", "description", "saved by a person")
		w.night(report.Counts{Update: 1, Unchanged: 1, Drift: 1}, "A;Alfa;Roma;;", "B;Beta;Udine;;")
		w.ended(w.check(), report.OK, report.Counts{Update: 1, Unchanged: 1})
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 2})
	})
}

func TestAFormulasResultIsLearnedWhenTheAnswerWasLost(t *testing.T) {
	scenario(t, func(w *world) {
		w = ruled(w, `name = string\upperCase(name); description = string\upperCase(description);`, "")
		for _, row := range []string{"A;Alfa;;;a note", "A;Beta;;;a note"} {
			w.drop(row)
			w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.CutAfter)
			w.ended(w.tryRun(), report.Failed, report.Counts{})
			w.run(report.Counts{Unchanged: 1})
		}
		w.undo(report.Undo{Restored: 1})
		w.holds("A", "name", "ALFA")
	})
}

func TestAValueThatAFormulaReplacesIsToldOfAndOneThatItDropsIsAReject(t *testing.T) {
	eachLane(t, func(w *world, _ bool) {
		w = ruled(w, `if (city == 'UD') { city = 'Udine'; } if (kind == 'fixed') { city = 'Roma'; status = 'Active'; }`, "")
		rows := slices.Concat([]string{"C0;Alfa;UD;;", "C1;Alfa;Roma;fixed;"}, sixRows("Alfa;Pisa;;")[2:])
		w.contains(fmt.Sprint(w.rows(w.night(report.Counts{Create: 6}, rows...), report.Create)[0].Warnings), "another value in city")
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 6})

		w.drop(slices.Concat([]string{"C0;Beta;Bari;;", "C1;Beta;Bari;fixed;"}, sixRows("Beta;Bari;;")[2:])...)
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Update: 5, Reject: 1})), "C1: ", "did not keep the value of city")
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 5, Reject: 1})
		w.undo(report.Undo{Restored: 11})
		w.holds("C1", "name", "Alfa")

		w.night(report.Counts{Unchanged: 5, ClosePending: 1}, slices.Concat([]string{"C0;Alfa;Udine;;"}, rows[2:])...)
		w.closeIsRefused()
	})
}

func TestAFieldThatDynamicLogicHoldsIsARejectInThePreviewAndOnBothLanes(t *testing.T) {
	eachLane(t, func(w *world, bulk bool) {
		w = ruled(w, "", "")
		w.setLogic("city", "varchar", "ReadOnlySaved")
		w.setLogic("status", "enum", "ReadOnlySaved")
		w.night(report.Counts{Create: 6}, append(sixRows("Alfa;Udine;;")[:5], "F;Alfa;Udine;fixed;")...)
		moved := append(sixRows("Alfa;Roma;;")[:5], "F;Alfa;Roma;fixed;")
		result := w.night(report.Counts{Update: 5, Reject: 1}, moved...)
		w.contains(w.reasons(result), "F: ", "read-only saved state", "kind")
		equal(w, []any{result.Bulk, w.rejects()[0].Field}, []any{bulk, "city"})
		w.holds("F", "city", "Udine")
		w.night(report.Counts{Unchanged: 5, Reject: 1}, moved...)

		w.night(report.Counts{Unchanged: 5, ClosePending: 1}, moved[:5]...)
		w.closeIsRefused()
		w.holds("F", "status", "Active")
	})
}

func TestAFieldDroppedByARuleThatCameAfterTheReadIsAReject(t *testing.T) {
	scenario(t, func(w *world) {
		w = ruled(w, "", "")
		w.night(report.Counts{Create: 1}, "F;Alfa;Udine;fixed;")
		w.drop("F;Beta;Roma;fixed;")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.setLogic("city", "varchar", "ReadOnlySaved") }))
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Reject: 1})), "did not keep the value of city")
		w.undo(report.Undo{Restored: 1})
		w.holds("F", "name", "Alfa")
	})
}

func TestAFieldThatDynamicLogicRequiresIsForeseen(t *testing.T) {
	eachLane(t, func(w *world, _ bool) {
		w = ruled(w, "", "")
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;fixed;", "B;Beta;;;")
		w.setLogic("city", "varchar", "Required")
		w.traffic.Reset()
		rows := append(sixRows("Alfa;;;"), "A;Alfa;;fixed;", "B;Beta;;fixed;", "N;New;;fixed;", "M;New;Pisa;fixed;")
		w.contains(w.reasons(w.night(report.Counts{Create: 7, Reject: 3}, rows...)), "A: ", "B: ", "N: ", "“required”")
		// Espo agrees with what was foreseen.
		w.fails(w.crm.Client.Update(w.ctx, w.in.Entity, w.record("B").ID(), espotest.Values{"kind": "fixed"}.Record(), 0), report.Say("espo.refused_required"))
	})
}

func TestAnAPIScriptsRefusalIsOneRowsRejectWhateverItsBody(t *testing.T) {
	scenario(t, func(w *world) {
		w = ruled(w, "", `if (city == 'a') { recordService\throwForbidden('Not there', list('x')); }
			if (city == 'b') { recordService\throwForbidden('', 'Ask Anna'); }
			if (city == 'c') { recordService\throwForbidden(); }`)
		w.drop("A;Alfa;a;;", "B;Beta;b;;", "C;Gamma;c;;", "D;Delta;d;;")
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Create: 1, Reject: 3})), "Not there", "Ask Anna")
		equal(w, w.files(), nil)
	})
}

func TestAnEditJustBeforeAnImportIsNotLostToUndo(t *testing.T) {
	eachLane(t, func(w *world, bulk bool) {
		w = ruled(w, "", "")
		w.must(w.Set(w.ctx, "parallel", "1"))
		w.night(report.Counts{Create: 6}, sixRows("Alfa;Udine;;")...)
		w.drop(sixRows("Alfa;Roma;;")...)
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.edit("C3", "city", "Pisa") }))
		equal(w, w.ended(w.tryRun(), report.OK, report.Counts{Update: 6}).Bulk, bulk)
		w.holds("C3", "city", "Roma")
		w.undo(report.Undo{Restored: 6})
		w.holds("C3", "city", "Pisa")
	})
}

func (w *world) closeIsRefused() {
	w.t.Helper()
	_, err := w.Closes(w.ctx, w.in.ID)
	w.must(err)
	closed, err := w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
	w.fails(err, report.Say("closing.some_refused"))
	equal(w, closed, 0)
}
