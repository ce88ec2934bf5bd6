package convert

import (
	"regexp"
	"strings"
	"unicode"

	"nesso/engine/internal/source"
)

const dashes = "-–—−"

// noNumber is true of a dash, alone or with the currency that an accounting format puts beside it.
func noNumber(cell source.Cell) bool {
	if cell.Kind != source.Text || strings.ContainsFunc(cell.Text, unicode.IsDigit) {
		return false
	}
	amount, _ := cutCurrency(strings.TrimSpace(cell.Text))
	return amount != "" && strings.Trim(amount, dashes) == ""
}

// firstDays matches the days that programs store for "no date": SQL Server's 1 January 1753, .NET's 1 January
// of the year 1, the 30 December 1899 of Access and Delphi, and Excel's 0 January 1900. A time may follow.
var firstDays = regexp.MustCompile(`(?i)^(` + strings.NewReplacer(
	"_", `[-/., ]*`, "JAN", `(0?1|gen\pL*|jan\pL*)`, "DEC", `(12|dic\pL*|dec\pL*)`,
).Replace(
	`(0?1_JAN|JAN_0?1)_(1753|0001)|(1753|0001)_JAN_0?1|(30_DEC|DEC_30)_1899|1899_DEC_30|(00?[-/.]JAN|JAN[-/.]00?)_1900|1900_01_00`,
) + `)(0{6}|[ T].*)?$`)

// noDate is true of a date that was left empty: zeros, dashes, the bare marks of a form, or one of the firstDays.
func noDate(cell source.Cell) bool {
	text := cellText(cell)
	if cell.Exact != "" {
		text = cell.Exact
	}
	if strings.Trim(text, "0/.:_T"+dashes+dateSpaces) == "" {
		return text != "T"
	}
	for _, year := range [...]string{"1753", "0001", "1899", "1900"} {
		if strings.Contains(text, year) && firstDays.MatchString(text) {
			// Six digits such as 110001 are no whole date, whatever year they end in.
			return !allDigits(text) || len(text) >= len("yyyymmdd")
		}
	}
	return false
}

var noTaxCodeWords = setOf("ND NA NC NP NO NONE NULL NESSUNA NESSUNO ASSENTE MANCANTE ESTERO ESTERA PRIVATO UNKNOWN")

// NoTaxCode is true of what people type where a program insists on a VAT number or fiscal code: zeros or
// nines, with or without a country's letters, those letters alone, marks, Xs, or a word for "none".
func NoTaxCode(text string) bool {
	const leastNines = 9
	if strings.ContainsAny(text, "12345678") {
		return false
	}
	code := squeeze(text, "./_*?"+dashes)
	if nines := strings.Count(code, "9"); nines > 0 {
		return nines >= leastNines && !strings.Contains(code, "0")
	}
	return strings.Contains(code, "0") || strings.Trim(code, "X") == "" || noTaxCodeWords[code] || len(code) == 2 && RegionOf(code) != ""
}
