// Package likeness finds the records that a row may already be, by name, tax codes, contacts and address.
// It does no I/O, and the same input always gives the same matches.
package likeness

// A Profile is what is known of a row or a record, as it was typed. Any part may be empty.
type Profile struct {
	Name string
	// Person is true for a contact, and false for a company. The row's value decides how a pair is compared.
	Person bool
	// Code is the row's key, or the key that a record held before it left the list. It finds 00184 again as 184.
	Code            string
	VAT, FiscalCode string
	Emails, Phones  []string
	Town, Street    string
	// Company is the company that a person belongs to: its id on both sides, or its name on both sides.
	Company string
}

// A Reason is one thing that speaks for a match or against it. The values are stable, so they can be stored.
type Reason string

// The reasons for a match.
const (
	SameName       Reason = "same_name"
	SimilarName    Reason = "similar_name"
	SameCode       Reason = "same_code"
	SameVAT        Reason = "same_vat"
	SameFiscalCode Reason = "same_fiscal_code"
	SameEmail      Reason = "same_email"
	SamePhone      Reason = "same_phone"
	SameTown       Reason = "same_town"
	SameStreet     Reason = "same_street"
	SameCompany    Reason = "same_company"
)

// The reasons against a match. Another VAT number is not among them, since such a record is never a match.
const (
	OtherName       Reason = "other_name"
	OtherLegalForm  Reason = "other_legal_form"
	OtherFiscalCode Reason = "other_fiscal_code"
	OtherEmail      Reason = "other_email"
	OtherPhone      Reason = "other_phone"
	OtherTown       Reason = "other_town"
	OtherStreet     Reason = "other_street"
	OtherCompany    Reason = "other_company"
	// SharedEmail and SharedPhone say that records of other names hold it too, as they would an accountant's.
	SharedEmail Reason = "shared_email"
	SharedPhone Reason = "shared_phone"
)

// A Match is a record that a row may be.
type Match struct {
	// Record is the record's position in the list given to NewIndex.
	Record int
	// Score orders the matches of a row. It is at least 0.5, and is not a probability.
	Score        float64
	For, Against []Reason
	// Sure is true when more than the name agrees, nothing that matters disagrees, and no other record does as well.
	// Only a row's first match can be sure. Two rows can be sure of one record, which the caller must look out for.
	Sure bool
}

const (
	mostMatches = 3
	// threshold is the least score of a match.
	threshold = 0.5
)
