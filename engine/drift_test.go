package engine_test

import (
	"slices"
	"testing"
	"time"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const cityField = "billingAddressCity"

// drift gives each listed field as "key field Espo's value/the source's".
func (w *world) drift() (listed []string) {
	w.t.Helper()
	fields, err := w.Drift(w.ctx, w.in.ID)
	w.must(err)
	for _, f := range fields {
		listed = append(listed, f.Key+" "+f.Field+" "+f.Espo+"/"+f.Source)
	}
	slices.Sort(listed)
	return listed
}

func (w *world) createAgain(want int) {
	w.t.Helper()
	records, err := w.CreateAgain(w.ctx, w.in.ID)
	w.must(err)
	equal(w, records, report.BroughtBack{ToCreate: want})
}

func TestAnEditInEspoIsDriftUntilItsRowChangesOrACheck(t *testing.T) {
	scenario(t, func(w *world) {
		rows := []string{"A;Alfa;Udine;;x", "B;Beta;Grado;;", "C;Gamma;;;", "D;Delta;Muggia;;"}
		w.night(report.Counts{Create: 4}, rows...)
		w.edit("A", cityField, "Typed")
		w.edit("A", "description", "Espo owns this")
		w.edit("B", cityField, nil)
		w.edit("C", cityField, "Filled")
		w.edit("D", "website", "unmapped.example")
		w.traffic.Reset()
		equal(w, w.night(report.Counts{Unchanged: 4, Drift: 3}, rows...).NewDrift, 3)
		equal(w, w.traffic.Writes(), 0)
		equal(w, w.drift(), []string{"A billingAddressCity Typed/Udine", "B billingAddressCity /Grado", "C billingAddressCity Filled/"})
		equal(w, w.night(report.Counts{Unchanged: 4, Drift: 3}, rows...).NewDrift, 0)
		equal(w, []int{w.state().Drift, w.state().NewDrift}, []int{3, 0})

		w.edit("A", cityField, "Typed again")
		w.edit("B", cityField, "Grado")
		rows[2] = "C;Gamma Srl;;;"
		equal(w, w.night(report.Counts{Unchanged: 3, Update: 1, Drift: 1}, rows...).NewDrift, 1)
		equal(w, w.drift(), []string{"A billingAddressCity Typed again/Udine"})
		w.holds("C", cityField, "")

		w.ended(w.check(), report.OK, report.Counts{Unchanged: 3, Update: 1, Conflict: 1})
		w.holds("A", cityField, "Udine")
		equal(w, w.drift(), nil)
	})
}

func TestAnEditThatAnotherIntegrationSavedOverIsStillDrift(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		sites := w.another("Account", rule.MappingRow{Column: "city", Field: "shippingAddressCity"})
		sites.in.KeyOf = w.in.ID
		sites.save()
		w.edit("A", cityField, "Typed")
		sites.put("s.csv", "code;city", "A;Grado")
		sites.run(report.Counts{Update: 1})
		w.night(report.Counts{Unchanged: 1, Drift: 1}, "A;Alfa;Udine;;")
		w.edit("A", "shippingAddressCity", "Typed too")
		sites.put("s.csv", "code;city", "A;Grado")
		sites.run(report.Counts{Unchanged: 1, Drift: 1})
	})
}

func TestForgetReachesDrift(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
	w.edit("A", cityField, "Typed")
	w.night(report.Counts{Unchanged: 1, Drift: 1}, "A;Alfa;Udine;;")
	w.must(w.Forget(w.ctx, w.in.ID, "A"))
	equal(w, w.drift(), nil)
}

func TestARenamedCompanyDoesNotRejectItsUnchangedContact(t *testing.T) {
	scenario(t, func(w *world) {
		company := w.crm.Unique("Company ")
		id := w.crm.Create("Account", espotest.Values{"name": company})
		contacts := w.another("Contact", mapped("lastName", "account")...)
		contacts.save()
		contacts.put("c.csv", "code;lastName;account", "1;Uno;"+company)
		contacts.run(report.Counts{Create: 1})
		w.crm.Edit("Account", id, espotest.Values{"name": company + " Srl"})
		contacts.edit("1", "description", "Called")
		contacts.put("c.csv", "code;lastName;account", "1;Uno;"+company)
		contacts.run(report.Counts{Unchanged: 1})
	})
}

func TestAClosedRecordThatAPersonOpensIsDriftAndACheckClosesIt(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		w.confirmCloses(1)
		w.edit("B", "cStatus", "Active")
		w.night(report.Counts{Unchanged: 1, Drift: 1}, "A;Alfa;;;")
		equal(w, w.drift(), []string{"B cStatus Active/Closed"})
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1, Close: 1})
		w.holds("B", "cStatus", "Closed")
		equal(w, w.drift(), nil)
	})
}

