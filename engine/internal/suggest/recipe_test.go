package suggest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

var customers = rule.Integration{
	ID: "customers", Connection: "erp", Entity: "Account", Identity: rule.Names{"codice"},
	Mapping: []rule.MappingRow{{Column: "nome", Field: "name"}},
}

func espoFields(entity string) []report.Field {
	return map[string][]report.Field{"Account": accountFields, "Contact": contactFields, "CArticolo": productFields}[entity]
}

func codesOf(messages []report.Message) string {
	var codes []string
	for _, m := range messages {
		codes = append(codes, strings.TrimPrefix(m.Code, "recipe."))
	}
	return strings.Join(codes, " ")
}

func TestEveryRecipeIsValidAsItComesAndRaisesNoSwitch(t *testing.T) {
	for _, recipe := range Recipes() {
		for _, lang := range []report.Language{report.Italian, report.English} {
			in, lacks := ApplyRecipe(recipe.ID, rule.Integration{Connection: "erp"}, nil, espoEntities, espoFields, []rule.Integration{customers}, lang)
			config := rule.Config{
				Connections:  []rule.Connection{{ID: "erp", Kind: rule.Folder, Path: "/erp"}},
				Integrations: []rule.Integration{customers, in},
			}
			if err := config.Validate(); err != nil || len(lacks) > 0 || bool(in.WriteBack) || in.Portal != nil || recipe.Entity == "" {
				t.Errorf("%s in %s: %v, lacks %v, %+v", recipe.ID, lang, err, lacks, in)
			}
		}
	}
}

func TestRecipesFindTheirColumnsAndSayWhatIsMissing(t *testing.T) {
	const shipping = "shippingAddressStreet;shippingAddressPostalCode;shippingAddressCity;shippingAddressState"
	for _, c := range []struct{ id, headers, fields, lacks string }{
		{"accounts", "Codice;Rag. Soc.;P.IVA;Via;CAP;Comune;Prov;Cell.;Mail;Tipo",
			";name;cVatNumber;billingAddressStreet;billingAddressPostalCode;billingAddressCity;billingAddressState;phoneNumber;emailAddress;", ""},
		{"contacts", "Codice;Nome;Cognome;Email;Tel;Azienda", ";firstName;lastName;emailAddress;phoneNumber;account", ""},
		{"contacts", "Nome;Cognome;Tel;Telefono;Azienda", "firstName;lastName;;;account", "no_identity no_column doubt"},
		{"sites", "Cod. Cliente;Indirizzo di consegna;CAP;Città;Prov.", ";" + shipping, ""},
		{"sites", "Codice;Città;CAP;Città consegna", ";;;shippingAddressCity", "no_column no_column no_column"},
		{"price-list", "Codice;Descrizione;Prezzo;Valuta", "codice;name;prezzo;prezzoCurrency", ""},
		{"cake", "Codice", "", "unknown"},
	} {
		in, lacks := ApplyRecipe(c.id, rule.Integration{}, columnsOf(c.headers), espoEntities, espoFields, []rule.Integration{customers}, report.Italian)
		if got := mapped(in.Mapping); got != c.fields || codesOf(lacks) != c.lacks {
			t.Errorf("%s on %s: got %s, lacks %v", c.id, c.headers, got, lacks)
		}
	}
}

func TestWhatEspoLacksStaysEmpty(t *testing.T) {
	in, lacks := ApplyRecipe("price-list", rule.Integration{}, columnsOf("Codice;Prezzo"), espoEntities[:4], espoFields, nil, report.English)
	if in.Entity != "" || mapped(in.Mapping) != ";" || codesOf(lacks) != "no_entity" {
		t.Errorf("got %+v, lacks %v", in, lacks)
	}
	in, lacks = ApplyRecipe("accounts", rule.Integration{}, nil, espoEntities, func(string) []report.Field { return bareAccount }, nil, report.English)
	if row := in.Mapping[2]; row != (rule.MappingRow{Column: "vat number"}) || codesOf(lacks) != "no_field no_field" {
		t.Errorf("got %+v, lacks %v", row, lacks)
	}
}

func TestSitesBorrowTheKeysOfTheOneAccountsIntegration(t *testing.T) {
	suppliers := rule.Integration{ID: "suppliers", Entity: "Account", Mapping: []rule.MappingRow{{Field: "shippingAddressCity"}}}
	for _, c := range []struct {
		others              []rule.Integration
		chosen, keyOf, lack string
	}{
		{nil, "", "", "no_lender"},
		{[]rule.Integration{customers, {ID: "out", Entity: "Account", Direction: rule.Outbound}}, "", "customers", ""},
		{[]rule.Integration{customers, suppliers}, "", "", "several_lenders"},
		{[]rule.Integration{customers, suppliers}, "suppliers", "suppliers", "field_taken"},
	} {
		start := rule.Integration{KeyOf: c.chosen, Entity: "Account", Close: &rule.Close{}, MatchBy: rule.Names{"name"}}
		in, lacks := ApplyRecipe("sites", start, nil, espoEntities, espoFields, c.others, report.Italian)
		if in.KeyOf != c.keyOf || codesOf(lacks) != c.lack || in.Close != nil || in.MatchBy != nil {
			t.Errorf("got %+v, lacks %v", in, lacks)
		}
	}
}

func TestContactsWithOnlyACustomerCodeLinkByKey(t *testing.T) {
	in, _ := ApplyRecipe("contacts", rule.Integration{}, columnsOf("Codice;Cognome;Cod. Cliente"), espoEntities, espoFields, []rule.Integration{customers}, report.Italian)
	want := rule.Integration{
		ID: "contacts", Name: "Contatti", Entity: "Contact", Identity: rule.Names{"Codice"}, After: rule.Names{"customers"},
		Mapping: []rule.MappingRow{
			{Column: "Codice"},
			{Column: "Cognome", Field: "lastName", Required: true},
			{Column: "Cod. Cliente", Field: "account", KeyOf: "customers"},
		},
	}
	if diff := cmp.Diff(want, in); diff != "" {
		t.Error(diff)
	}
}
