package engine_test

import (
	"strings"
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// sentToTheERP has a company typed into the CRM and sent, and gives its name and id.
func (out wayBack) sentToTheERP() (name, id string) {
	out.t.Helper()
	name = out.crm.Unique("Nuova")
	id = out.born(name)
	out.age()
	out.sends(report.Suspect, 1)
	out.accept(report.OK, 1)
	out.erpTakes(id + ";" + strings.ToUpper(name))
	return name, id
}

func TestARecordComesBackByItsIDWithNoTwinAndNoManualStep(t *testing.T) {
	scenario(t, func(w *world) {
		night, old := w.withIDs(), "A;"+w.crm.Unique("Alfa ")+";;;;"
		night(report.Counts{Create: 1}, old)
		out := w.wayBack()
		_, id := out.sentToTheERP()
		night(report.Counts{Unchanged: 1}, old) // the ERP takes its time
		out.sends(report.OK, 0)

		// Nothing but the id is left to know it by.
		back := "B;" + w.crm.Unique("Rossi ") + ";Udine;;;" + id
		night(report.Counts{Unchanged: 1, Update: 1}, old, back)
		w.holds("B", "id", id)
		w.holds("B", "billingAddressCity", "Udine")
		night(report.Counts{Unchanged: 2}, old, back)
		out.age()
		out.sends(report.OK, 0)
		equal(w, out.check().Counts.Send, 0)
		out.erpTakes()
	})
}

func TestWithNoIDARecordComesBackAsItsOwnLookAlike(t *testing.T) {
	scenario(t, func(w *world) {
		out := w.wayBack()
		name, id := out.sentToTheERP()
		back := "B;" + strings.ToUpper(name) + " S.R.L.;Udine;;"
		w.night(report.Counts{Reject: 1}, back)
		equal(w, w.rejects()[0].Others[0].ID, id)
		out.sends(report.OK, 0)

		w.answer(same("B", id))
		w.night(report.Counts{Update: 1}, back)
		w.holds("B", "id", id)
		out.age()
		out.sends(report.OK, 0)
		out.erpTakes()
	})
}

func TestARecordWithAnOpenLookAlikeWaitsUntilItIsSaidToBeDifferent(t *testing.T) {
	scenario(t, func(w *world) {
		out := w.wayBack()
		out.sentToTheERP()
		name := w.crm.Unique("Bianchi")
		id := out.born(name)
		row := "B;" + name + " snc;;;"
		w.night(report.Counts{Reject: 1}, row)
		out.age()
		w.contains(notes(out.sends(report.OK, 0)), "1 record waits")

		w.answer(report.Answers{Different: []string{"B"}})
		w.night(report.Counts{Create: 1}, row)
		out.sends(report.OK, 1)
		out.erpTakes(id + ";" + strings.ToUpper(name))
	})
}

func TestARecordOfAnotherSourceIsNewToAnIntegrationWithItsOwnKeyField(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.another("Account", w.in.Mapping[0])
		shop.in.KeyField = w.crm.AddField("Account", "shopKey", espotest.Values{"type": "varchar"})
		shop.save()
		shop.night(report.Counts{Create: 1}, "W1;Dal negozio;;;")
		out := w.wayBack()
		out.in.Only = nil
		out.save()
		out.age()
		out.sends(report.Suspect, 1)
		out.accept(report.OK, 1)
		out.erpTakes(w.crm.FindOne("Account", "name", "Dal negozio").ID() + ";DAL NEGOZIO")
	}, espotest.PracticeOnly())
}