func TestAFewCallsFindOneMissingRecordAmongManyThoughATwinEvensTheCount(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	w.allowBulk()
	rows := numberedRows(900, "Udine")
	calls := func(want report.Counts) (*report.Summary, int) {
		w.drop(rows...)
		w.traffic.Reset()
		result := w.ended(w.tryRun(), report.OK, want)
		return &result.Summary, len(w.traffic.Requests(func(r espotest.Request) bool { return r.About("Account") }))
	}
	calls(report.Counts{Create: 900})
	w.crm.Wait(2 * time.Second)
	calls(report.Counts{Unchanged: 900})
	if _, n := calls(report.Counts{Unchanged: 900}); n > 3 {
		t.Errorf("an unchanged night made %d calls", n)
	}
	w.crm.Delete("Account", w.record("C444").ID())
	twin := w.crm.Create("Account", espotest.Values{"name": "Twin", "cExternalKey": w.in.KeyPrefix() + "C7"})
	if _, n := calls(report.Counts{Unchanged: 898, Reject: 2}); n > 12 {
		t.Errorf("finding two records took %d calls", n)
	}
	rejects := w.rejects()
	equal(w, []string{rejects[0].Key, rejects[0].Message.Code, rejects[1].Key, rejects[1].Message.Code},
		[]string{"C7", "row.key_on_several", "C444", "row.record_gone"})
	if _, n := calls(report.Counts{Unchanged: 898, Reject: 2}); n > 6 {
		t.Errorf("two standing rejects took %d calls", n)
	}
	w.crm.Delete("Account", twin)
	w.crm.Own("Account", w.record("C9").ID())
	w.edit("C9", "cExternalKey", nil)
	calls(report.Counts{Unchanged: 898, Reject: 2})
	equal(w, w.rejects()[0].Key, "C9")
}

func TestAMergedRecordIsRejectedThatNightUnlessItsKeyWentWithIt(t *testing.T) {
	scenario(t, func(w *world) {
		rows := []string{"A;Alfa;;;", "B;Beta;;;"}
		w.night(report.Counts{Create: 2}, rows...)
		w.crm.Delete("Account", w.record("A").ID())
		w.crm.Delete("Account", w.record("B").ID())
		w.crm.Create("Account", espotest.Values{"name": "Survivor", "cExternalKey": w.in.KeyPrefix() + "B"})
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 1, Drift: 1}, rows...)), "A: ", "gone")
		equal(w, w.drift(), []string{"B name Survivor/Beta"})
	})
}

func TestAWebhooksHistoryFromTheFirstReleaseIsNotPutOverALaterValue(t *testing.T) {
	scenario(t, func(w *world) {
		var call func(name, body string) error
		w.asFirstRelease(func() {
			call = w.listenAs(rule.Webhook)
			w.must(call("", `{"code": "A", "name": "Alfa", "city": "Udine"}`))
			w.run(report.Counts{Create: 1})
		})
		// The first release would have kept no trace of a call that then agreed with this edit.
		w.edit("A", cityField, "Grado")
		w.ended(w.check(), report.OK, report.Counts{})
		w.holds("A", cityField, "Grado")
	})
}

func TestAWebhooksRecordsAreHeldToTheHistory(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Transform = `map("UD"="Udine", "GO"="Gorizia")`
		call := w.listenAs(rule.Webhook)
		run := func(want report.Counts, body string) {
			w.t.Helper()
			w.must(call("", body))
			w.run(want)
		}
		run(report.Counts{Create: 3}, `[{"code": "A", "name": "Alfa", "city": "UD"}, {"code": "B", "name": "Beta", "city": "UD"},
			{"code": "C", "name": "Gamma", "city": "UD"}]`)
		w.edit("A", cityField, "Typed")
		w.edit("C", cityField, "Gorizia")
		w.crm.Delete("Account", w.record("B").ID())
		run(report.Counts{Unchanged: 1, Drift: 1, Reject: 1}, `{"code": "C", "name": "Gamma", "city": "GO"}`)
		equal(w, w.drift(), []string{"A billingAddressCity Typed/Udine"})

		// A call that leaves the field out neither mends nor ends its drift, and C's history is older than its last call.
		run(report.Counts{Update: 1}, `{"code": "A", "name": "Alfa Srl"}`)
		equal(w, w.drift(), []string{"A billingAddressCity Typed/Udine"})
		w.ended(w.check(), report.OK, report.Counts{Update: 1})
		w.holds("A", cityField, "Udine")
		w.holds("A", "name", "Alfa Srl")
		w.holds("C", cityField, "Gorizia")

		w.createAgain(1)
		w.run(report.Counts{Create: 1})
		w.holds("B", cityField, "Udine")

		w.crm.Delete("Account", w.record("B").ID())
		run(report.Counts{Reject: 1}, `{"code": "B", "name": "Beta Srl"}`)
		w.createAgain(1)
		w.ended(w.tryRun(), report.OK, report.Counts{Create: 1, Update: 1})
		w.holds("B", "name", "Beta Srl")
		w.holds("B", cityField, "Udine")
		equal(w, len(w.rejects())+len(w.drift()), 0)
	})
}
