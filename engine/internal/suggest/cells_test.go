package suggest

import (
	"slices"
	"strings"
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func fileOf(name, lines string) report.Sample {
	sample := sampleOf(strings.Split(lines, "|")...)
	sample.File = name
	return sample
}

func TestCellsSettleWhatHeadersLeaveOpen(t *testing.T) {
	for lines, want := range map[string]string{
		"Telefono Cli For;Email Cli For;Cap Fornitore":                         "phoneNumber;emailAddress;billingAddressPostalCode",
		"1;2;3;4|Alfa S.r.l.;01234567897;a@example.com;www.example.com":        "name;cVatNumber;emailAddress;website",
		"Stato;P.IVA/C.F.|Germania;IT01234567897":                              "billingAddressCountry;cVatNumber",
		"Stato;Conto|Attivo;01234567890":                                       ";",
		"Ragione sociale;Denominazione|Alfa;Alfa srl":                          "name;",
		"Paese|Tricesimo|Buja":                                                 "billingAddressCity",
		"Paese|Italia|Francia":                                                 "billingAddressCountry",
		"E-mail agente;PEC;Fax|a@example.com;b@example.com;+39 040 5550100":    ";;",
		"Mail;Recapito|S;a@example.com|N;b@example.com":                        ";emailAddress",
		"Email;Altro|a@example.com;b@example.com":                              "emailAddress;",
		"Telefono;Cellulare;Ragione sociale;Azienda|;333 5550100;;Alfa":        ";phoneNumber;;name",
		"Telefono;Cellulare|040 5550100;333 5550100|;333 5550101|;333 5550102": "phoneNumber;",
	} {
		if got := mapped(Complete(rule.Integration{Entity: "Account"}, fileOf("x.csv", lines), accountFields, nil, report.Italian).Mapping); got != want {
			t.Errorf("%s:\n got %s\nwant %s", lines, got, want)
		}
	}
}

func TestAHouseNumberJoinsItsStreet(t *testing.T) {
	for lines, want := range map[string]rule.Transform{
		"Via;N. civico|Via Roma;5": `join(" ", "N. civico")`, "Street;House No|High Street;5": `join(" ", "House No")`, "Via;Numero|Via Roma;5": "",
	} {
		if got := Complete(rule.Integration{}, fileOf("x.csv", lines), accountFields, nil, report.Italian).Mapping[0].Transform; got != want {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
}

func TestOnlyAListOfCustomersGoesWithoutAnUnknownCompany(t *testing.T) {
	for file, want := range map[string]rule.OnBad{"clienti.csv": rule.SkipCell, "contatti clienti.csv": ""} {
		if got := Complete(rule.Integration{}, fileOf(file, "Azienda;Cognome|Alfa;x"), contactFields, nil, report.Italian).Mapping[0]; got.OnBad != want {
			t.Errorf("%s: got %+v", file, got)
		}
	}
}

func TestTheIdentityIsACodeOrElseAStandInWithItsRisk(t *testing.T) {
	for _, c := range []struct{ entity, lines, want, risk string }{
		{"Account", "idC;Nome|7;x|8;y", "idC", ""},
		{"Account", "Nome;CODFOR|x;7|y;8", "CODFOR", ""},
		{"Account", "Nome;id_agente;reseller_key|x;1;7|y;2;8", "reseller_key", ""},
		{"Account", "Codice;ID;Nome|;7;x|;8;y", "ID", ""},
		{"Account", "Idoneo;Nome;P.IVA|S;x;01234567897|N;y;00000000018", "P.IVA", "suggest.identity_tax_code"},
		{"Account", "Nome;P.IVA;id_agente|x;01234567897;1|y;-;2", "Nome", "suggest.identity_name"},
		{"Account", "Nome;Città|x;a|x;b", "", ""},
		{"Account", "Codice;Nome|7;x|7;y", "", ""},
		{"Contact", "Cognome;Email|x;a@example.com|x;b@example.com", "Email", "suggest.identity_name"},
	} {
		fields := map[string][]report.Field{"Account": accountFields, "Contact": contactFields}[c.entity]
		in := Complete(rule.Integration{Entity: c.entity}, fileOf("resellers.csv", c.lines), fields, nil, report.Italian)
		var risk string
		for _, m := range IdentityRisk(in) {
			risk += m.Code
		}
		if got := strings.Join(in.Identity, ";"); got != c.want || risk != c.risk {
			t.Errorf("%s: got %q with %q", c.lines, got, risk)
		}
	}
}

func TestAnotherIntegrationsCodesAreProposedAsKeyOf(t *testing.T) {
	lenders := []Lender{{
		Integration: rule.Integration{ID: "erp", Entity: "Account", Mapping: []rule.MappingRow{{Field: "name"}, {Field: "billingAddressCity"}}},
		Names:       map[string]string{"C1": "Alfa", "C2": "Beta", "1": "Gamma", "2": "Delta"},
	}}
	linked := slices.Clone(contactFields)
	linked[slices.IndexFunc(linked, func(f report.Field) bool { return f.Name == "account" })].Target = "Account"
	for _, c := range []struct{ entity, lines, want string }{
		{"Contact", "ID;Cognome;Azienda;Rif.;Ruolo|1;x;Alfa;C1;a|2;y;Beta;C2;b", "ID: ;lastName;;account<erp;title"},
		{"Contact", "ID;Cognome;Cod. cliente|1;x;2|2;y;2", "ID: ;lastName;account<erp"},
		{"Contact", "ID;Cognome;Piano|1;x;2|2;y;2", "ID: ;lastName;"},
		{"Account", "Codice;Città;Sito|C1;Udine;a.example|C2;Buja;b.example", "Codice<erp: ;;website"},
		{"Account", "Codice;Nome;Sito|C1;Alfa;a.example|C2;Beta;b.example", "Codice<erp: ;;website"},
		{"Account", "Codice;Nome;Sito|C1;Other;a.example|C2;List;b.example", "Codice: ;name;website"},
		{"Account", "Codice;Nome|C1;Alfa|C2;Beta", "Codice: ;name"},
	} {
		fields := map[string][]report.Field{"Account": accountFields, "Contact": linked}[c.entity]
		in := Complete(rule.Integration{Entity: c.entity}, fileOf("x.csv", c.lines), fields, lenders, report.Italian)
		of := func(name, keyOf string) string { return strings.TrimSuffix(name+"<"+keyOf, "<") }
		for n, row := range in.Mapping {
			in.Mapping[n].Field = of(row.Field, row.KeyOf)
		}
		if got := of(strings.Join(in.Identity, ";"), in.KeyOf) + ": " + mapped(in.Mapping); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.lines, got, c.want)
		}
	}
}

func TestTheLocaleComesFromTheFile(t *testing.T) {
	for lines, want := range map[string]string{
		"Codice;Ragione sociale": "it-IT", "Code;Name": "", "Code;Credit|1;1.234": "", "Code;Credit|1;1.234,50": "it-IT",
		"Code;Credit|1;1,234.50": "en-US", "Code;Since|1;12/25/2024": "en-US", "Code;Credit;Since|1;4.20;25/12/2024": "en-GB",
		"Codice;Città;Fido|1;a;4.20": "en-IT", "Codice;Città;Lat|1.10;a;45.6495": "it-IT", "Name;Postcode|a;EC1 4SD": "en-GB",
		"Name;Phone;Since|a;333 5550132;25/12/2024": "it-IT", "Name;Phone|a;(206) 555-0112": "en-US", "Name;VAT|a;01234567897": "it-IT",
	} {
		if got := Locale(fileOf("x.csv", lines)); got != want {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
	workbook := fileOf("x.xlsx", "Codice;Città;Fido|1;a;4.20")
	if workbook.Sheets = []string{"Foglio1"}; Locale(workbook) != "it-IT" {
		t.Errorf("a workbook's numbers made its locale %s", Locale(workbook))
	}
	fields := append(slices.Clone(accountFields), report.Field{Name: "cDal", Type: "date"})
	in := Complete(rule.Integration{Locale: "it-IT"}, fileOf("x.csv", "Dal|03/04/2024|12/25/2024"), fields, nil, report.Italian)
	if got := in.Mapping[0].Transform; got != `date("mm/dd/yyyy")` {
		t.Errorf("dates with the month first got the transform %q", got)
	}
}
