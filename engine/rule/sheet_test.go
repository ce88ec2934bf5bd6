package rule_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"nesso/engine/rule"
)

func TestTheSheetRunsNoFormulaAndReadsBack(t *testing.T) {
	in := rule.Integration{Mapping: []rule.MappingRow{
		{Column: "=1+1", Field: "name", Required: true, Unique: new(true)},
		{Column: "note; varie", Field: "description", Owner: rule.OwnerEspo, Transform: `trim | join(", ", "città")`},
		{Column: "@cliente", Field: "account", KeyOf: "accounts", Unique: new(false), OnBad: rule.SkipCell},
		{Column: "unmapped"},
	}}
	for locale, want := range map[string]string{"": "\n'=1+1;name;;source;yes;yes;;\n", "en-GB": "\n'@cliente,account,,source,no,no,accounts,skip\n"} {
		in.Locale = locale
		var sheet strings.Builder
		if err := in.Sheet(&sheet); err != nil || !strings.Contains(sheet.String(), want) {
			t.Fatalf("%v\n%s", err, &sheet)
		}
		rows, err := rule.ReadSheet(strings.NewReader(sheet.String()))
		if diff := cmp.Diff(in.Mapping, rows); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestTheSheetKeepsAFieldVolatileAndItsType(t *testing.T) {
	in := rule.Integration{Mapping: []rule.MappingRow{{Column: "nome", Field: "name"}, {Column: "stato", Field: "emailAddress", Type: "PEC", Volatile: true}}}
	var sheet strings.Builder
	if err := in.Sheet(&sheet); err != nil {
		t.Fatal(err)
	}
	rows, err := rule.ReadSheet(strings.NewReader(sheet.String()))
	if diff := cmp.Diff(in.Mapping, rows); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTheSheetReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := []rule.MappingRow{{Column: "Città, Paese", Field: "name", Required: true}, {Column: "note", Field: "description", Owner: rule.OwnerEspo}}
	const plain = "column;field;owner;required\nCittà, Paese;name;source;yes\nnote;description;espo;no\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ";", "\t"))
	for name, text := range map[string]string{
		"Unicode text":    wide,
		"old Mac":         strings.ReplaceAll(plain, "\n", "\r"),
		"hint and title":  "sep=;\r\nMappatura clienti;;;\r\n;;;\r\n" + plain + ";;;\n\n",
		"ending in a ;":   strings.ReplaceAll(plain, "\n", ";;\n"),
		"typed by hand":   "Column, Field, Required, Owner\n\"Città, Paese\", name, X\nnote, description,, ESPO",
		"Italian headers": "\ufeffCAMPO;Colonna;Obbligatorio;Proprietario\nname;Città, Paese;VERO;origine\ndescription;note;FALSO;Espo\n",
	} {
		rows, err := rule.ReadSheet(strings.NewReader(text))
		if diff := cmp.Diff(want, rows); err != nil || diff != "" {
			t.Error(name, err, diff)
		}
	}
}

func TestABadSheetSaysWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ text, code, named string }{
		{"column;field;requierd\na;b;yes", "rule.sheet.unknown_header", "requierd"},
		{"colum;feild\na;b", "rule.sheet.unknown_header", "colum"},
		{"column;field;campo\na;b;c", "rule.sheet.repeated_header", "campo"},
		{"column;owner\na;espo", "rule.sheet.missing_header", "field"},
		{"codice;nome\nC1;Alfa", "rule.sheet.no_header", ""},
		{"column;field\n", "rule.sheet.no_rows", ""},
		{"column;field;required\n\na;b;maybe", "rule.sheet.yes_no", " 3 "},
		{"column;field;owner\na;b;me", "rule.sheet.owner", "me"},
		{"column,field,transform\na,b,join(x,y)", "rule.sheet.stray_cell", " 2 "},
		{"column;field\na;b\nc,d", "rule.sheet.one_cell", " 3 "},
		{"column;field\n\"a;b\nc;d\n", "rule.sheet.quote", " 2 "},
		{"column;field\ncitt\xe0;b", "rule.sheet.not_utf8", ""},
		{"PK\x03\x04", "rule.sheet.workbook", ""},
		{strings.Repeat("x", 3<<20), "rule.file.too_large", ""},
	} {
		t.Run(c.code, func(t *testing.T) {
			_, err := rule.ReadSheet(strings.NewReader(c.text))
			wantSentence(t, err, c.code, c.named)
		})
	}
}
