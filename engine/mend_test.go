package engine_test

import (
	"os"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) causes() []report.Cause {
	w.t.Helper()
	causes, err := w.Causes(w.ctx, w.in.ID)
	w.must(err)
	return causes
}

// offered gives the one remedy of the first open reject.
func (w *world) offered(kind report.RemedyKind) report.Remedy {
	w.t.Helper()
	why := w.rejects()[0].Message
	remedies := report.Remedies(why)
	if len(remedies) != 1 || remedies[0].Kind != kind {
		w.t.Fatalf("%q offers %+v, want %s", why.Error(), remedies, kind)
	}
	return remedies[0]
}

func (w *world) runMended(want report.Counts) {
	w.t.Helper()
	result, err := w.RunMended(w.ctx, w.in.ID, engine.RunOptions{})
	if w.must(err); result == nil {
		w.t.Fatal("no row was run")
	}
	w.ended(w.keep(result, nil), report.OK, want)
}

func withTypes(w *world) {
	w.in.Mapping[3] = rule.MappingRow{Column: "note", Field: "type"}
	w.save()
}

func TestRejectsOfAKindAreOneCauseAndOneCorrection(t *testing.T) {
	scenario(t, func(w *world) {
		withTypes(w)
		rows := []string{"C1;Alba;;;Grossista", "C2;Bora;;;Grossista", "C3;Carso;;;Boh", "C4;;;;Partner", "C5;Duino;;;Partner"}
		w.night(report.Counts{Create: 1, Reject: 4}, rows...)
		causes := w.causes()
		equal(w, len(causes), 2)
		var names []string
		for _, c := range causes[0].Cases {
			names = append(names, c.Name)
		}
		equal(w, names, []string{"Alba", "Bora", "Carso"})
		equal(w, []bool{causes[0].Optional, causes[1].Optional}, []bool{true, false})

		waiting := append(rows, "C6;Erto;;;")
		w.drop(waiting...)
		w.must(w.Correct(w.ctx, w.in.ID, engine.ForAllAlike(causes, report.Correction{Key: "C2", Column: "NOTE", Value: "Reseller"})...))
		w.runMended(report.Counts{Create: 2})
		w.holds("C1", "type", "Reseller")
		equal(w, len(w.records("C3"))+len(w.records("C6")), 0)
		equal(w, w.files(), []string{"clienti.csv"})
		w.run(report.Counts{Create: 1, Unchanged: 3, Reject: 2})
	})
}

func TestMendedRowsWaitUnderABrakeAndAreUndoneWithTheirNight(t *testing.T) {
	scenario(t, func(w *world) {
		withTypes(w)
		w.night(report.Counts{Create: 2}, "C1;Alba;Udine;;", "C2;Bora;Udine;;")
		w.night(report.Counts{Update: 1, Reject: 1}, "C1;Alba;Roma;;Boh", "C2;Bora;Pisa;;")
		w.must(w.Correct(w.ctx, w.in.ID, report.LeavingOut(w.causes()[0].Cases)...))
		w.must(w.StopWrites(w.ctx, true))
		_, err := w.RunMended(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("run.held"))
		equal(w, w.causes()[0].Waits, true)
		w.must(w.StopWrites(w.ctx, false))
		w.runMended(report.Counts{Update: 1})
		equal(w, len(w.causes()), 0)
		_, err = w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		w.holds("C1", "billingAddressCity", "Udine")
		w.holds("C2", "billingAddressCity", "Udine")
	})
}

func TestATranslatedValueLetsItsRowsThroughAndThoseToCome(t *testing.T) {
	scenario(t, func(w *world) {
		withTypes(w)
		rows := []string{`C1;Alba;;;Gross. "A", =b`, `C2;Bora;;;Gross. "A", =b`, "C3;Carso;;;Boh", "C4;Duino;;;Partner"}
		w.night(report.Counts{Create: 1, Reject: 3}, rows...)
		w.fails(w.Mend(w.ctx, w.offered(report.MapValue)), report.Say("mend.incomplete"))
		w.must(w.Mend(w.ctx, w.offered(report.MapValue).Choosing("Reseller")))
		w.runMended(report.Counts{Create: 2, Reject: 1})
		w.holds("C2", "type", "Reseller")
		again, err := w.RunMended(w.ctx, w.in.ID, engine.RunOptions{})
		equal(w, again == nil && err == nil, true)

		w.must(w.Mend(w.ctx, w.offered(report.MapValue).Choosing("Customer")))
		w.night(report.Counts{Create: 2, Unchanged: 3}, append(rows, `C5;Erto;;;Gross. "A", =b`)...)
		w.holds("C3", "type", "Customer")
		w.holds("C4", "type", "Partner")
		w.holds("C5", "type", "Reseller")
	})
}

func TestARejectedFileGoesThroughAfterItsRemedy(t *testing.T) {
	for kind, lines := range map[report.RemedyKind][]string{
		report.ReadAs:       {header, "C1;Caff\xe8;Udine;;"},
		report.UseColumn:    {"code;name;Comune;vat;note;agente", "C1;Caffè;Udine;;;Rossi"},
		report.DropLastRows: {header, "C1;Caffè;Udine;;", ";stampato da Rossi;pagina 1;;"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			scenario(t, func(w *world) {
				w.put("clienti.csv", lines...)
				equal(w, w.tryRun().Status, report.FileRejected)
				remedy := w.offered(kind)
				equal(w, report.Remedies(w.journal()[0].Messages...), []report.Remedy{remedy})
				equal(w, report.Remedies(w.preview().Notes...), []report.Remedy{remedy})
				for range 2 { // an old button may be pressed again
					w.must(w.Mend(w.ctx, remedy))
				}
				w.run(report.Counts{Create: 1})
				w.holds("C1", "name", "Caffè")
				w.holds("C1", "billingAddressCity", "Udine")
				equal(w, len(w.rejects())+len(w.files()), 0)
			})
		})
	}
}

