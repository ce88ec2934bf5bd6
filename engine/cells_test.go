package engine_test

import (
	"bytes"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// withPhones maps the last column to the phone number.
func (w *world) withPhones() {
	w.in.Mapping[3] = rule.MappingRow{Column: "note", Field: "phoneNumber"}
	w.save()
}

func (w *world) correct(key, column, value string) {
	w.t.Helper()
	w.must(w.Correct(w.ctx, w.in.ID, report.Correction{Key: key, Column: column, Value: value}))
}

func (w *world) corrections() (told []string) {
	w.t.Helper()
	corrections, err := w.Corrections(w.ctx, w.in.ID)
	w.must(err)
	for _, c := range corrections {
		told = append(told, c.Key+" "+c.Column+": "+c.Sent+" > "+c.Value)
	}
	return told
}

func (w *world) exportRejects() string {
	w.t.Helper()
	var export bytes.Buffer
	_, err := w.ExportRejects(w.ctx, w.in.ID, report.Wording{Language: report.English}, &export)
	w.must(err)
	return export.String()
}

func TestABadCellIsLeftOutAndListedUntilItIsMended(t *testing.T) {
	scenario(t, func(w *world) {
		w.withPhones()
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;040 5550100")
		rows := []string{"A;Alfa Srl;#N/D;;chiedere", "B;Beta;Roma;;02 555013/14"}
		equal(w, w.night(report.Counts{Create: 1, Update: 1, CellReject: 3}, rows...).NewCellRejects, 3)
		w.holds("A", "name", "Alfa Srl")
		w.holds("A", "billingAddressCity", "Udine")
		w.holds("A", "phoneNumber", "+390405550100")
		equal(w, w.state().NewCellRejects, 3)

		w.edit("A", "name", "Typed")
		w.traffic.Reset()
		equal(w, w.night(report.Counts{Unchanged: 2, CellReject: 3, Drift: 1}, rows[1], rows[0]).NewCellRejects, 0)
		equal(w, w.traffic.Writes(), 0)
		state, first := w.state(), w.rejects()[0]
		equal(w, []int{state.Rejects, state.CellRejects, state.NewCellRejects}, []int{0, 3, 0})
		equal(w, []any{first.Level, first.Key, first.Line, first.Field}, []any{report.CellLevel, "B", 2, "phoneNumber"})

		equal(w, w.night(report.Counts{Update: 1, CellReject: 1, ClosePending: 1}, "A;Alfa Srl;Trieste;;in sede").NewCellRejects, 1)
		equal(w, len(w.rejects()), 1)
		w.night(report.Counts{Update: 1, ClosePending: 1}, "A;Alfa Srl;Trieste;;")
		w.holds("A", "phoneNumber", "")
		equal(w, w.rejects(), nil)
	})
}

func TestOnBadChoosesAndASkippedLinkIsMadeOnceItsRecordExists(t *testing.T) {
	scenario(t, func(w *world) {
		w = w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"},
			rule.MappingRow{Column: "city", Field: "account", OnBad: rule.SkipCell},
			rule.MappingRow{Column: "vat", Field: "emailAddress", OnBad: rule.RejectRow})
		w.save()
		firm := w.crm.Unique("Firm ")
		rows := []string{"A;Rossi;" + firm + ";;", "B;Verdi;;no address;"}
		w.night(report.Counts{Create: 1, Reject: 1, CellReject: 1}, rows...)
		w.edit("A", "lastName", "Typed")
		account := w.crm.Create("Account", espotest.Values{"name": firm})
		w.night(report.Counts{Update: 1, Reject: 1, Drift: 1}, rows...)
		w.holds("A", "accountId", account)
		w.holds("A", "lastName", "Typed")
		equal(w, len(w.rejects()), 1)
	})
}

