package convert

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

func TestTextIsKeptAsTypedWithinEsposRules(t *testing.T) {
	checkCells(t, accountField(t, "name"), map[string]string{
		" Alfa\t": "Alfa", "00184": "00184", "NA": "NA", "None": "None", `Tubo 3/4"`: `Tubo 3/4"`, "a\r\nb": "a\nb",
		"Alfa\u00a0": "Alfa\u00a0", " \u00a0": "", strings.Repeat("è", 249): strings.Repeat("è", 249),
		strings.Repeat("x", 300): "!too_long", "a<b": "!bad_characters", "a=b": "!bad_characters",
		"a\x00b": "!illegible", "Forl\uFFFD": "!illegible", "Forl\xec": "!illegible",
	})
	checkCells(t, accountField(t, "cZip"), map[string]string{"00184": "00184", "0018A": "!pattern"})
	checkCells(t, accountField(t, "cColour"), map[string]string{"#1a73E8": "#1a73E8", "red": "!colour"})
	checkCells(t, accountField(t, "website"), map[string]string{
		"https://a.example/x?y=1&z=2": "https://a.example/x?y=1&z=2", "nodot": "!url", "a b.it": "!url", "caffè.it": "!url",
	})
}

func TestOptionsAreFoundByValueOrLabel(t *testing.T) {
	checkCells(t, accountField(t, "type"), map[string]string{
		"Customer": "Customer", " CUSTOMER ": "Customer", "cliente": "Customer", "business  Partner": "Partner", "": "",
		"Rivenditore": "!option_ambiguous", "Fornitore": "!option",
	})
	checkCells(t, accountField(t, "cRank"), map[string]string{"01": "1", "alto": "2", "3": "!option", "": ""})
}

func TestListsSplitOnTheUsualSeparators(t *testing.T) {
	checkCells(t, accountField(t, "cTags"), map[string]string{
		"b, a": `["B","A"]`, "A|B|a": `["A","B"]`, "c, d": `["C, D"]`, "A,B; C, D;": `["A","B","C, D"]`, `["B"]`: `["B"]`,
		"[]": "", "A;Z": "!option", "A;B;C, D;E": "!too_many",
	})
	checkCells(t, accountField(t, "cWords"), map[string]string{
		"x, y": `["x","y"]`, "Rossi, Mario; y": `["Rossi, Mario","y"]`, `["a;b"]`: `["a;b"]`, strings.Repeat("x", 101): "!too_long",
	})
	checkCells(t, accountField(t, "cSites"), map[string]string{
		"a.it,b.it": `["a.it","b.it"]`, "a.it/x,y, b.it": `["a.it/x,y","b.it"]`, "a.it; nodot": "!url",
	})
}

func TestYesAndNo(t *testing.T) {
	checkCells(t, accountField(t, "cFlag"), map[string]string{
		"S": "true", "Sì": "true", "SÌ": "true", "X": "true", "VERO": "true", "true": "true", "N": "false", "0": "false",
		"FALSO": "false", "": "", "forse": "!bool", "2": "!bool",
	})
}

func TestNumbersAreNeverGuessed(t *testing.T) {
	checkCells(t, accountField(t, "cRate"), map[string]string{
		"4,20": "4.2", "1.234,50": "1234.5", "5,63 €": "5.63", "-€ 5,63": "-5.63", "EUR 7": "7", "1.234": "1234", ",5": "0.5",
		"1\u00a0234,5": "1234.5", "5,00-": "-5", "(5,00)": "-5", "-0,00": "0", "22 %": "22", "4,199999999999999": "4.2", "": "",
		"n.d.": "!number", "1.2.3": "!number", "4.20": "!number", "0.500": "!number", "1,234.50": "!number", "-": "!number",
		"1,2,3": "!number", "5 kg": "!number", "5€50": "!number", "€": "!number", "--5": "!number", "12 34": "!number",
		"1,23457E+10": "!spoiled", "123456789012345": "!digits", "1234567890123,45": "!digits",
	})
	checkCells(t, accountField(t, "cQty"), map[string]string{"007": "7", "5,00": "5", "5,7": "!integer", "2147483648": "!above"})
	checkCells(t, accountField(t, "cShare"), map[string]string{"100": "100", "101": "!above", "-1": "!below"})
	checkCells(t, accountField(t, "cExact"), map[string]string{"1,2345": "1.2345", "1,23456": "!decimals", "1000000000": "!decimals"})
}