func TestAMisreadHeaderIsMendedByItsEncodingAndNotFollowed(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Mend(w.ctx, report.Remedy{Kind: report.UseColumn, Integration: w.in.ID, Args: []string{"city", "Città"}}))
		w.must(w.Mend(w.ctx, report.Remedy{Kind: report.ReadAs, Integration: w.in.ID, Args: []string{"windows-1252"}}))
		w.put("clienti.csv", "code;name;Città;vat;note", "C1;Caffè;Forlì;;")
		equal(w, w.tryRun().Status, report.FileRejected)
		w.must(w.Mend(w.ctx, w.offered(report.ReadAs)))
		w.run(report.Counts{Create: 1})
		w.holds("C1", "billingAddressCity", "Forlì")
	})
}

func TestNoRemedyWouldGarbleAFileOrDropACustomer(t *testing.T) {
	scenario(t, func(w *world) {
		for _, rows := range [][]string{
			{"C1;Caffè Perù;Forlì;;", "C2;Citt\xe0;;;"},
			{";Alba;Udine;;", "C2;Bora;Udine;;"},
		} {
			w.drop(rows...)
			result := w.preview()
			equal(w, result.Status, report.FileRejected)
			equal(w, report.Remedies(result.Notes...), nil)
		}
		w.must(os.WriteFile(w.drop(), []byte(header+"\nC1;Alba;Udine;;\nC2;Bo"), 0o600))
		cut := w.preview()
		equal(w, cut.Status, report.FileRejected)
		equal(w, report.Remedies(cut.Notes...), nil)
	})
}

func TestARenamedColumnKeepsItsKeysAndCorrections(t *testing.T) {
	scenario(t, func(w *world) {
		withTypes(w)
		w.night(report.Counts{Create: 1, Reject: 1}, "C1;Alba;;;Boh", "C2;Bora;;;")
		w.must(w.Correct(w.ctx, w.in.ID, report.Correction{Key: "C1", Column: "note", Value: "Partner"}))
		w.runMended(report.Counts{Create: 1})
		w.put("clienti.csv", strings.NewReplacer("code", "xx", "note", "yy").Replace(header), "C1;Alba;;;Boh", "C2;Bora;;;")
		for _, column := range []string{"xx", "yy"} {
			equal(w, w.tryRun().Status, report.FileRejected)
			w.must(w.Mend(w.ctx, w.offered(report.UseColumn).Choosing(column)))
		}
		w.run(report.Counts{Unchanged: 2})
		w.holds("C1", "type", "Partner")
	})
}

func TestAColumnOfCodesIsLookedUpByCode(t *testing.T) {
	scenario(t, func(w *world) {
		code := w.crm.Unique("C")
		w.night(report.Counts{Create: 1}, code+";Alba;;;")
		people := w.another("Contact", rule.MappingRow{Column: "surname", Field: "lastName"}, rule.MappingRow{Column: "company", Field: "account"})
		people.save()
		people.put("people.csv", "code;surname;company", "P1;Rossi;"+code)
		people.run(report.Counts{Reject: 1})
		w.must(w.Mend(w.ctx, people.offered(report.LookUpByCode)))
		people.runMended(report.Counts{Create: 1})
		people.holds("P1", "accountId", w.record(code).ID())
	})
}

func TestBadCellsOfAFieldAreSkippedFromThenOn(t *testing.T) {
	scenario(t, func(w *world) {
		withTypes(w)
		w.night(report.Counts{Reject: 1}, "C1;Alba;;;Boh")
		w.must(w.Mend(w.ctx, w.causes()[0].Remedies[0]))
		w.runMended(report.Counts{Create: 1, CellReject: 1})
		equal(w, w.causes()[0].Level, report.CellLevel)
		w.must(w.Mend(w.ctx, w.offered(report.MapValue).Choosing("Partner")))
		w.runMended(report.Counts{Update: 1})
		w.holds("C1", "type", "Partner")
		equal(w, len(w.causes())+w.state().NewCellRejects, 0)
	})
}

func TestARowGoesThroughOnceItsCheckIsLoosened(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Required = true
		w.save()
		w.night(report.Counts{Reject: 1}, "C1;Alba;;;")
		w.must(w.Mend(w.ctx, w.offered(report.AllowEmpty)))
		w.runMended(report.Counts{Create: 1})

		vat := w.crm.VAT()
		w.night(report.Counts{Update: 1}, "C1;Alba;;"+vat+";")
		w.drop("C1;Alba;;"+vat+";", "C2;Bora;;"+vat+";")
		equal(w, w.tryRun().Counts.Reject, 1)
		w.must(w.Mend(w.ctx, w.offered(report.AllowDuplicates)))
		w.runMended(report.Counts{Create: 1})
	})
}

func TestDayNumbersAreReadAsTheRemedySays(t *testing.T) {
	scenario(t, func(w *world) {
		day := w.crm.AddField("Account", "tDate", espotest.Values{"type": "date"})
		dated := w.another("Account", rule.MappingRow{Column: "name", Field: "name"}, rule.MappingRow{Column: "day", Field: day})
		dated.save()
		dated.put("dated.csv", "code;name;day", "D1;Alba;1260306")
		dated.run(report.Counts{Reject: 1})
		w.must(w.Mend(w.ctx, dated.offered(report.ReadDatesAs)))
		dated.runMended(report.Counts{Create: 1})
		dated.holds("D1", day, "2026-03-06")
	})
}
