package convert

import (
	"errors"
	"math/big"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var sampleCells = map[string]source.Cell{
	"città": {Text: " Forlì "}, "prov": {Text: "ud\u00a0"}, "vuota": {Text: " "}, "attivo": {Text: "Sì"}, "nd": {Text: "n.d."},
	"prezzo": {Text: "€ 1.234,50"}, "meno": {Text: "5,00-"}, "zero": {Text: "0"}, "dollari": {Text: "5 USD"}, "errore": {Text: "#N/D"},
	"tipata": {Text: "1.234", Exact: "1.234", Kind: source.Number}, "rumore": {Text: "0.3", Exact: "0.30000000000000004", Kind: source.Number},
	"data": {Text: "31/03/2026"}, "mai": {Text: "00/00/0000"}, "compatta": {Text: "20261229"}, "rotta": {Text: "Forl\xec"}, "assente": absent,
	"dal mac": {Text: "Forli\u0300 centro"},
}

// computedAs gives what an expression makes of sampleCells, at half past midnight on 1 January 2027 in Rome.
func computedAs(t testing.TB, field, text string) string {
	t.Helper()
	in := rule.Integration{Entity: "Account", TimeZone: "Europe/Rome", Mapping: []rule.MappingRow{{Field: field, Value: rule.Expression(text)}}}
	m, err := Compile(in, testSchema(), time.Date(2026, 12, 31, 23, 30, 0, 0, time.UTC))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var cells []source.Cell
	for _, column := range m.Columns {
		cells = append(cells, sampleCells[column])
	}
	input, err := m.ConvertOne(0, cells)
	if errors.Is(err, errNotComputed) {
		outcome(t, "", err)
		err = *report.Explain(err).Cause
	}
	if input.Absent {
		return "(absent)"
	}
	return strings.Replace(outcome(t, input.Value, err), "expression.", "", 1)
}

func TestWhatExpressionsGive(t *testing.T) {
	for text, want := range map[string]string{
		`text("città")[0:5]`: "Forlì", `text("città")[-2:] + text("città")[9:20]`: "lì", `len(text("città"))`: "5", `upper(text("città"))`: "FORLÌ",
		`text("dal mac")[0:5]`: "Forlì", `len(text("dal mac"))`: "12", `text("dal mac") matches "^Forlì "`: "true",
		`text("prov") in ["TS", "UD"] && text("città") == "FORLÌ"`: "true", `text("prov") not in ["UD"] || !yes("attivo") || yes("vuota")`: "false",
		`text("città") startsWith "for" and text("città") matches "^F.{4}$"`: "true", `filled(text("vuota") + " " + text("vuota"), "", text("prov"))`: "ud",

		`0.1 + 0.2 == 0.3`: "true", `number("rumore") == 0.3`: "true", `round(1.005, 2)`: "1,01", `round(-2.5)`: "-3", `round(-2.449, 1)`: "-2,4", `round(1250, -2)`: "1300", `round(1.005 / 3 * 3, 2)`: "1,01",
		`1 / 3 * 3 == 1`: "true", `floor(1 / 3 * 3)`: "1", `7 / 2`: "3,5", `7 % 2`: "1", `number("prezzo") + number("meno")`: "1229,5",
		`number("tipata") * 1000`: "1234", `"€ " + string(abs(number("meno")) / 2)`: "€ 2,5", `0 < number("prezzo") < 2000`: "true",
		`1 / number("zero")`: "!by_zero", `1 % 0`: "!by_zero", `1e30 * 1e30`: "!too_large", `number("zero") == 0 ? "" : 1 / number("zero")`: "",

		`number("vuota") * 1.22`: "", `10 * (1 - number("vuota") / 100)`: "10", `number("vuota") + number("vuota")`: "", `number("vuota") == 0`: "true",
		`number("vuota") == ""`: "true", `number("zero") == ""`: "false", `filled(number("vuota"), number("zero"), 1)`: "0", `min(number("vuota"), 3)`: "3",

		`today()`: "01/01/2027", `today() - day("data")`: "276", `day("data").AddDate(0, -1, 0)`: "28/02/2026", `day("data") + 1`: "01/04/2026",
		`day("compatta", "aaaammgg").Month()`: "12", `day("data") >= date("2026-03-31")`: "true", `today() + 9000000`: "!no_such_day",
		`day("mai") < today() || day("mai").Year() < 2020 || today() - day("mai") < 30`: "false", `max(day("mai"), day("data"))`: "31/03/2026",

		`number("nd")`: "!cell.number", `day("compatta")`: "!cell.day", `yes("nd")`: "!cell.yes_no", `text("errore") == ""`: "!cell.destroyed",
		`upper(text("rotta"))`: "!cell.illegible", `false && number("nd") > 0`: "false", `text("assente") + "x"`: "(absent)",
	} {
		if got := computedAs(t, "description", text); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestAComputedAmountIsExactToTheCent(t *testing.T) {
	if got := computedAs(t, "cCredit", `number("dollari") * 2`); got != "!other_currency" {
		t.Errorf("dollars became %s", got)
	}
	m := compiled(t, rule.Integration{Entity: "Account", Locale: "en-GB", Mapping: []rule.MappingRow{
		{Field: "cCredit", Value: `number("price") / number("pack") * number("pieces")`},
	}})
	rapid.Check(t, func(r *rapid.T) {
		price := big.NewRat(rapid.Int64Range(-99_999, 99_999).Draw(r, "price")*5, 1000)
		pack := big.NewRat(rapid.Int64Range(1, 12).Draw(r, "pack"), 1)
		pieces := new(big.Rat).Mul(pack, big.NewRat(rapid.Int64Range(1, 9).Draw(r, "halves"), 2))
		exact := new(big.Rat).Mul(new(big.Rat).Quo(price, pack), pieces)
		want, _ := exactFigure(exact.FloatString(2))
		if got, err := m.ConvertOne(0, row(price.FloatString(3), pack.FloatString(0), pieces.FloatString(1))); string(got.Value) != want.String() {
			r.Fatalf("%s gives %q, %v", exact.FloatString(5), got.Value, err)
		}
	})
}

func TestReplaceSplitAndCut(t *testing.T) {
	for _, c := range [][3]string{
		{`replace("-", "")`, "12-34-5", "12345"}, {`replace(" ", "")`, "12\u00a034 5", "12345"}, {`replace("\n", ", ")`, "a\r\nb", "a, b"},
		{`split("/", 2)`, "UD / Udine", "Udine"}, {`split("/", 3)`, "UD/Udine", ""}, {`split(";", -1)`, "a;b;c", "c"},
		{`split(" ", 2, -1)`, "Rossi  Maria\u00a0Luisa", "Maria Luisa"}, {`split(" ", 2, -1)`, "Rossi", ""},
		{`cut(5)`, "Forli\u0300 centro", "Forlì"}, {`cut(-4)`, "abc", "abc"}, {`cut(-2)`, "Forlì", "lì"}, {`cut(3, 5)`, "IT1234567", "123"},
		{`cut(2)`, "Forl\xec", "!illegible"}, {`cut(2)`, "#VALORE!", "!sheet_error"},
		{strings.Repeat(`replace(a, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa) | `, 9) + "trim", "a", "!replace_grows"},
	} {
		m := compiled(t, rule.Integration{Entity: "Account", Mapping: []rule.MappingRow{{Column: "a", Field: "description", Transform: rule.Transform(c[0])}}})
		input, err := m.ConvertOne(0, row(c[1]))
		if got := outcome(t, input.Value, err); got != c[2] {
			t.Errorf("%s makes %q of %q, want %q", c[0], got, c[1], c[2])
		}
	}
}

func TestEachExpressionAndArgumentHasItsOwnFingerprint(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range []rule.MappingRow{
		{Value: `text("a")`}, {Value: `text("b")`}, {Column: "a", Transform: "cut(2)"}, {Column: "a", Transform: "cut(3)"},
		{Column: "a", Transform: "replace(a, b)"}, {Column: "a", Transform: "replace(a, c)"},
	} {
		r.Field = "name"
		fingerprint := compiled(t, rule.Integration{Entity: "Account", Mapping: []rule.MappingRow{r}}).Fingerprint
		if seen[fingerprint] {
			t.Errorf("%+v has the fingerprint of another row", r)
		}
		seen[fingerprint] = true
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{`filled(text("città")[1:3], "x") + string(round(number("prezzo") / 3, 2))`, `if day("data").AddDate(1,2,3) > today() { 1 } else { nil }`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if (&rule.Only{Expression: rule.Expression("string(" + text + "\n) == \"\"")}).Mistake() == nil && len(rule.Expression(text).Columns()) > 0 {
			computedAs(t, "description", text)
		}
	})
}
