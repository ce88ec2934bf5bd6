package engine_test

import (
	"slices"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) finds(text string, keys ...string) report.Found {
	w.t.Helper()
	found, err := w.Find(w.ctx, w.in.ID, text)
	w.must(err)
	var got []string
	for _, match := range found.Matches {
		got = append(got, match.Key)
	}
	if !slices.Equal(got, keys) {
		w.t.Fatalf("%q finds %q, want %q; notes: %v", text, got, keys, found.Notes)
	}
	return found
}

func (w *world) customer(key string) report.Customer {
	w.t.Helper()
	customer, err := w.Customer(w.ctx, w.in.ID, key)
	w.must(err)
	return customer
}

func (w *world) fieldOf(key, name string) report.FieldValue {
	w.t.Helper()
	for _, field := range w.customer(key).Fields {
		if field.Field == name {
			return field
		}
	}
	w.t.Fatalf("%s has no %s", key, name)
	return report.FieldValue{}
}

func (w *world) putBack(key, name string) report.FieldValue {
	w.t.Helper()
	field := w.fieldOf(key, name)
	done, err := w.PutBack(w.ctx, w.customer(key), field, engine.RunOptions{})
	w.must(err)
	equal(w, done.Restored, 1)
	return field
}

func (w *world) isHeld(key string, parts ...string) {
	w.t.Helper()
	var text string
	for _, hold := range w.customer(key).Holds {
		text += hold.Why.Error() + "\n"
	}
	w.contains(text, parts...)
}

func TestACustomerIsFoundHoweverItIsTyped(t *testing.T) {
	scenario(t, func(w *world) {
		vat, rejectedVAT := w.crm.VAT(), w.crm.VAT()
		rows := []string{"C1;Caffè D'Angelo S.r.l.;Udine;" + vat + ";", "C10;Bora 100% Snc;Udine;;", "C-7;Angelo Bianchi;Udine;;"}
		w.night(report.Counts{Create: 3, Reject: 2}, append(rows, "R2;Sfasata Srl;Grado;;;in più", "R1;;Udine;"+rejectedVAT+";")...)
		for _, text := range []string{"caffe", "CAFFÈ", "d’angelo srl", "angelo caffè", vat, "IT " + vat[:5] + " " + vat[5:], vat[3:]} {
			w.finds(text, "C1")
		}
		equal(w, w.finds("c1", "C1", "C10").Meant()[0].Name, "Caffè D'Angelo S.r.l.")
		equal(w, len(w.finds("angelo", "C-7", "C1").Meant()), 0)
		w.finds("100%", "C10")
		w.finds("c-7", "C-7")
		for _, text := range []string{"", "%", "_", "udine", "nessuno"} {
			w.finds(text)
		}
		w.contains(w.finds(rejectedVAT, "R1").Matches[0].Rejected.Error(), "line 6 of clienti.csv")
		w.contains(w.finds("sfasata", "R2").Matches[0].Rejected.Error(), "line 5")
		w.isHeld("R1", "line 6 of clienti.csv is rejected", "no record")
		equal(w, len(w.customer("R1").Fields), 0)

		w.edit("C10", "name", "Tramontana")
		equal(w, w.finds("tramontana", "C10").Matches[0].Name, "Tramontana")
		equal(w, w.finds("bora", "C10").Matches[0].Name, "Tramontana")
		_, err := w.Customer(w.ctx, w.in.ID, "C2")
		w.fails(err, report.Say("find.unknown"))
	})
}

func TestAContactIsFoundByBothItsNames(t *testing.T) {
	scenario(t, func(w *world) {
		people := w.another("Contact", rule.MappingRow{Column: "first", Field: "firstName"}, rule.MappingRow{Column: "last", Field: "lastName"})
		people.save()
		people.put("people.csv", "code;first;last", "P1;Maria;Zanetti")
		people.run(report.Counts{Create: 1})
		people.edit("P1", "lastName", "Furlan")
		equal(w, people.finds("furlan maria", "P1").Matches[0].Name, "Maria Furlan")
	})
}

func TestEachFieldTellsWhereItsValueCameFrom(t *testing.T) {
	scenario(t, func(w *world) {
		first := w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;Ciao", "B;Beta;;;")
		w.put("clienti_2.csv", header, "B;Beta;;;", "A;Alfa;Grado;;Ciao")
		second := w.run(report.Counts{Update: 1, Unchanged: 1})
		told := func(name string) []any {
			f := w.fieldOf("A", name)
			return []any{f.Value, f.Origin, f.File, f.Line, f.Entry, f.Before, f.CanPutBack}
		}
		var none *string
		equal(w, told("name"), []any{"Alfa", report.FromSource, "clienti.csv", 2, first.RunID, none, false})
		equal(w, told("billingAddressCity"), []any{"Grado", report.FromSource, "clienti_2.csv", 3, second.RunID, new("Udine"), true})
		equal(w, told("cVatNumber"), []any{"", report.FromUnknown, "", 0, int64(0), none, false})

		w.edit("A", "description", "Chiamare lunedì")
		equal(w, told("cStatus"), []any{"Active", report.FromCreate, "", 0, first.RunID, none, false})
		equal(w, told("description"), []any{"Chiamare lunedì", report.FromEspo, "", 0, int64(0), new("Ciao"), false})
		note := w.fieldOf("A", "description")
		if note.Person == "" || time.Since(note.SavedAt).Abs() > time.Hour {
			w.t.Fatalf("saved by %q at %v", note.Person, note.SavedAt)
		}
		_, err := w.PutBack(w.ctx, w.customer("A"), note, engine.RunOptions{})
		w.fails(err, report.Say("find.back.not_ours"))

		w.night(report.Counts{Update: 1, Conflict: 1, ClosePending: 1}, "A;Alfa;Muggia;;Paga tardi")
		w.isHeld("A", "Paga tardi")
		w.isHeld("B", "waits for your yes")
		equal(w, w.fieldOf("A", "description").Person, note.Person)

		w.put("clienti.csv", "code;name", "N;Nuovo")
		w.tryRun()
		w.contains(w.finds("nuovo").Notes[0].Error(), "File rejected")
		w.isHeld("A", "File rejected")
	})
}

