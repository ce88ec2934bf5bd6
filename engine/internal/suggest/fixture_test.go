package suggest

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// fieldsOf reads "name", "name=Label" and, for a required field, "name!".
func fieldsOf(specs ...string) []report.Field {
	var fields []report.Field
	for _, spec := range specs {
		name, label, _ := strings.Cut(spec, "=")
		name, required := strings.CutSuffix(name, "!")
		fields = append(fields, report.Field{Name: name, Label: label, Required: required})
	}
	return fields
}

var (
	bareAccount = fieldsOf("name!=Nome", "emailAddress=Email", "phoneNumber=Telefono", "website=Sito Web", "type=Tipo",
		"description=Descrizione", "billingAddressStreet=Via", "billingAddressCity=Città", "billingAddressState=Stato",
		"billingAddressPostalCode=CAP", "billingAddressCountry=Nazione", "shippingAddressStreet=Via", "shippingAddressCity=Città",
		"shippingAddressState=Stato", "shippingAddressPostalCode=CAP", "shippingAddressCountry=Nazione")
	accountFields = slices.Concat(bareAccount, fieldsOf("cVatNumber=Partita IVA", "cFiscalCode=Codice fiscale", "cStatus=Stato", "cExternalKey"))
	contactFields = fieldsOf("firstName=Nome", "lastName!=Cognome", "title", "account=Azienda", "accounts=Azienda", "emailAddress",
		"phoneNumber", "addressCity", "description", "cVatNumber")
	leadFields    = fieldsOf("firstName", "lastName", "accountName=Azienda", "title", "status=Stato", "source", "createdAccount=Azienda")
	dealFields    = fieldsOf("name!", "amount!", "amountCurrency", "closeDate!", "stage", "account", "probability")
	productFields = fieldsOf("name!", "description", "codice=Codice", "prezzo=Prezzo", "prezzoCurrency=Valuta di Prezzo")
)

func accountWith(specs ...string) []report.Field {
	return slices.Concat(accountFields, fieldsOf(specs...))
}

func columnsOf(headers string) []string { return strings.Split(headers, ";") }

// mapped gives the rows' fields in the notation of a header line.
func mapped(rows []rule.MappingRow) string {
	fields := make([]string, len(rows))
	for n, row := range rows {
		fields[n] = row.Field
	}
	return strings.Join(fields, ";")
}

// proposeFor maps headers that come with no rows.
func proposeFor(columns []string, fields []report.Field, lang report.Language) []rule.MappingRow {
	return newTarget(fields, lang).propose(report.Sample{Columns: columns}, nil)
}
