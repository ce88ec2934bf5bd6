package engine_test

import (
	"strings"
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// withIDs has the world's rows end with the record's id.
func (w *world) withIDs() (night func(want report.Counts, rows ...string) string) {
	w.in.EspoID = "id crm"
	w.save()
	return func(want report.Counts, rows ...string) string {
		w.t.Helper()
		w.put("clienti.csv", append([]string{"code;name;city;vat;note;ID CRM"}, rows...)...)
		w.ended(w.preview(), report.OK, want)
		return w.reasons(w.run(want))
	}
}

func TestARowThatNamesAKeylessRecordIsTiedToItAndStaysSoAfterAnUndo(t *testing.T) {
	scenario(t, func(w *world) {
		night, name, vat := w.withIDs(), w.crm.Unique("Alfa "), w.crm.VAT()
		id := w.crm.Create("Account", espotest.Values{"name": name, "billingAddressCity": "Udine", "cVatNumber": vat, "description": "Typed"})
		row := "A;" + name + ";Trieste;" + vat + ";From the ERP;"
		night(report.Counts{Update: 1, Conflict: 1, Create: 1}, row+" "+strings.ToUpper(id), "B;"+w.crm.Unique("Beta ")+";;;;0")
		equal(w, w.record("A").ID(), id)
		w.holds("A", "billingAddressCity", "Trieste")
		w.holds("A", "description", "Typed")

		w.undo(report.Undo{Restored: 1, Created: 1})
		w.holds("A", "billingAddressCity", "Udine")
		equal(w, w.record("A").ID(), id)
	})
}

func TestTheIDCountsForNothingOnceTheCodeHasARecord(t *testing.T) {
	scenario(t, func(w *world) {
		name := w.crm.Unique("Alfa ")
		w.night(report.Counts{Create: 1}, "A;"+name+";Udine;;")
		other := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Other ")})
		night := w.withIDs()
		w.edit("A", "billingAddressCity", "Typed")
		night(report.Counts{Unchanged: 1, Drift: 1}, "A;"+name+";Udine;;;"+other)
		w.startAfresh()
		night(report.Counts{Update: 1}, "A;"+name+";Udine;;;"+other)
		equal(w, w.crm.Get("Account", other).Text(w.keyField()), "")
	})
}

func TestAnIDThatIsUnknownTakenOrRepeatedRejectsItsRow(t *testing.T) {
	scenario(t, func(w *world) {
		night, first := w.withIDs(), "A;"+w.crm.Unique("Alfa ")+";;;;"
		night(report.Counts{Create: 1}, first)
		free := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Free ")})
		rows := []string{first, "B;Beta;;;;6b0000000000000ff", "C;Gamma;;;;" + w.record("A").ID(), "D;Delta;;;;" + free, "E;Eta;;;;" + free, "F;Zeta;;;;" + strings.Repeat("x", 9000)}
		w.contains(night(report.Counts{Unchanged: 1, Reject: 5}, rows...),
			"B: The column “id crm” holds “6b0000000000000ff”", "already has the key "+w.in.KeyPrefix()+"A", "so does the row of E", "so does the row of D")
		equal(w, w.crm.Get("Account", free).Text(w.keyField()), "")

		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"B"}))
		night(report.Counts{Unchanged: 1, Create: 1, Update: 1}, rows[0], rows[1], rows[3])
		equal(w, w.record("D").ID(), free)
	})
}

func TestALinkByIDWhoseAnswerIsLostIsFoundAgain(t *testing.T) {
	for name, fault := range map[string]espotest.Fault{"before": espotest.CutBefore, "after": espotest.CutAfter} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				w.withIDs()
				name := w.crm.Unique("Alfa ")
				id := w.crm.Create("Account", espotest.Values{"name": name, "billingAddressCity": "Udine"})
				w.put("clienti.csv", "code;name;city;vat;note;id crm", "A;"+name+";Trieste;;;"+id)
				w.traffic.Inject(func(r espotest.Request) espotest.Fault {
					if r.Writes() {
						return fault
					}
					return nil
				})
				equal(w, w.tryRun().Status, report.Failed)
				w.traffic.Inject(nil)
				equal(w, w.tryRun().Status, report.OK)
				equal(w, w.record("A").ID(), id)
				w.undo(report.Undo{Restored: 1})
				w.holds("A", "billingAddressCity", "Udine")
			})
		})
	}
}
