package convert

import (
	"errors"
	"strings"
	"testing"

	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

// checkColumn converts each text as the only cell of a row. A want of "=" is the text itself, and a warning
// follows the value after a space.
func checkColumn(t *testing.T, field string, transform rule.Transform, want map[string]string) {
	t.Helper()
	in := mapped("Account", field)
	in.Mapping[0].Transform = transform
	for text, want := range want {
		if want == "=" {
			want = text
		}
		if value, warning, warns := strings.Cut(want, " !"); warns {
			checkRow(t, in, row(text), value, field+"!"+warning)
		} else if strings.HasPrefix(want, "!") {
			checkRow(t, in, row(text), field+want)
		} else {
			checkRow(t, in, row(text), want)
		}
	}
}

func all(want string, texts ...string) map[string]string {
	wants := map[string]string{}
	for _, text := range texts {
		wants[text] = want
	}
	return wants
}

func TestASpreadsheetErrorIsNeverAValue(t *testing.T) {
	errs := all("!sheet_error", "#N/A", "#N/D", " #NOME? ", "#VALORE!", "#RIF!", "#DIV/0!", "#n/d", "#NV", "#¿NOMBRE?", "#ЗНАЧ!", "Err:502", "########")
	for _, field := range []string{"description", "cQty", "cSince", "cFlag", "phoneNumber", "emailAddress", "cVatNumber", "cWords", "type"} {
		checkColumn(t, field, "", errs)
	}
	for _, transform := range []rule.Transform{"title", "pad(12)", `map(a=b, *="x")`, "default(x)"} {
		checkColumn(t, "description", transform, errs)
	}
	checkColumn(t, "description", "", all("=", "#1 Pizza", "#NOME", "#SALDI!", "N/A", "N/D", "#123", "#", "vedi #N/D", "#REF 12", "Errore"))
	checkColumn(t, "description", `map("#N/D"="")`, map[string]string{"#N/D": "", "#RIF!": "!sheet_error"})
	checkColumn(t, "description", "constant(x)", all("x", "#N/D"))
}

func TestDestroyedCellsAreToldApartByType(t *testing.T) {
	in := mapped("Account", "description")
	in.Mapping[0].Transform = `join(" ", b)`
	for text, want := range map[string]error{"#N/D": ErrSheetError, "8,00123E+12": ErrLostDigits} {
		for _, cells := range [][]source.Cell{row(text, "a"), row("a", text)} {
			if input, err := compiled(t, in).ConvertOne(0, cells); !errors.Is(err, want) || input.Value != "" {
				t.Errorf("%v gives %q, %v", cells, input.Value, err)
			}
		}
	}
}

func TestLostDigitsInAText(t *testing.T) {
	checkColumn(t, "description", "", all("!spoiled", "8,00123E+12", "8.00123E+12", "8e+12", "1.2345678E10"))
	checkColumn(t, "description", "", all("=", "12E345", "1E5", "2,5E+3", "E+12", "8001234567890", "lotto 8,00123E+12"))
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	checkColumn(t, "cCredit", "", map[string]string{
		"12,-": "12", "€ 1.200,-": "1200", "12,--": "12", "12,– €": "12", "1.200.-": "1200", "-12,-": "-12", "12,00-": "-12", "12-": "-12",
		"9,995E+01": "99.95", "1E-05": "0.00001", "-1,5e3": "-1500", "1,2345678901E+10": "12345678901", "+2E+2": "200",
		"1,23457E+10": "!spoiled", "9.995E+01": "!number", "12E345": "!number", "1E": "!number", "E5": "!number", "1E+999": "!spoiled",
		"22%": "22", "22,5\u00a0%": "22.5", "(5%)": "-5", "%22": "22", "2%2": "!number", "%": "!number", "22%%": "!number",
		"-": "", "–": "", "--": "", " € -  ": "", "00000000": "0", "0": "0", "'0012": "12", "1,-5": "!number",
	})
	checkColumn(t, "cRate", "default(7)", all("7", "-"))
	checkColumn(t, "cRate", `map("-"="0")`, all("0", "-"))
	checkColumn(t, "description", "", all("=", "-", "12,-", "22%", "00000000", "01/01/1753"))
	american := mapped("Account", "cRate")
	american.Locale = "en-US"
	for text, want := range map[string]string{"1,200.-": "1200", "9.995E+01": "99.95", "9,995E+01": "cRate!number"} {
		checkRow(t, american, row(text), want)
	}
	for _, c := range [][3]string{{"22%", "0.22", "22"}, {"0%", "0.004", "0.4"}, {"(5.0%)", "-0.05", "-5"}, {"22%", "22", "22"}, {"-", "0", "0"}} {
		checkRow(t, american, []source.Cell{{Text: c[0], Exact: c[1], Kind: source.Number}}, c[2])
	}
}

func TestMarksForNoDate(t *testing.T) {
	empty := all("", "-", "0", "00000000", "0000-00-00", "0000-00-00 00:00:00", "00/00/0000", "  /  /    ", "__/__/____", "  .  .  ",
		"01/01/1753", "1753-01-01 00:00:00.000", "17530101", "1/1/1753", "Jan 1 1753", "30/12/1899", "12/30/1899", "30-dic-1899",
		"1899-12-30T00:00:00", "01/01/0001", "0001-01-01", "00/01/1900")
	for _, transform := range []rule.Transform{"", "date(yyyymmdd)", "date(excel)", "date(cyymmdd)"} {
		checkColumn(t, "cSince", transform, empty)
	}
	checkColumn(t, "cSeenAt", "", empty)
	checkColumn(t, "cSince", "", map[string]string{
		"01/01/1900": "1900-01-01", "31/12/1899": "1899-12-31", "11/01/1753": "1753-01-11", "30/12/1999": "1999-12-30",
		"31/12/9999": "9999-12-31", "00/05/2024": "!date", "n.d.": "!date",
	})
	checkRow(t, mapped("Account", "cSince"), []source.Cell{{Text: "12-30-99", Exact: "1899-12-30", Kind: source.Date}}, "")
}

func TestDayNumbers(t *testing.T) {
	checkColumn(t, "cSince", "date(excel)", map[string]string{
		"45385": "2024-04-03", "45385,75": "2024-04-03", "61": "1900-03-01", "03/04/2024": "2024-04-03", "60": "!date_format", "45.385": "!date_format",
	})
	checkColumn(t, "cSeenAt", "date(Excel)", all("2024-04-03 10:00:00", "45385,5", "45385.5"))
	checkColumn(t, "cSince", "date(CYYMMDD)", map[string]string{
		"1261229": "2026-12-29", "0991231": "1999-12-31", "991231": "1999-12-31", "1261329": "!date_format",
	})
}

func TestTheAdvisedTransformReadsTheDate(t *testing.T) {
	for text, want := range map[string]string{
		"45385": "2024-04-03", "1261229": "2026-12-29", "20240403": "2024-04-03", "03042024": "2024-04-03", "3042024": "2024-04-03",
		"030424": "2024-04-03", "20240403103000": "2024-04-03", "12/25/2024": "2024-12-25", "03APR2024": "2024-04-03",
	} {
		for _, wrong := range []rule.Transform{"", "date(yyyy_mm_dd)"} {
			in := mapped("Account", "cSince")
			in.Mapping[0].Transform = wrong
			input, err := compiled(t, in).ConvertOne(0, row(text))
			if err == nil && input.Value == Value(want) {
				continue
			}
			_, advice, _ := strings.Cut(err.Error(), "the transform ")
			advice, _, _ = strings.Cut(advice, ". Otherwise")
			checkColumn(t, "cSince", rule.Transform(advice), all(want, text))
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q does not show %s", err, want)
			}
		}
	}
}

