package engine_test

import (
	"strings"
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Each type is written, found unchanged, changed, put back, cleared and put back.
func TestEveryFieldTypeKeepsItsValue(t *testing.T) {
	options := []string{"", "A", "B", "C"}
	cases := []struct {
		field string
		// defs is set for a field that has to be added.
		defs                                      espotest.Values
		first, stored, second, changed, whenEmpty string
	}{
		{"sicCode", nil, " 00184 ", "00184", "None", "None", ""},
		{"billingAddressStreet", nil, "\"Via Roma 1\nInt. 2\"", "Via Roma 1\nInt. 2", `Tubo 3/4"`, `Tubo 3/4"`, ""},
		{"type", nil, "customer", "Customer", "Rivenditore", "Reseller", ""},
		{"website", nil, "www.alfa.example", "www.alfa.example", "https://beta.example/a", "https://beta.example/a", ""},
		{"emailAddress", nil, "types@alfa.example", "types@alfa.example", "types@beta.example", "types@beta.example", ""},
		{"phoneNumber", nil, "040 555 0100", "+390405550100", "0039 040/5550101", "+390405550101", ""},
		{"tRich", espotest.Values{"type": "wysiwyg"}, "<p>a</p>", "<p>a</p>", "<p>b</p>", "<p>b</p>", ""},
		{"tInt", espotest.Values{"type": "int"}, "1.234", "1234", "0", "0", ""},
		{"tFloat", espotest.Values{"type": "float"}, "1.234,50", "1234.5", "-4,20", "-4.2", ""},
		{"tMoney", espotest.Values{"type": "currency"}, "5,63 €", "5.63", "1.000", "1000", ""},
		{"tDate", espotest.Values{"type": "date"}, "03/04/2024", "2024-04-03", "2024-03-25", "2024-03-25", ""},
		{"tTime", espotest.Values{"type": "datetime"}, "01/07/2024 00:30", "2024-06-30 22:30:00", "01/01/2024 00:30", "2023-12-31 23:30:00", ""},
		{"tTags", espotest.Values{"type": "multiEnum", "options": options[1:]}, "a, B", `["A","B"]`, "C", `["C"]`, "[]"},
		{"tList", espotest.Values{"type": "array"}, "x, y", `["x","y"]`, "z", `["z"]`, "[]"},
		{"tChecks", espotest.Values{"type": "checklist", "options": options[1:]}, "A", `["A"]`, "B, C", `["B","C"]`, "[]"},
		{"tURLs", espotest.Values{"type": "urlMultiple"}, "a.example", `["a.example"]`, "b.example", `["b.example"]`, "[]"},
		{"tCode", espotest.Values{"type": "barcode"}, "0012", "0012", "0013", "0013", ""},
	}
	for _, c := range cases {
		t.Run(c.field, func(t *testing.T) {
			scenario(t, func(w *world) {
				field := c.field
				if c.defs != nil {
					field = w.crm.AddField("Account", field, c.defs)
				}
				w.in.Mapping[1].Field, w.in.TimeZone = field, "Europe/Rome"
				w.save()
				set := func(want report.Counts, cell, stored string) {
					w.t.Helper()
					w.night(want, "A;Alfa;"+cell+";;")
					w.holds("A", field, stored)
					w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
				}
				first := c.first
				if amount, inEuros := strings.CutSuffix(first, "€"); inEuros && w.crm.Real {
					first = amount + w.crm.Currency()
				}
				set(report.Counts{Create: 1}, first, c.stored)
				for cell, stored := range map[string]string{c.second: c.changed, "": c.whenEmpty} {
					set(report.Counts{Update: 1}, cell, stored)
					w.undo(report.Undo{Restored: 1})
					w.holds("A", field, c.stored)
				}
			})
		})
	}
}

func TestABooleanClearsToFalse(t *testing.T) {
	scenario(t, func(w *world) {
		field := w.crm.AddField("Account", "tFlag", espotest.Values{"type": "bool"})
		w.in.Mapping[1].Field = field
		w.save()
		w.night(report.Counts{Create: 2, Reject: 1}, "A;Alfa;Sì;;", "B;Beta;VERO;;", "C;Gamma;forse;;")
		w.holds("A", field, "true")
		w.night(report.Counts{Update: 2}, "A;Alfa;;;", "B;Beta;N;;")
		w.holds("A", field, "false")
		w.holds("B", field, "false")
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 2})
		w.undo(report.Undo{Restored: 2})
		w.holds("A", field, "true")
	})
}

func TestAnEmptyCellIsRejectedWhereEspoAllowsNoEmptyValue(t *testing.T) {
	scenario(t, func(w *world) {
		field := w.crm.AddField("Account", "tLevel", espotest.Values{"type": "enum", "options": []string{"Low", "High"}, "default": "Low"})
		w.in.Mapping[1].Field = field
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;High;;")
		w.contains(w.reasons(w.night(report.Counts{Reject: 1}, "A;Renamed;;;")), field)
		w.holds("A", "name", "Alfa")
	})
}

func TestAnEntityThatAnAdministratorCreatedWorksToo(t *testing.T) {
	scenario(t, func(w *world) {
		entity := w.crm.AddEntity("Product")
		price := w.crm.AddField(entity, "price", espotest.Values{"type": "currency"})
		w.crm.PrepareFor(prepare.Request{Entities: []string{entity}, Language: report.English})
		list := w.another(entity, rule.MappingRow{Column: "text", Field: "name"}, rule.MappingRow{Column: "price", Field: price})
		list.in.Close = &rule.Close{Field: "status", Closed: "Closed", Open: "Active"}
		list.save()
		list.put("l.csv", "code;text;price", "P1;Tubo;4,20", "P2;Vite;0,05")
		list.run(report.Counts{Create: 2})
		list.holds("P1", price, "4.2")
		w.contains(list.record("P1").Text("nessoOrigin"), "updated from the ERP")
		list.put("l.csv", "code;text;price", "P1;Tubo;4,50")
		list.run(report.Counts{Update: 1, ClosePending: 1})
		list.confirmCloses(1)
		list.holds("P2", "status", "Closed")
	})
}

func TestARequiredFieldThatNobodyMappedIsCaughtBeforeAnyWrite(t *testing.T) {
	scenario(t, func(w *world) {
		contacts := w.another("Contact", rule.MappingRow{Column: "first", Field: "firstName"})
		contacts.save()
		warnings, err := w.CheckMapping(w.ctx, contacts.in)
		w.must(err)
		w.contains(warnings[0].Error(), "lastName")
		contacts.put("c.csv", "code;first", "1;Ada")
		w.contains(w.reasons(contacts.run(report.Counts{Reject: 1})), "lastName")
		equal(w, w.traffic.Writes(), 0)
	})
}
