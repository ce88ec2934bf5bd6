package suggest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestProposalMapsUsualHeadersAndLeavesDoubtfulOnes(t *testing.T) {
	const address = "billingAddressStreet;billingAddressPostalCode;billingAddressCity;billingAddressState"
	for _, c := range []struct {
		name          string
		fields        []report.Field
		headers, want string
	}{
		{"Italian", accountFields, "Cod. Cliente;Rag. Sociale;P.IVA;C.F.;Tel.;Indirizzo;CAP;Località;Prov.", ";name;cVatNumber;cFiscalCode;phoneNumber;" + address},
		{"database", accountFields, "CLI_RAGSOC;PARTITA_IVA;Indirizzo1;C.A.P.;CITTA';provinciaCliente", "name;cVatNumber;" + address},
		{"English", accountFields, "Company Name;VAT No.;E-mail;Address Line 1;ZIP;Billing City;State", "name;cVatNumber;emailAddress;" + address},
		{"Espo's names", accountFields, "shippingAddressCity;cVatNumber;Tipo;description;name", "shippingAddressCity;cVatNumber;type;description;name"},
		{"both addresses", accountFields, "Città;Città di spedizione", "billingAddressCity;shippingAddressCity"},
		{"unknown", accountFields, "Fido;;???;PEC;Fax;Indirizzo 2;cExternalKey", ";;;;;;"},
		{"two meanings", accountFields, "Stato;Referente;P.IVA/C.F.", ";;"},
		{"two columns", accountFields, "Tel.;Telefono;note;note", ";;;"},
		{"two fields", accountWith("cPiva=P. IVA estera", "cPartitaIva=Partita IVA"), "VAT number", ""},
		{"surer column", accountFields, "Cellulare;Telefono;Località;Comune;Azienda;Ragione sociale", ";phoneNumber;;billingAddressCity;;name"},
		{"second choice", accountFields, "Cellulare;Nome", "phoneNumber;name"},
		{"description as name", accountFields, "Codice;Descrizione;Note", ";name;description"},
		{"a person's name", accountFields, "Nome;Cognome", ";"},
		{"own field", accountWith("cPartitaIva=Partita IVA"), "P.IVA", "cPartitaIva"},
		{"own field by label", accountWith("cCampo1=P. IVA", "cFido=Fido (€)"), "Partita IVA;FIDO", "cCampo1;cFido"},
		{"own code and mobile", accountWith("cCodiceCliente", "cCell=Cellulare"), "Codice;Cell.;Tel", "cCodiceCliente;cCell;phoneNumber"},
		{"missing field", bareAccount, "P.IVA", ""},
		{"contacts", contactFields, "Nome;Cognome;Azienda;Ruolo;Città;Cod. Cliente", "firstName;lastName;account;title;addressCity;"},
		{"whole name", contactFields, "Nome;Email;Ruolo", ";emailAddress;"},
		{"leads", leadFields, "Surname;Azienda;Status;Fonte;Job Title", "lastName;accountName;status;source;title"},
		{"deals", dealFields, "Oggetto;Cliente;Importo;Valuta;Data chiusura;Fase", "name;account;amount;amountCurrency;closeDate;stage"},
		{"products", productFields, "Cod. Art.;Descrizione;Prezzo di listino;Divisa;Fornitore", "codice;name;prezzo;prezzoCurrency;"},
	} {
		for _, lang := range []report.Language{report.Italian, report.English} {
			if got := mapped(proposeFor(columnsOf(c.headers), c.fields, lang)); got != c.want {
				t.Errorf("%s in %s:\n got %s\nwant %s", c.name, lang, got, c.want)
			}
		}
	}
}