func TestDatesAreNeverGuessed(t *testing.T) {
	checkCells(t, accountField(t, "cSince"), map[string]string{
		"25/03/2024": "2024-03-25", "03/04/2024": "2024-04-03", "2024-04-03": "2024-04-03", "01/07/2024": "2024-07-01",
		"3.4.49": "2049-04-03", "3-4-50": "1950-04-03", "1° Maggio 2024": "2024-05-01", "25-MAR-24": "2024-03-25",
		"March 3rd, 2024": "2024-03-03", "3 dic. 2024": "2024-12-03", "01/07/2024 00:30": "2024-07-01",
		"2024-06-30T22:00:00.000Z": "2024-07-01", "": "",
		"03/25/2024": "!date_transform", "30/02/2024": "!date", "20240325": "!date_transform", "45376": "!date_transform",
		"00/00/0000": "!date",
		"3/4":        "!date", "marzo 2024": "!date", "3/4/202": "!date", "3/4/2024 circa": "!date", "mar apr 2024": "!date",
	})
}

func TestTimesAreStoredInUTC(t *testing.T) {
	checkCells(t, accountField(t, "cSeenAt"), map[string]string{
		"01/07/2024 00:30": "2024-06-30 22:30:00", "01/01/2024": "2023-12-31 23:00:00", "1/7/2024 9.05.07": "2024-07-01 07:05:07",
		"1/7/2024 12:15 AM": "2024-06-30 22:15:00", "1/7/2024 1:15 pm": "2024-07-01 11:15:00",
		"2024-07-01T10:00:00-05:30": "2024-07-01 15:30:00", "27/10/2024 02:30": "2024-10-27 00:30:00",
		"31/03/2024 02:30": "!skipped_time", "1/7/2024 25:00": "!date", "1/7/2024 10": "!date",
	})
	checkCells(t, accountField(t, "cDue"), map[string]string{"01/07/2024": "2024-07-01", "01/07/2024 00:30": "2024-06-30 22:30:00"})
	chile := rule.Integration{Entity: "Account", TimeZone: "America/Santiago"}
	checkCells(t, fieldIn(t, testSchema(), chile, "cSeenAt"), map[string]string{"08/09/2024": "2024-09-08 04:00:00"})
}

func TestOtherLocales(t *testing.T) {
	for _, c := range []struct{ locale, field, text, want string }{
		{"en-US", "cRate", "1,234.50", "1234.5"}, {"en-US", "cRate", "4,20", "!number"}, {"de-CH", "cRate", "1'234.50", "1234.5"},
		{"fr", "cRate", "1 234,5", "1234.5"}, {"fr", "cRate", "1.234", "!number"}, {"en-IN", "cRate", "12,34,567.5", "1234567.5"},
		{"it_IT", "cRate", "4,2", "4.2"}, {"en-IT", "cRate", "1,234.5", "1234.5"}, {"en-IT", "cSince", "03/04/2024", "2024-04-03"},
		{"en-IT", "phoneNumber", "040 555 0100", "+390405550100"}, {"en-US", "cSince", "03/04/2024", "2024-03-04"}, {"en-GB", "cSince", "03/04/2024", "2024-04-03"},
		{"en-US", "cSince", "3-Apr-24", "2024-04-03"}, {"en-CA", "cSince", "03/04/2024", "!date_transform"}, {"ja-JP", "cSince", "2024/4/3", "2024-04-03"},
		{"en-GB", "phoneNumber", "020 7946 0958", "+442079460958"}, {"en-US", "phoneNumber", "555-0173", "!phone"},
	} {
		in := rule.Integration{Entity: "Account", Locale: c.locale}
		checkCells(t, fieldIn(t, testSchema(), in, c.field), map[string]string{c.text: c.want})
	}
}