func TestAPhoneIsDialledFromItsRowsCountry(t *testing.T) {
	in := mapped("Account", "phoneNumber", "billingAddressCountry")
	for _, c := range [][3]string{
		{"030 5550123", "Germany,Germania,DE,deu,Deutschland,D,GERMANIA ,DE - Germania", "+49305550123"},
		{"030 5550123", "Italia,IT,ITALY,,-", "+390305550123"}, {"030 555012-34", "DE", "+493055501234"},
		{"335 5550132", "San Marino,RSM", "+393355550132"}, {"0549 886377", "San Marino", "+3780549886377"},
		{"020 7946 0958", "UK,Regno Unito,United Kingdom,Inghilterra", "+442079460958"},
		{"(206) 555-0112", "USA,U.S.A.,Stati Uniti", "+12065550112"}, {"01 5550123", "Österreich,Osterreich", "+4315550123"},
		{"+39 040 5550100", "Germany,Atlantide", "+390405550100"}, {"0039 040 5550100", "USA,Atlantide", "+390405550100"}, {"", "Atlantide", ""},
	} {
		for country := range strings.SplitSeq(c[1], ",") {
			checkRow(t, in, row(c[0], country), c[2], strings.TrimSpace(country))
		}
	}
	if number := readPhone("030 5550123", "EE"); number != nil {
		t.Errorf("an Italian number in a row of Estonia became %s", spellPhone(number, ""))
	}
	for _, country := range []string{"Atlantide", "Estero", "086", "EU", "IT - Germania"} {
		checkRow(t, in, row("030 5550123", country), "phoneNumber!phone_country")
	}
	checkRow(t, in, row("555-0112", "USA"), "phoneNumber!phone")
	in.Mapping[1].Transform = `map("094"="Germania")`
	checkRow(t, in, row("030 5550123", "094"), "+49305550123", "Germania")
}