func TestARowShowsAllItsFaults(t *testing.T) {
	scenario(t, func(w *world) {
		w.withPhones()
		vat := w.crm.VAT()
		w.night(report.Counts{Create: 1}, "A;Alfa;;"+vat+";")
		w.night(report.Counts{Unchanged: 1, Reject: 2}, "A;Alfa;;"+vat+";", "B;;#RIF!;"+vat+";chiedere", "C;Gamma;;1,23457E+10;")
		reject := w.rejects()[0]
		w.contains(reject.Message.Error(), "is required", "#RIF!", "chiedere", "already present")
		equal(w, reject.ToCorrect(), []string{"name", "city", "note", "vat"})
	})
}

func TestACorrectionStandsWhileTheSourceSendsTheSameText(t *testing.T) {
	scenario(t, func(w *world) {
		w.withPhones()
		rows := []string{"A;a<b;Udine;;", "B;Beta;;;chiedere", "C;Gamma;;;in sede"}
		w.night(report.Counts{Create: 2, Reject: 1, CellReject: 2}, rows...)
		success := w.state().LastSuccess
		for code, c := range map[string]report.Correction{
			"correct.still_bad": {Key: "B", Column: "note", Value: "boh"}, "correct.not_rejected": {Key: "Z", Column: "note"},
			"correct.identity": {Key: "A", Column: "code"}, "correct.no_column": {Key: "A", Column: "zip"},
			"correct.required": {Key: "A", Column: "name", LeaveOut: true},
		} {
			w.fails(w.Correct(w.ctx, w.in.ID, c), report.Say(code))
		}
		w.correct("A", "NAME", "Alfa")
		w.correct("B", "note", "040 5550100")
		w.must(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "C", Column: "note", LeaveOut: true}))
		w.run(report.Counts{Create: 1, Update: 1, Unchanged: 1})
		w.holds("B", "phoneNumber", "+390405550100")
		equal(w, w.state().LastSuccess, success)
		w.run(report.Counts{})

		w.night(report.Counts{Unchanged: 3}, rows...)
		w.night(report.Counts{Update: 1, Unchanged: 2, CellReject: 1}, "A;a<b;Roma;;", "B;Beta;;;040 5550100", "C;Gamma;;;altro")
		w.holds("A", "name", "Alfa")
		equal(w, w.corrections(), []string{"A name: a<b > Alfa"})

		_, err := w.RemoveCorrections(w.ctx, w.in.ID, report.Correction{Key: "A"})
		w.must(err)
		w.night(report.Counts{Reject: 1, Unchanged: 2}, "A;a<b;Roma;;", "B;Beta;;;040 5550100", "C;Gamma;;;")
		w.correct("A", "name", "Alfa")
		w.must(w.Forget(w.ctx, w.in.ID, "A"))
		equal(w, w.corrections(), nil)
	})
}

func TestACorrectedRowGivesWayToTheNextList(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Reject: 2}, "A;;Udine;;", "B;;;;")
		w.correct("A", "name", "Alfa")
		w.correct("B", "name", "Beta")
		w.night(report.Counts{Create: 1}, "A;;Roma;;")
		w.holds("A", "billingAddressCity", "Roma")
		equal(w, w.rejects(), nil)
	})
}

func TestAnOldExportBringsItsEditsAndNothingElse(t *testing.T) {
	scenario(t, func(w *world) {
		w.withPhones()
		w.night(report.Counts{Create: 2, Reject: 2, CellReject: 2}, "A;a<b;Udine;;", "B;Beta;Udine;;chiedere", "C;;Udine;;", "D;Delta;Udine;;boh")
		export := strings.NewReplacer("A;a<b", "A;Alfa", "Beta;Udine;;chiedere", "Beta Srl;Udine;;040 5550100", "C;;", "C;Old;", ";boh;", ";040 5550101;").Replace(w.exportRejects())
		rows := []string{"A;a<b;Roma;;", "B;Beta;Roma;;chiedere", "C;Gamma;Roma;;", "D;Delta;Udine;;altro"}
		w.night(report.Counts{Create: 1, Update: 1, Unchanged: 1, Reject: 1, CellReject: 2}, rows...)

		w.put("scarti.csv", export)
		w.contains(notes(w.run(report.Counts{Create: 1, Update: 1, Unchanged: 1, CellReject: 1})), "1 row of scarti.csv is passed over", "D: the export's “note” is not taken")
		equal(w, w.corrections(), []string{"A name: a<b > Alfa", "B name: Beta > Beta Srl", "B note: chiedere > 040 5550100"})
		for _, code := range []string{"A", "B", "C"} {
			w.holds(code, "billingAddressCity", "Roma")
		}
		w.holds("C", "name", "Gamma")
		w.night(report.Counts{Unchanged: 4, CellReject: 1}, rows...)
	})
}

