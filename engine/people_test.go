package engine_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const peopleHeader = "code;lastName;emailAddress;phoneNumber;note"

func people(w *world) *world {
	contacts := w.another("Contact", append(mapped("lastName", "emailAddress", "phoneNumber"), rule.MappingRow{Column: "note", Field: "description", Owner: rule.OwnerEspo})...)
	contacts.save()
	return contacts
}

func (w *world) setVersions(on bool) {
	w.crm.Call(http.MethodPost, "EntityManager/action/updateEntity", espotest.Values{"name": w.in.Entity, "optimisticConcurrencyControl": on}, nil)
}

// afterTheRead does something once Nesso has read its records, with the answer that it decides on.
func (w *world) afterTheRead(last func(espotest.Request) bool, do func()) {
	w.traffic.FailOnce(last, 0, func(send func() (*http.Response, error)) (*http.Response, error) {
		defer do()
		return send()
	})
}

func isReadByKey(r espotest.Request) bool {
	return strings.Contains(r.Query.Get("searchParams"), `"in","attribute":"cExternalKey"`)
}

func TestASaveBetweenTheReadAndTheWriteOfAContactIsKept(t *testing.T) {
	test := func(before, after func(*world)) func(*world) {
		return func(w *world) {
			w = people(w)
			before(w)
			w.put("a.csv", peopleHeader, "A;Neri;;;")
			w.run(report.Counts{Create: 1})
			after(w)
			theirs, ours := w.crm.Unique("a")+"@example.com", w.crm.Unique("b")+"@example.com"
			w.put("a.csv", peopleHeader, "A;Neri;"+ours+";;from the ERP")
			w.afterTheRead(isReadByKey, func() {
				w.crm.Edit("Contact", w.record("A").ID(), espotest.Values{"description": "typed", "emailAddress": theirs})
			})
			w.ended(w.tryRun(), report.OK, report.Counts{Update: 1, Conflict: 1})
			w.holds("A", "description", "typed")
			w.contains(w.record("A").Text("emailAddressData"), theirs, ours)
		}
	}
	nothing, off, on := func(*world) {}, func(w *world) { w.setVersions(false) }, func(w *world) { w.setVersions(true) }
	t.Run("prepared", func(t *testing.T) { scenario(t, test(nothing, nothing)) })
	t.Run("with no versions", func(t *testing.T) { scenario(t, test(off, nothing), espotest.PracticeOnly()) })
	t.Run("older than the versions", func(t *testing.T) { scenario(t, test(off, on), espotest.PracticeOnly()) })
}

// optedOut says whether a record's address or number has opted out.
func (w *world) optedOut(entity, id, field, value string) bool {
	w.t.Helper()
	var entries []map[string]any
	w.must(json.Unmarshal(w.crm.Get(entity, id)[field+"Data"], &entries))
	for _, entry := range entries {
		if strings.EqualFold(fmt.Sprint(entry[field]), value) {
			return entry["optOut"] == true
		}
	}
	w.t.Fatalf("%s has no %s", entity, value)
	return false
}

func TestAnOptOutIsNeverCleared(t *testing.T) {
	eachLane(t, func(w *world, bulk bool) {
		w = people(w)
		w.allowBulk()
		// Nesso must do without its lines in the Formula, as on an Espo that the first release prepared.
		w.setScripts("", "")
		type holder struct{ entity, id, email, phone string }
		var holders []holder
		// The API user can edit an account and cannot see a lead. The value is the first or the second of its record.
		for i := range 12 {
			h := holder{entity: []string{"Lead", "Account"}[i%2], email: w.crm.Unique("o") + "@example.com", phone: "+39333" + w.crm.VAT()[:7]}
			emails := []espotest.Values{{"emailAddress": h.email, "optOut": true}}
			phones := []espotest.Values{{"phoneNumber": h.phone, "optOut": true}}
			if i%4 > 1 {
				emails = append([]espotest.Values{{"emailAddress": w.crm.Unique("p") + "@example.com"}}, emails...)
				phones = append([]espotest.Values{{"phoneNumber": "+39334" + w.crm.VAT()[:7]}}, phones...)
			}
			h.id = w.crm.Create(h.entity, espotest.Values{"name": "Holder", "lastName": "Holder", "emailAddressData": emails, "phoneNumberData": phones})
			holders = append(holders, h)
		}
		// The first four are given to new records, the next to ones that have none, and the last replace another.
		first, second := []string{peopleHeader}, []string{peopleHeader}
		for i, h := range holders {
			second = append(second, fmt.Sprintf("C%d;Neri;%s;%s;", i, h.email, h.phone))
			first = append(first, []string{second[i+1], fmt.Sprintf("C%d;Neri;;;", i),
				fmt.Sprintf("C%d;Neri;%s@example.com;+39335%s;", i, w.crm.Unique("q"), w.crm.VAT()[:7])}[i/4])
		}
		w.put("a.csv", first...)
		equal(w, w.run(report.Counts{Create: 12}).Bulk, bulk)
		w.put("a.csv", second...)
		w.run(report.Counts{Update: 8, Unchanged: 4})
		for i, h := range holders {
			kept := []bool{w.optedOut(h.entity, h.id, "emailAddress", h.email), w.optedOut(h.entity, h.id, "phoneNumber", h.phone)}
			if !kept[0] || !kept[1] {
				w.t.Errorf("holder %d: opted out of e-mail and phone: %v", i, kept)
			}
		}
		equal(w, w.optedOut("Contact", w.record("C8").ID(), "emailAddress", holders[8].email), true)
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 12})
	})
}

