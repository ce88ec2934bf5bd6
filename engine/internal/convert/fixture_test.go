package convert

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func entityOf(name string, fields ...crm.Field) *crm.Entity {
	e := &crm.Entity{Name: name, Object: true, CanCreate: true, CanRead: true, CanEdit: true, Fields: map[string]*crm.Field{}}
	for _, f := range append(fields,
		crm.Field{Name: "cExternalKey", Type: "varchar"}, crm.Field{Name: "cNessoOrigin", Type: "varchar"},
		crm.Field{Name: "emailAddress", Type: "email"}, crm.Field{Name: "phoneNumber", Type: "phone"},
		crm.Field{Name: "description", Type: "text"}, crm.Field{Name: "teams", Type: "linkMultiple", Target: "Team"},
		crm.Field{Name: "assignedUser", Type: "link", Target: "User"},
	) {
		e.Fields[f.Name] = &f
	}
	return e
}

func italian(label string) map[report.Language]string {
	return map[report.Language]string{report.Italian: label}
}

func testSchema() *crm.Schema {
	rome, _ := time.LoadLocation("Europe/Rome")
	account := entityOf("Account", []crm.Field{
		{Name: "name", Type: "varchar", Required: true, MaxLength: 249, Pattern: "[^<>=]+"},
		{Name: "billingAddress", Type: "address", Labels: italian("Fatturazione")},
		{Name: "billingAddressCity", Type: "varchar", MaxLength: 100, Labels: italian("Città")},
		{Name: "billingAddressStreet", Type: "text", MaxLength: 255},
		{Name: "billingAddressPostalCode", Type: "varchar"}, {Name: "billingAddressCountry", Type: "varchar"},
		{Name: "shippingAddress", Type: "address", Labels: italian("Spedizione")},
		{Name: "shippingAddressCity", Type: "varchar", Labels: italian("Città")},
		{Name: "website", Type: "url"}, {Name: "cVatNumber", Type: "varchar"}, {Name: "cFiscalCode", Type: "varchar"},
		{Name: "type", Type: "enum", Options: []string{"", "Customer", "Partner", "Reseller", "Dealer"},
			OptionLabels: map[report.Language]map[string]string{
				report.Italian: {"Customer": "Cliente", "Reseller": "Rivenditore", "Dealer": "Rivenditore"},
				report.English: {"Partner": "Business partner"},
			}},
		{Name: "cStatus", Type: "enum", Options: []string{"Active", "Closed"}},
		{Name: "cRank", Type: "enumInt", Options: []string{"1", "2"}, OptionLabels: map[report.Language]map[string]string{report.Italian: {"2": "Alto"}}},
		{Name: "cTags", Type: "multiEnum", Options: []string{"A", "B", "C, D", "E"}, MaxCount: 3},
		{Name: "cWords", Type: "array"}, {Name: "cSites", Type: "urlMultiple"}, {Name: "cColour", Type: "colorpicker"},
		{Name: "cZip", Type: "varchar", Pattern: "[0-9]+"}, {Name: "cFlag", Type: "bool"},
		{Name: "cQty", Type: "int"}, {Name: "cShare", Type: "int", Min: "0", Max: "100"}, {Name: "cRate", Type: "float"},
		{Name: "cCredit", Type: "currency"}, {Name: "cCreditCurrency", Type: "enum"}, {Name: "cExact", Type: "decimal"},
		{Name: "cSince", Type: "date"}, {Name: "cSeenAt", Type: "datetime"}, {Name: "cDue", Type: "datetimeOptional"},
		{Name: "createdAt", Type: "datetime", ReadOnly: true}, {Name: "cFrozen", Type: "varchar", ReadOnlyAfterCreate: true},
		{Name: "cSecret", Type: "varchar", NoEdit: true}, {Name: "cLogo", Type: "image"},
		{Name: "contactRole", Type: "varchar", NotStorable: true}, {Name: "campaign", Type: "link", Target: "Campaign"},
	}...)
	contact := entityOf("Contact", []crm.Field{
		{Name: "name", Type: "personName"}, {Name: "firstName", Type: "varchar"}, {Name: "lastName", Type: "varchar", Required: true},
		{Name: "title", Type: "varchar", NotStorable: true},
		{Name: "account", Type: "link", Target: "Account"}, {Name: "accounts", Type: "linkMultiple", Target: "Account"},
	}...)
	return &crm.Schema{
		Session: crm.Session{CanAssign: true, Settings: crm.Settings{
			Zone: rome, DefaultCurrency: "EUR", Currencies: []string{"EUR", "USD"}, PhoneInternational: true,
		}},
		Entities: map[string]*crm.Entity{
			"Account": account, "Contact": contact, "User": entityOf("User"), "Import": {Name: "Import"},
			"Lead": entityOf("Lead", crm.Field{Name: "lastName", Type: "varchar"}),
		},
	}
}

func fieldIn(t testing.TB, schema *crm.Schema, in rule.Integration, name string) Field {
	t.Helper()
	f, err := FieldOf(schema, in, name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func accountField(t testing.TB, name string) Field {
	t.Helper()
	return fieldIn(t, testSchema(), rule.Integration{Entity: "Account"}, name)
}

func record(t testing.TB, text string) (rec crm.Record) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &rec); err != nil {
		t.Fatal(err)
	}
	return rec
}

func row(texts ...string) []source.Cell {
	cells := make([]source.Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// outcome is a value, or ! and the code of a refusal, which must be a whole sentence in both languages.
func outcome(t testing.TB, v Value, err error) string {
	t.Helper()
	if err == nil {
		return string(v)
	}
	why, ok := errors.AsType[report.Message](err)
	if !ok {
		t.Fatalf("%v is no message", err)
	}
	for _, lang := range []report.Language{report.English, report.Italian} {
		if text := why.In(lang); text == why.Code || strings.Contains(text, "<no value>") {
			t.Errorf("%s in %s reads %q", why.Code, lang, text)
		}
	}
	return "!" + strings.TrimPrefix(why.Code, "convert.")
}

func checkCells(t *testing.T, f Field, want map[string]string) {
	t.Helper()
	for text, want := range want {
		v, err := f.Parse(source.Cell{Text: text})
		if got := outcome(t, v, err); got != want {
			t.Errorf("%s: %q gives %q, want %q", f.Name(), text, got, want)
		}
		if err != nil && !strings.Contains(err.Error(), f.Name()) {
			t.Errorf("%q does not name %s", err, f.Name())
		}
		if again, err := f.Parse(f.Format(v)); err != nil || !f.Same(again, v) {
			t.Errorf("%s: %q comes back as %q, %v", f.Name(), v, again, err)
		}
	}
}

func checkPut(t *testing.T, f Field, rec string, from, to Value, want string) {
	t.Helper()
	patch := crm.Record{}
	f.Put(patch, record(t, rec), from, to)
	sent, err := json.Marshal(patch)
	var got, wanted any
	if err = errors.Join(err, json.Unmarshal(sent, &got), json.Unmarshal([]byte(want), &wanted)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("%s from %q to %q on %s (-want +got):\n%s", f.Name(), from, to, rec, diff)
	}
}
