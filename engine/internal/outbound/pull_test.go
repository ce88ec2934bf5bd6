package outbound_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/outbound"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestABurstOfChangesLeavesOnceAndInOrderThroughAFailingReceiver(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		f, count := newFixture(t, crm), 250
		if crm.Real {
			count = 1000
		}
		var csv strings.Builder
		for i := range count {
			fmt.Fprintf(&csv, "%s,Company %d\n", f.key(fmt.Sprint(i)), i)
		}
		file, err := f.transfer.Espo.UploadImport(t.Context(), []byte(csv.String()))
		check(t, err)
		transfer := espo.Import{Entity: "Account", AttachmentID: file, Action: espo.ImportCreate, Attributes: []string{"cExternalKey", "name"}}
		result, err := f.transfer.Espo.RunImport(t.Context(), transfer)
		check(t, err)
		check(t, f.transfer.Espo.DeleteImport(t.Context(), result.ID))
		crm.Wait(oldEnough)

		dice := rand.New(rand.NewPCG(1, 2))
		f.answer = func(nth int, header http.Header) int {
			// The first page goes through whole, so that a run turns a page too.
			if nth < 210 || dice.IntN(8) > 0 {
				return http.StatusOK
			}
			header.Set("Retry-After", "1")
			return []int{0, 429, 500, 503}[dice.IntN(4)]
		}
		f.transfer.Integration.Mapping = append(f.transfer.Integration.Mapping, rule.MappingRow{Field: "modifiedAt"}, rule.MappingRow{Field: "id"})
		stops := 0
		for err := f.run(); err != nil; err = f.run() {
			if stops++; !errors.Is(err, report.Say("outbound.stopped")) || stops > count {
				t.Fatal(err)
			}
		}
		check(t, f.run())

		var order []string
		keys, idempotency := map[string]bool{}, map[string]bool{}
		for _, got := range f.all() {
			idempotency[got.header.Get("Idempotency-Key")] = true
			if got.accepted {
				keys[got.key], order = true, append(order, got.body.Text("modifiedAt")+" "+got.body.Text("id"))
			}
		}
		same(t, "sends, records, idempotency keys", []int{len(order), len(keys), len(idempotency)}, []int{count, count, count})
		same(t, "in order, and stopped on the way", []bool{slices.IsSorted(order), stops > 0}, []bool{true, true})
		t.Logf("%d records from %s to %s, %d attempts, %d stops", count, order[0], order[len(order)-1], len(f.all()), stops)
	})
}

func TestARecordLeavesOnlyOnceItIsOldEnough(t *testing.T) {
	f := practiceFixture(t, "Old")
	f.add("Young", values{})
	check(t, f.run())
	same(t, "at once", f.received(), []string{"Old"})
	f.crm.Wait(oldEnough)
	check(t, f.run())
	same(t, "later", f.received(), []string{"Old", "Young"})
}

func TestARecordThatChangesDuringTheRunIsNotLost(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, site *espotest.CRM) {
		f := newFixture(t, site)
		f.transfer.Integration.Mapping = append(f.transfer.Integration.Mapping, rule.MappingRow{Field: "description"})
		long := values{"description": strings.Repeat("è", crm.TextCut+1)}
		a, b, c, d := f.add("A", values{}), f.add("B", values{}), f.add("C", long), f.add("D", long)
		f.add("E", long)
		site.Wait(oldEnough)
		f.transfer.Gate = func() error {
			if len(f.all()) == 1 {
				site.Edit("Account", a, values{"name": "A2"})
				site.Edit("Account", b, values{"name": "B2"})
				site.Edit("Account", c, values{"name": "C2"})
				site.Delete("Account", d)
			}
			return nil
		}
		check(t, f.run())
		site.Wait(oldEnough)
		check(t, f.run())
		same(t, "received", f.received(), []string{"A", "B", "C", "D", "E", "A2", "B2", "C2"})
		same(t, "a long text", f.all()[2].body.Text("description") == long["description"], true)
	})
}

func TestTheBodyKeepsTypesAndSpellsOutLinks(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		for name, defs := range map[string]values{
			"qty": {"type": "int"}, "flag": {"type": "bool"}, "tags": {"type": "multiEnum", "options": []string{"A", "B"}},
		} {
			crm.AddField("Account", name, defs)
		}
		f := newFixture(t, crm)
		for _, field := range []string{"cQty", "cFlag", "cTags", "website", "billingAddress", "assignedUser", "assignedUserName", "modifiedBy", "teams"} {
			f.transfer.Integration.Mapping = append(f.transfer.Integration.Mapping, rule.MappingRow{Field: field})
		}
		team, user := crm.AddTeam("Sales"), crm.AddUser("mario", "Mario", "Rossi")
		f.add("Caffè & Co/2", values{"cQty": 7, "cFlag": true, "billingAddressCity": "Udine", "teamsIds": []string{team}, "assignedUserId": user})
		crm.Wait(oldEnough)
		f.transport.Reset()
		check(t, f.run())
		same(t, "body", f.all()[0].raw, `{"key":"`+f.key("Caffè & Co/2")+`","company":"Caffè & Co/2","cQty":7,"cFlag":true,"cTags":[],"website":null,`+
			`"billingAddress":{"street":null,"city":"Udine","state":null,"postalCode":null,"country":null},`+
			`"assignedUser":{"id":"`+user+`","name":"Mario Rossi"},"assignedUserName":"Mario Rossi","modifiedBy":null,`+
			`"teams":[{"id":"`+team+`","name":"Sales"}]}`)
		same(t, "reads of Account", len(f.transport.Requests(func(r espotest.Request) bool { return r.About("Account") })), 1)
	})
}