func TestAnOptOutThatNoRecordHoldsAnyMoreIsKept(t *testing.T) {
	eachLane(t, func(w *world, bulk bool) {
		w = people(w)
		w.allowBulk()
		var emails, phones []string
		rows := []string{peopleHeader}
		for i := range 6 {
			emails, phones = append(emails, w.crm.Unique("O")+"@example.com"), append(phones, "+39333"+w.crm.VAT()[:7])
			rows = append(rows, fmt.Sprintf("C%d;Neri;%s;%s;", i, emails[i], phones[i]))
		}
		// All but the first opted out on a lead that has since been deleted.
		for i := 1; i < len(emails); i++ {
			w.crm.Call(http.MethodDelete, "Lead/"+w.crm.Create("Lead", espotest.Values{
				"lastName": "Gone", "emailAddress": emails[i], "emailAddressIsOptedOut": true, "phoneNumber": phones[i], "phoneNumberIsOptedOut": true,
			}), nil, nil)
		}
		allKept := func() {
			w.t.Helper()
			for i := range emails {
				id := w.record(fmt.Sprint("C", i)).ID()
				equal(w, []bool{w.optedOut("Contact", id, "emailAddress", emails[i]), w.optedOut("Contact", id, "phoneNumber", phones[i])}, []bool{i > 0, i > 0})
			}
		}
		w.put("a.csv", rows...)
		equal(w, w.run(report.Counts{Create: 6}).Bulk, bulk)
		allKept()

		// The source empties two cells for a night.
		w.put("a.csv", slices.Concat(rows[:6], []string{"C5;Neri;;;"})...)
		w.run(report.Counts{Update: 1, Unchanged: 5})
		w.put("a.csv", rows...)
		w.run(report.Counts{Update: 1, Unchanged: 5})
		allKept()
	})
}

func TestAnOptOutThatComesAfterTheReadIsKept(t *testing.T) {
	scenario(t, func(w *world) {
		w = people(w)
		old, second := w.crm.Unique("a")+"@example.com", w.crm.Unique("b")+"@example.com"
		w.put("a.csv", peopleHeader, "A;Neri;"+old+";;")
		w.run(report.Counts{Create: 1})
		w.edit("A", "emailAddressData", []espotest.Values{{"emailAddress": old, "primary": true}, {"emailAddress": second}})
		id := w.record("A").ID()
		w.put("a.csv", peopleHeader, "A;Neri;new"+old+";;")
		// Like an unsubscribe link, this sets the flag without saving the contact.
		w.afterTheRead(func(r espotest.Request) bool { return r.Path == "Contact/"+id }, func() {
			w.crm.Create("Account", espotest.Values{"name": "Holder", "emailAddressData": []espotest.Values{{"emailAddress": second, "optOut": true}}})
		})
		w.ended(w.tryRun(), report.OK, report.Counts{Update: 1})
		equal(w, w.optedOut("Contact", id, "emailAddress", second), true)
	})
}

func TestALockedRecordCanBeUnlockedAndItsRejectNamesTheField(t *testing.T) {
	w := newWorld(t, espotest.Start(t, espotest.PracticeOnly(), espotest.Version(10)))
	lacks := func() string {
		overview, err := w.Overview(w.ctx)
		w.must(err)
		return fmt.Sprint(overview.Lacks)
	}
	act := func(action string) error {
		return w.crm.Client.Call(w.ctx, http.MethodPost, "Action", espotest.Values{"entityType": "Account", "action": action, "id": w.record("A").ID()}, nil)
	}
	w.crm.Call(http.MethodPost, "EntityManager/action/updateEntity", espotest.Values{"name": "Account", "lockable": true}, nil)
	w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
	equal(w, lacks(), "[]")
	w.must(act("lock"))

	// This is how the first release left the badge.
	lockable := espotest.Values{"type": "varchar", "notLockable": false, "fieldManagerAdditionalParamList": []espotest.Values{{"name": "notLockable"}}}
	w.crm.Call(http.MethodPut, "Admin/fieldManager/Account/cNessoOrigin", lockable, nil)
	w.crm.Wait(time.Hour)
	equal(w, act("unlock") != nil, true)
	w.drop("A;Alfa;Roma;;")
	w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Reject: 1})), "locked", "billingAddressCity")
	equal(w, w.rejects()[0].Field, "billingAddressCity")
	w.contains(lacks(), "Nobody can unlock a locked Account")

	preparation, err := w.Prepare(w.ctx, engine.PrepareOptions{URL: w.crm.URL, Admin: w.crm.Admin, Password: w.crm.Password, Language: report.English})
	w.must(err)
	equal(w, len(preparation.Steps), 1)
	_, err = preparation.Apply(w.ctx, nil)
	w.must(err)
	equal(w, lacks(), "[]")
	w.must(act("unlock"))
	w.night(report.Counts{Update: 1}, "A;Alfa;Roma;;")
}