func TestProposedRowsTakeTheirSettingsFromTheField(t *testing.T) {
	want := []rule.MappingRow{
		{Column: "Ragione sociale", Field: "name", Required: true},
		{Column: "Note", Field: "description", Owner: rule.OwnerEspo},
		{Column: "P.IVA", Field: "cPartitaIva", Unique: new(true)},
		{Column: "Fido"},
	}
	got := proposeFor(columnsOf("Ragione sociale;Note;P.IVA;Fido"), accountWith("cPartitaIva"), report.Italian)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheFirstLanguageWinsAHeaderThatBothList(t *testing.T) {
	first := vocabulary{Headers: map[meaning][]string{city: {"paese"}}}
	second := vocabulary{Headers: map[meaning][]string{note: {"paese"}}}
	if a, b := newLexicon(first, second).read("Paese"), newLexicon(second, first).read("Paese"); a.meaning != city || b.meaning != note {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestSynonymListsAgreeWithThemselvesAndTheFields(t *testing.T) {
	l := italianFirst()
	for _, lang := range []string{"it", "en"} {
		v := load[vocabulary](lang)
		alone := newLexicon(v)
		for m, headers := range v.Headers {
			for _, header := range headers {
				if got := alone.read(header); got != (reading{m, strengthOf(header)}) {
					t.Errorf("%s: %q is listed for %s and reads as %v", lang, header, m, got)
				}
			}
		}
		for _, byMeaning := range table().Fields {
			for m := range byMeaning {
				if len(v.Headers[m]) == 0 {
					t.Errorf("%s has no header for %s", lang, m)
				}
			}
		}
	}
	for m, header := range l.usual {
		if got := englishFirst().read(header).meaning; got != m {
			t.Errorf("%q means %s in an English window, not %s", header, got, m)
		}
	}
}

func TestMatchingPrefersNumbersToNames(t *testing.T) {
	for _, c := range []struct {
		fields        []report.Field
		headers, want string
	}{
		{accountFields, "Ragione sociale;P.IVA;C.F.;Email", "cVatNumber;cFiscalCode"},
		{accountWith("cPartitaIva"), "Ragione sociale;P.IVA", "cPartitaIva"},
		{accountFields, "Ragione sociale;Email", "name"},
		{contactFields, "Cognome;Email;P.IVA", "emailAddress"},
		{productFields, "Codice;Descrizione", "codice"},
		{dealFields, "Oggetto", ""},
	} {
		if got := strings.Join(MatchBy(proposeFor(columnsOf(c.headers), c.fields, report.Italian), c.fields), ";"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.headers, got, c.want)
		}
	}
}

var espoEntities = []report.Entity{{Name: "Account"}, {Name: "Contact"}, {Name: "Lead"}, {Name: "Opportunity"}, {Name: "CArticolo", Label: "Articolo"}}

func TestEntityFollowsTheHeadersThenTheFileName(t *testing.T) {
	for _, c := range []struct{ file, headers, want string }{
		{"export.csv", "Cod. Cliente;Rag. Sociale;Listino", "Account"},
		{"export.csv", "Codice;Ragione sociale;Nome;Cognome;P.IVA", "Account"},
		{"clienti.csv", "Codice;Nome;Cognome;Azienda", "Contact"},
		{"/erp/contatti clienti.csv", "Codice;Nominativo", "Contact"},
		{"leads.csv", "First name;Last name", "Lead"},
		{"x.csv", "Cliente;Importo;Data chiusura", "Opportunity"},
		{"x.csv", "Codice;Descrizione;Prezzo", "CArticolo"},
		{"anagrafica articoli.csv", "Codice;Descrizione", "CArticolo"},
		{"x.csv", "1;2;3", ""},
	} {
		if got := Entity(report.Sample{File: c.file, Columns: columnsOf(c.headers)}, espoEntities); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.file, c.headers, got, c.want)
		}
	}
	if got := Entity(report.Sample{Columns: columnsOf("SKU;Price")}, espoEntities[:4]); got != "" {
		t.Errorf("a price list went to %s", got)
	}
}

func sampleOf(lines ...string) report.Sample {
	sample := report.Sample{Columns: columnsOf(lines[0])}
	for _, line := range lines[1:] {
		sample.Rows = append(sample.Rows, columnsOf(line))
	}
	return sample
}

func TestIdentityIsProposedOnlyWhenSure(t *testing.T) {
	for _, c := range []struct{ entity, lines, want string }{
		{"Account", "ID;Cod. Cliente|1;a|2;b", "Cod. Cliente"},
		{"Account", "Codice;Cod. Fornitore|1;a|2;b", "Codice"},
		{"Contact", "Cod. Cliente;Codice|a;1|b;2", "Codice"},
		{"CProduct", "SKU|a|A", "SKU"},
		{"Account", "Codice;Nome|a;x|a;x", "Codice"},
		{"Account", "Codice;Nome|a;x|a;y", ""},
		{"Account", "Nome;Codice|x;a|y", ""},
		{"Account", "Codice;Code|1;a", ""},
		{"Account", "Nome;Codice fiscale|x;a", ""},
		{"Contact", "Cod. Cliente;Cognome|a;x", ""},
	} {
		if got := strings.Join(Identity(sampleOf(strings.Split(c.lines, "|")...), c.entity), ";"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.lines, got, c.want)
		}
	}
}
