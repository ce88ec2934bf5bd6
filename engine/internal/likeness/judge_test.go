package likeness

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
)

const vat, otherVAT = "01234567897", "07654321095"

func one(text string) []string { return []string{text} }

// verdictOf words the first match as "sure [for] [against]", "ask …" or "none".
func verdictOf(matches []Match) string {
	switch {
	case len(matches) == 0:
		return "none"
	case matches[0].Sure:
		return fmt.Sprint("sure ", matches[0].For, matches[0].Against)
	}
	return fmt.Sprint("ask ", matches[0].For, matches[0].Against)
}

func TestDetailsRaiseAndLowerAMatch(t *testing.T) {
	type p = Profile
	mail := one("info@zoldan.example")
	for name, c := range map[string]struct {
		row, record Profile
		want        string
	}{
		"a VAT number however typed":            {p{Name: "Zoldan srl", VAT: "IT 012 3456 7897"}, p{Name: "Zoldan", VAT: "1234567897"}, "sure [same_name same_vat] []"},
		"a VAT number as a fiscal code":         {p{Name: "Zoldan", VAT: vat}, p{Name: "Zoldan", FiscalCode: vat}, "sure [same_name same_vat] []"},
		"a VAT number under another name":       {p{Name: "Zoldan", VAT: vat}, p{Name: "Perin", VAT: vat}, "ask [same_vat] [other_name]"},
		"two VAT numbers, all else equal":       {p{Name: "Zoldan", Code: "1", VAT: vat, Emails: mail, Town: "Udine"}, p{Name: "Zoldan", Code: "01", VAT: otherVAT, Emails: mail, Town: "Udine"}, "none"},
		"one number in two countries":           {p{Name: "Zoldan", VAT: "DE123456789"}, p{Name: "Zoldan", VAT: "PT123456789"}, "none"},
		"marks for no VAT number are not equal": {p{Name: "Zoldan", VAT: "00000000000"}, p{Name: "Perin", VAT: "00000000000"}, "none"},
		"a mark for no VAT number is no other":  {p{Name: "Zoldan", VAT: vat}, p{Name: "Zoldan", VAT: "n.d."}, "ask [same_name] []"},
		"two fiscal codes":                      {p{Name: "Zoldan", FiscalCode: vat}, p{Name: "Zoldan", FiscalCode: otherVAT}, "none"},
		"a VAT group":                           {p{Name: "Zoldan", VAT: vat, FiscalCode: vat}, p{Name: "Zoldan", VAT: vat, FiscalCode: otherVAT}, "ask [same_name same_vat] [other_fiscal_code]"},
		"name and e-mail":                       {p{Name: "Zoldan", Emails: mail}, p{Name: "Zoldan", Emails: one(" Info@Zoldan.example")}, "sure [same_name same_email] []"},
		"an accountant's e-mail":                {p{Name: "Zoldan", Emails: mail}, p{Name: "Perin", Emails: mail}, "ask [same_email] [other_name]"},
		"an accountant's e-mail and phone":      {p{Name: "Zoldan Scavi", Emails: mail, Phones: one("0432 501234")}, p{Name: "Zoldan", Emails: mail, Phones: one("0432501234")}, "ask [similar_name same_email same_phone] []"},
		"a phone with a prefix":                 {p{Name: "Zoldan", Phones: one("0432/50.12.34")}, p{Name: "Zoldan", Phones: one("+39 0432 501234")}, "sure [same_name same_phone] []"},
		"name and town":                         {p{Name: "Zoldan", Town: "33100 UDINE (UD)"}, p{Name: "Zoldan", Town: "Udine"}, "ask [same_name same_town] []"},
		"name and address":                      {p{Name: "Zoldan", Town: "Udine", Street: "V. G. Verdi, 12/a"}, p{Name: "Zoldan", Town: "Udine", Street: "Via Giuseppe Verdi 12"}, "sure [same_name same_town same_street] []"},
		"a branch":                              {p{Name: "Zoldan", Emails: mail, Town: "Udine"}, p{Name: "Zoldan", Emails: mail, Town: "Bari"}, "ask [same_name same_email] [other_town]"},
		"a common name in another town":         {p{Name: "Bar Centrale", Town: "Udine", Street: "Via Roma 1"}, p{Name: "Bar Centrale", Town: "Bari", Street: "Via Verdi 2"}, "none"},
		"an address lifts a doubtful name":      {p{Name: "Zoldan Scavi", Town: "Udine", Street: "Via Verdi 2"}, p{Name: "Zoldan Trasporti", Town: "Udine", Street: "Via Verdi 2"}, "ask [similar_name same_town same_street] []"},
		"neighbours":                            {p{Name: "Zoldan", Town: "Udine", Street: "Via Verdi 2"}, p{Name: "Perin", Town: "Udine", Street: "Via Verdi 2"}, "none"},
		"another legal form":                    {p{Name: "Zoldan srl", Emails: mail}, p{Name: "Zoldan snc", Emails: mail}, "ask [same_name same_email] [other_legal_form]"},
		"a code that lost its zeros":            {p{Name: "Zoldan", Code: "184"}, p{Name: "Zoldan", Code: "00184"}, "sure [same_name same_code] []"},
		"namesakes":                             {p{Name: "Ugo Zoldan", Person: true}, p{Name: "Ugo Zoldan", Person: true}, "none"},
		"namesakes in one company":              {p{Name: "Dott. Zoldan Ugo", Person: true, Company: "a1"}, p{Name: "Ugo Zoldan", Person: true, Company: "a1"}, "ask [same_name same_company] []"},
		"a person and an e-mail":                {p{Name: "Ugo Zoldan", Person: true, Emails: mail}, p{Name: "Zoldan Ugo", Person: true, Emails: mail}, "sure [same_name same_email] []"},
		"relatives in one company":              {p{Name: "Mario Zoldan", Person: true, Company: "a1"}, p{Name: "Anna Zoldan", Person: true, Company: "a1"}, "none"},
		"colleagues on one switchboard":         {p{Name: "Ugo Zoldan", Person: true, Company: "a1", Phones: one("0432501234")}, p{Name: "Anna Perin", Person: true, Company: "a1", Phones: one("0432501234")}, "none"},
	} {
		if got := verdictOf(NewIndex([]Profile{c.record}).Find(c.row)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAnAddressThatSeveralCompaniesHoldProvesNothing(t *testing.T) {
	mail := one("studio@commercialista.example")
	x := NewIndex([]Profile{{Name: "Zoldan", Emails: mail}, {Name: "Perin", Emails: mail}})
	for name, want := range map[string]string{"Zoldan": "ask [same_name same_email] [shared_email]", "Furlan": "none"} {
		if got := verdictOf(x.Find(Profile{Name: name, Emails: mail})); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestNeitherOfTwoEqualRecordsIsSure(t *testing.T) {
	for _, twin := range []Profile{{Name: "Zoldan", VAT: vat}, {Name: "Zoldan", Emails: one("info@zoldan.example")}} {
		if matches := NewIndex([]Profile{twin, twin}).Find(twin); len(matches) != 2 || matches[0].Sure || matches[1].Sure {
			t.Errorf("%+v finds %+v", twin, matches)
		}
	}
}

func TestTheBestThreeComeInOrderFromAmongManyNamesakes(t *testing.T) {
	records := slices.Repeat([]Profile{{Name: "Bar Centrale"}}, 3000)
	records[1500].Town, records[2900].Phones = "Udine", one("0432501234")
	var got []int
	for _, m := range NewIndex(records).Find(Profile{Name: "Bar Centrale", Town: "Udine", Phones: one("0432501234")}) {
		got = append(got, m.Record)
	}
	if want := []int{2900, 1500, 0}; !slices.Equal(got, want) {
		t.Errorf("the records are %v, want %v", got, want)
	}
}

func TestRowsGetTheSameMatchesInAnyOrder(t *testing.T) {
	rows, records := invent(300, true)
	x := NewIndex(records)
	found := make([][]Match, len(rows))
	for i, row := range rows {
		found[i] = x.Find(row)
	}
	x = NewIndex(records)
	for i, row := range slices.Backward(rows) {
		if again := x.Find(row); !reflect.DeepEqual(again, found[i]) {
			t.Fatalf("%+v finds %+v, and then %+v", row, found[i], again)
		}
	}
}