func TestGluedPhones(t *testing.T) {
	checkColumn(t, "phoneNumber", "", all("!phone_several",
		"02 555013/14", "02 555013-14", "02/555013/4", "02 555013 / 14 / 15", "02 55 50 13/14", "0432 555013/014", "+49 30 555013/14", "040 5550100 / 5550101",
		"+49 30 5550130 / 030 5550140"))
	checkColumn(t, "phoneNumber", "", all("+390405550100; +393335550132", "040 5550100;333 5550132", "040/5550100 - 333/5550132", "0405550100 3335550132",
		"040 555 0100 333 555 0132", "Tel. 040 5550100, cell. 333 5550132;", "040-5550100 oppure +39 333 5550132", "040 5550100\n333 5550132\n0405550100"))
	checkColumn(t, "phoneNumber", "", all("+3902555013; +3902555014", "02 555013 - 02 555014"))
	checkColumn(t, "phoneNumber", "", all("!phone", "040 5550100; chiedere di Mario"))
	checkColumn(t, "phoneNumber", "", all("+393335550132", "3335550132.0", "3335550132,00", "333/5550132", "333-555-0132", "333.555.0132", "+39 333/555 01 32"))
	checkColumn(t, "phoneNumber", "", all("+390255501300", "02/55501300", "02 5550-1300", "02.555013.00", "02/55/50/13/00", "0039 02/55501300"))
	checkColumn(t, "phoneNumber", "", all("+390432555013", "0432/555013", "0432/555/013", "0432-555-013", "+39 0432/555013"))
}

func TestUnseenCharactersAndGuardsAreNoPartOfACode(t *testing.T) {
	for text, want := range map[string]string{
		"C\u200b001": "C001", "\ufeffC001\u00a0": "C001", "C\u00a0001": "C 001", "CITTA\u0300": "CITTÀ", "C\u00ad1\u200e": "C1",
		"'00184": "00184", "’00184": "00184", `="00184"`: "00184", "'IT 0123": "IT 0123", "'c01": "c01",
		"'t Hoekje": "'t Hoekje", "'900 Bistrot": "'900 Bistrot", "'12'": "'12'", "D'A1": "D'A1", "'": "'", "c001": "c001",
	} {
		if got := Code(text); got != want {
			t.Errorf("Code(%q) is %q, want %q", text, got, want)
		}
	}
	checkColumn(t, "emailAddress", "", all("info@example.com", "info\u200b@example.com", "\u00a0info@example.com\ufeff", "info@\u00a0example.com"))
	checkColumn(t, "emailAddress", "", all("!email", "Anna\u00a0anna@example.com"))
	checkColumn(t, "billingAddressPostalCode", "", map[string]string{"'00184": "00184", "'EC1 4SD": "EC1 4SD", "00184\u200b": "00184"})
	checkColumn(t, "cZip", "pad(6)", all("000184", "'00184"))
	checkColumn(t, "name", "", all("=", "'s-Hertogenbosch", "'O Sole Mio", "'900", "'68 Caffè", "می\u200cخواهم"))
}

func TestPlaceholdersAreNoVATNumber(t *testing.T) {
	checkColumn(t, "cVatNumber", "", all("", "00000000000", "DE0000000", "IT", "it 00000000000", "-", "0", "'00000000000", "ATU00000000",
		"99999999999", "XXXXXXXXXXX", "n.d.", "N/A", "...", "DE"))
	checkColumn(t, "cVatNumber", "", map[string]string{
		"'01234567897": "01234567897", "00000000018": "=", "DE100000009": "=", "B12345678": "=", "CHE-123.456.789": "=",
		"'01234567890": "01234567890 !check_digit", "0123456789X": "0123456789X !check_digit",
		"O1234567897": "O1234567897 !check_digit", "IT0123456789X": "IT0123456789X !check_digit",
	})
}

func TestWhatTheFirstReleaseReadOtherwiseIsKnown(t *testing.T) {
	m := compiled(t, mapped("Account", "phoneNumber", "billingAddressCountry", "cVatNumber", "cRate"))
	for cells, want := range map[[4]string][4]bool{
		{"030 5550123", "Germany", "00000000000", "12,-"}:  {true, false, true, true},
		{"3335550132.0", "", "'01234567897", "12"}:         {true, false, true, false},
		{"030 5550123", "Italia", "01234567897", "12,00-"}: {},
	} {
		for i := range m.Targets {
			if got := m.Targets[i].ReadOtherwiseAtFirst(row(cells[:]...)); got != want[i] {
				t.Errorf("%s in %q: got %v", cells[i], cells, got)
			}
		}
	}
}