func TestAnExportThatWaitsBesideANewerListCorrectsThatListsRow(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Reject: 2}, "A;;Udine;;", "B;Via Roma; 3;Udine;;")
		export := strings.NewReplacer("A;;", "A;Alfa;", "Via Roma;' 3;Udine", "Via Roma 3;Udine;", ";?\r", ";\r").Replace(w.exportRejects())
		w.drop("A;;Roma;;", "B;Via Roma; 3;Udine;;")
		w.put("scarti.csv", export)
		w.run(report.Counts{Create: 2, Reject: 1})
		w.holds("A", "billingAddressCity", "Roma")
		w.holds("B", "name", "Via Roma 3")
	})
}

func TestAnExportWithNoStampIsBelievedOnlyAboutItsFault(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Reject: 1}, "A;;Udine;;")
		w.night(report.Counts{Reject: 1}, "A;;Roma;;")
		w.put("scarti.csv", header+";nesso_field", "A;Alfa;Udine;;;name")
		w.run(report.Counts{Create: 1})
		w.holds("A", "billingAddressCity", "Roma")
	})
}

func TestWriteBackLeavesABadOrCorrectedCellItsText(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"city"}
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;Udine;;")
		rows := []string{"A;Alfa;#N/A;;", "B;Beta;#N/A;;"}
		w.night(report.Counts{Unchanged: 2, CellReject: 2}, rows...)
		w.correct("B", "city", "Roma")
		w.night(report.Counts{Unchanged: 1, Update: 1, CellReject: 1}, rows...)
		w.edit("B", "billingAddressCity", "Typed")
		w.night(report.Counts{Update: 1, Unchanged: 1}, "A;Alfa;;;", rows[1])
	})
}

func TestCorrectingACallsCellBringsBackNoOlderValue(t *testing.T) {
	scenario(t, func(w *world) {
		w.withPhones()
		call := w.listenAs(rule.Webhook)
		w.must(call("", `{"code":"A","name":"Alfa","city":"Udine","note":"chiedere"}`))
		w.run(report.Counts{Create: 1, CellReject: 1})
		w.must(call("", `{"code":"A","city":"Roma"}`))
		w.run(report.Counts{Update: 1})
		w.correct("A", "note", "040 5550100")
		w.run(report.Counts{Update: 1})
		w.holds("A", "billingAddressCity", "Roma")
		equal(w, w.rejects(), nil)
	})
}

func TestCorrectingACellBringsBackNothingThatWasTakenBack(t *testing.T) {
	scenario(t, func(w *world) {
		w.withPhones()
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		rows := []string{"A;Alfa;Wrong;;chiedere", "B;Beta;;;in sede"}
		bad := w.night(report.Counts{Create: 1, Update: 1, CellReject: 2}, rows...).RunID
		w.crm.Own("Account", w.record("B").ID())
		w.rewind(engine.Rewinding{Entry: bad, Withdraw: true}, report.Undo{Restored: 1, Withdrawn: 1})
		w.fails(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "B", Column: "note"}), report.Say("correct.not_rejected"))

		w.correct("A", "note", "040 5550100")
		w.run(report.Counts{Update: 1})
		w.holds("A", "phoneNumber", "+390405550100")
		w.holds("A", "billingAddressCity", "Udine")
		w.night(report.Counts{Update: 1}, rows[0])
		w.holds("A", "billingAddressCity", "Wrong")
	})
}