func TestOneValueIsPutBackAndTheNextNightDoesAsWasSaid(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Guard = lenient
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;Udine;;")
		rows := []string{"A;Alfa Srl;Grado;;Nota", "B;Beta;Grado;;"}
		w.night(report.Counts{Update: 2}, rows...)

		customer, city := w.customer("A"), w.fieldOf("A", "billingAddressCity")
		w.must(w.SetReadMode(w.ctx, w.in.ID, true))
		_, err := w.PutBack(w.ctx, customer, city, engine.RunOptions{})
		w.fails(err, engine.ErrReadMode)
		w.must(w.SetReadMode(w.ctx, w.in.ID, false))

		equal(w, w.putBack("A", "billingAddressCity").Afterwards.Code, "find.after.overwritten")
		w.holds("A", "billingAddressCity", "Udine")
		w.holds("A", "name", "Alfa Srl")
		w.holds("B", "billingAddressCity", "Grado")
		back := w.fieldOf("A", "billingAddressCity")
		equal(w, []any{back.Origin, back.Entry, *back.Before}, []any{report.FromUndo, w.journal()[0].ID, "Grado"})
		equal(w, w.state().Standing().Is(report.IsUndone), true)
		equal(w, w.putBack("A", "description").Afterwards.Code, "find.after.filled")
		w.night(report.Counts{Update: 1, Unchanged: 1}, rows...)
		w.holds("A", "billingAddressCity", "Grado")
		w.holds("A", "description", "Nota")

		w.edit("A", "description", "Mia")
		rows[0] = "A;Alfa Srl;Grado;;Altra"
		w.night(report.Counts{Unchanged: 2, Conflict: 1}, rows...)
		_, err = w.KeepSource(w.ctx, []int64{w.conflicts()[0].ID}, engine.RunOptions{})
		w.must(err)
		equal(w, w.putBack("A", "description").Afterwards.Code, "find.after.conflict")
		w.night(report.Counts{Unchanged: 2, Conflict: 1}, rows...)
		w.holds("A", "description", "Mia")

		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, rows[0])
		w.confirmCloses(1)
		equal(w, w.putBack("B", "cStatus").Afterwards.Code, "find.after.status")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, rows[0])
		w.holds("B", "cStatus", "Active")

		customer, city = w.customer("A"), w.fieldOf("A", "billingAddressCity")
		w.edit("A", "billingAddressCity", "Muggia")
		_, err = w.PutBack(w.ctx, customer, city, engine.RunOptions{})
		w.fails(err, report.Say("find.back.changed"))
		w.holds("A", "billingAddressCity", "Muggia")
	})
}

func TestPuttingBackOneAddressLeavesTheOther(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping = append(w.in.Mapping[:1], rule.MappingRow{Column: "mail", Field: "emailAddress"}, rule.MappingRow{Column: "pec", Field: "emailAddress", Type: "PEC"})
		w.save()
		mail := func(name string) string { return name + "@" + w.in.ID + ".example" }
		w.put("clienti.csv", "code;name;mail;pec", "A;Alfa;"+mail("a")+";"+mail("p"))
		w.run(report.Counts{Create: 1})
		w.put("clienti.csv", "code;name;mail;pec", "A;Alfa;"+mail("b")+";"+mail("q"))
		w.run(report.Counts{Update: 1})
		w.putBack("A", "emailAddress")
		equal(w, []string{w.fieldOf("A", "emailAddress").Value, w.fieldOf("A", "emailAddress:PEC").Value}, []string{mail("a"), mail("q")})
		equal(w, w.fieldOf("A", "emailAddress:PEC").Origin, report.FromSource)
	})
}

func TestWithoutEspoTheSearchGoesByWhatWasWritten(t *testing.T) {
	scenario(t, func(w *world) {
		vat := w.crm.VAT()
		w.night(report.Counts{Create: 1}, "A1;Alfa;Udine;"+vat+";")
		w.night(report.Counts{Update: 1}, "A1;Omega;Udine;"+vat+";")
		w.traffic.Inject(func(espotest.Request) espotest.Fault { return espotest.CutBefore })
		for _, text := range []string{"a1", "omega", "alfa", vat} {
			found := w.finds(text, "A1")
			equal(w, found.Matches[0].Name, "Omega")
			w.contains(found.Notes[0].Error(), "could not ask Espo")
		}
		name := w.fieldOf("A1", "name")
		equal(w, []any{w.customer("A1").Live, name.Value, name.CanPutBack}, []any{false, "Omega", false})
	})
}