func TestThePortalFilterActsOnlyWhenEnabled(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		f := newFixture(t, crm)
		f.add("Before", values{})
		inside := f.add("Inside", values{"teamsIds": []string{crm.AddTeam("Sales"), crm.AddTeam("Purchasing")}})
		last := f.add("Outside", values{"teamsIds": []string{crm.AddTeam("Purchasing")}})
		crm.Wait(oldEnough)
		plain, all := []string{"cExternalKey", "id", "modifiedAt", "name"}, []string{"Before", "Inside", "Outside"}
		for _, c := range []struct {
			portal         *rule.Portal
			selected, sent []string
			cursorAt       string
		}{
			{nil, plain, all, last},
			{&rule.Portal{Entity: "Contact", Team: "Sales"}, plain, all, last},
			{&rule.Portal{Enabled: true, Entity: "Account", Team: "Sales"}, append(plain, "teamsNames"), []string{"Inside"}, inside},
			{&rule.Portal{Enabled: true, Entity: "Contact", Team: "Sales"}, append(plain, "teamsNames"), nil, ""},
		} {
			f.transfer.Integration.Portal, f.transfer.Cursor, f.deliveries, f.seen = c.portal, "", nil, nil
			f.transport.Reset()
			check(t, f.run())
			requests := f.transport.Requests(nil)
			var params struct{ Select []string }
			check(t, json.Unmarshal([]byte(requests[1].Query.Get("searchParams")), &params))
			_, cursorAt, _ := strings.Cut(f.transfer.Cursor, "|")
			same(t, "select", params.Select, c.selected)
			same(t, "sent", f.received(), c.sent)
			same(t, "cursor", cursorAt, c.cursorAt)
			same(t, "requests, records seen", []int{len(requests), len(f.seen)}, []int{2, 3})
		}
	})
}

func TestARecordWithNoKeyStopsThePullEvenOutsideThePortal(t *testing.T) {
	f := practiceFixture(t, "First")
	f.crm.Create("Account", values{"name": "Typed by hand"})
	f.crm.Create("Account", values{"name": "Another's", "cExternalKey": strings.ToUpper(f.key("x"))})
	f.add("Later", values{})
	f.crm.Wait(oldEnough)
	check(t, f.run())
	same(t, "with key_of", f.received(), []string{"First", "Later"})

	f.transfer.Integration.KeyOf, f.transfer.Cursor, f.deliveries = "", "", nil
	err := f.run()
	same(t, "without", append(f.received(), report.Explain(err).Args["name"]), []string{"First", "Typed by hand"})

	f.transfer.Integration.Portal, f.transfer.Integration.Mapping = &rule.Portal{Enabled: true, Team: "Sales"}, nil
	same(t, "named with the filter on", report.Explain(outbound.Preview(t.Context(), f.transfer)).Args["name"], "Typed by hand")
}

func TestAWithdrawnRecordIsPassedOver(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, site *espotest.CRM) {
		f := newFixture(t, site)
		withdrawn := values{"cExternalKey": nil, "cNessoOrigin": crm.WithdrawnTag("accounts", 7)}
		check(t, f.transfer.Espo.Update(t.Context(), "Account", f.add("Twin", values{}), withdrawn.Record(), 0))
		f.add("After", values{})
		site.Wait(oldEnough)
		check(t, f.run())
		same(t, "received", f.received(), []string{"After"})
	})
}

func TestAPreviewShowsWhatARunSendsAndChangesNothing(t *testing.T) {
	f := practiceFixture(t, "A", "B", "C")
	f.transfer.Limit = 2
	check(t, outbound.Preview(t.Context(), f.transfer))
	previewed := f.seen
	same(t, "seen, sent, cursor", []int{len(previewed), len(f.all()), len(f.transfer.Cursor)}, []int{2, 0, 0})
	f.transfer.Limit, f.seen = 0, nil
	check(t, f.run())
	same(t, "items", f.seen[:2], previewed)
	same(t, "body", f.all()[0].raw, string(previewed[0].Body))
}

func TestWhatCannotRunIsNamed(t *testing.T) {
	f := practiceFixture(t, "A")
	for code, integration := range map[string]rule.Integration{
		"outbound.off_limits":    {Entity: "User"},
		"outbound.not_prepared":  {Entity: "Lead"},
		"outbound.unknown_field": {Entity: "Account", Mapping: []rule.MappingRow{{Field: "nothingName"}}},
		"outbound.column_twice":  {Entity: "Account", Mapping: []rule.MappingRow{{Column: "key", Field: "name"}}},
		"outbound.unknown_name":  {Entity: "Account", Mapping: []rule.MappingRow{{Field: "name", Transform: `join(" ", "nothing")`}}},
	} {
		same(t, "check", report.Explain(outbound.Check(integration, f.transfer.Schema)).Code, code)
	}
	f.transfer.Cursor = "yesterday|1"
	same(t, "a damaged cursor", report.Explain(f.run()).Code, "outbound.bad_cursor")
	f.transfer.Cursor = ""
	f.transport.Inject(func(espotest.Request) espotest.Fault { return espotest.LoginPage })
	same(t, "a login page", espo.KindOf(f.run()), espo.Unavailable)
	undated := espotest.Answer(200, `{"total":-2,"list":[{"id":"1","modifiedAt":null,"name":"A","cExternalKey":"`+f.key("A")+`"}]}`)
	f.transport.FailOnce(func(r espotest.Request) bool { return r.About("Account") }, 0, undated)
	same(t, "a record with no time", report.Explain(f.run()).Code, "outbound.out_of_order")
	same(t, "sent", f.received(), nil)
}