func TestTypedCellsIgnoreTheLocale(t *testing.T) {
	for _, c := range []struct {
		field, text, exact string
		kind               source.Kind
		want               string
	}{
		{"cRate", "1.234", "1.234", source.Number, "1.234"}, {"cQty", "22%", "0.22", source.Number, "22"},
		{"cQty", "6", "5.7", source.Number, "!integer"}, {"cRate", "1e999999999", "1e999999999", source.Number, "!number"},
		{"cQty", "1", "true", source.Bool, "!number"}, {"name", "00184", "184", source.Number, "00184"},
		{"name", "1.23457E+10", "12345678901", source.Number, "12345678901"}, {"cFlag", "WAHR", "true", source.Bool, "true"},
		{"cSince", "03-04-26", "2026-03-04", source.Date, "2026-03-04"}, {"cSince", "45376", "45376", source.Number, "!date_transform"},
		{"cSeenAt", "", "2024-07-01 00:30:00", source.WallTime, "2024-06-30 22:30:00"},
		{"cSeenAt", "", "2024-07-01T00:30:00.5Z", source.Instant, "2024-07-01 00:30:00"},
	} {
		v, err := accountField(t, c.field).Parse(source.Cell{Text: c.text, Exact: c.exact, Kind: c.kind})
		if got := outcome(t, v, err); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestEmailAddresses(t *testing.T) {
	checkCells(t, accountField(t, "emailAddress"), map[string]string{
		" Info@Example.com; ": "Info@Example.com", "mailto:o'b+1@a.example": "o'b+1@a.example", "": "",
		"a@b": "!email", "è@example.com": "!email", "a..b@example.com": "!email", "a@-x.it": "!email", "a@x.": "!email", ";": "!email",
		"Anna <a@example.com>": "!email", "a@example.com; b@example.com": "a@example.com; b@example.com",
		"a@x.it/b@x.it e A@x.it - c@x.it,": "a@x.it; b@x.it; c@x.it", "a@x.it b@": "!email", "a@b@x.it": "!email",
	})
}

func TestPhoneNumbers(t *testing.T) {
	const number = "+390405550100"
	checkCells(t, accountField(t, "phoneNumber"), map[string]string{
		"040 555 0100": number, "0039 040/5550100": number, "Tel. (040) 555.0100": number, "'+39 040-555-0100": number,
		"0405550100": number, "333 1234567": "+393331234567", "+44 (0)20 7946 0958": "+442079460958", "": "",
		"chiedere in sede": "!phone", "12": "!phone", "040 5550100 Mario": "!phone", "405550100": "!phone_zero",
		"040 5550100 int. 12": "!phone_extension", "040 5550100 / 040 5550101": number + "; +390405550101",
		"040 555010/11": "!phone_several", "3,93331E+11": "!spoiled",
	})
	schema, in := testSchema(), rule.Integration{Entity: "Account"}
	schema.Settings.PhoneExtensions = true
	checkCells(t, fieldIn(t, schema, in, "phoneNumber"), map[string]string{"040 5550100 int. 12": number + " ext. 12"})
	schema.Settings.PhoneInternational = false
	checkCells(t, fieldIn(t, schema, in, "phoneNumber"), map[string]string{"040/555 0100": "040 555 0100", "in sede": "!phone"})
}

func TestTheQuickPhonePathAgreesWithTheLibrary(t *testing.T) {
	random, quick := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		text := []string{"0", "3", "39", "+39 0", "+39 3", "0039 ", "8"}[random.IntN(7)] + strconv.Itoa(random.IntN(2e9))
		if number := plainItalianPhone(text, "IT"); number != nil {
			quick++
			if want, err := phonenumbers.Parse(text, "IT"); err != nil || spellPhone(want, "") != spellPhone(number, "") {
				t.Errorf("%s gives %s, and the library %v, %v", text, spellPhone(number, ""), want, err)
			}
		}
	}
	if quick == 0 {
		t.Error("no number took the quick path")
	}
}

func FuzzNoCellBreaksAField(f *testing.F) {
	for _, seed := range []string{"1.234,50 €", "1/7/2024 1:15 pm", "040/555 0100 x2", "a@b.it", `["A"]`, "(-)", "IT1"} {
		f.Add(seed)
	}
	schema := testSchema()
	var fields []Field
	for name := range schema.Entities["Account"].Fields {
		if field, err := FieldOf(schema, rule.Integration{Entity: "Account"}, name); err == nil {
			fields = append(fields, field)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, field := range fields {
			v, _ := field.Parse(source.Cell{Text: text})
			if again, err := field.Parse(field.Format(v)); err != nil || !field.Same(again, v) {
				t.Errorf("%s: %q gives %q, which comes back as %q, %v", field.Name(), text, v, again, err)
			}
		}
	})
}
