package suggest

import (
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
)

func cell(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	return convert.Code(row[column])
}

// filled gives the cells of a column that say something.
func filled(rows [][]string, column int) []string {
	var cells []string
	for _, row := range rows {
		if text := cell(row, column); text != "" && text != "-" && !strings.EqualFold(text, "null") && !convert.SheetError(text) {
			cells = append(cells, text)
		}
	}
	return cells
}

// share is the part of the cells that pass a test, from 0 to 1.
func share(cells []string, test func(string) bool) float64 {
	passed := 0
	for _, text := range cells {
		if test(text) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(cells)))
}

func isVAT(text string) bool        { vat, _ := convert.IsTaxCode(text); return vat }
func isFiscalCode(text string) bool { _, fiscal := convert.IsTaxCode(text); return fiscal }
func isCountry(text string) bool    { return convert.RegionOf(text) != "" }

// Most pairs of letters are some country's code, as are many provinces, so only a name counts as a sign.
func isCountryName(text string) bool { return len(text) > len("ITA") && isCountry(text) }

func matches(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

// sign is how the cells of one meaning look.
type sign struct {
	meaning meaning
	// sure is true of cells that can hardly be anything else, and least is the share of them that settles it.
	sure  func(string) bool
	least float64
	// possible is false of cells that a field of this meaning would refuse. Nil passes all.
	possible func(string) bool
}

var signs = []sign{
	{vat, isVAT, 0.7, nil},
	{fiscalCode, isFiscalCode, 0.7, nil},
	{email, matches(`^[^@\s]+@[^@\s]+\.\pL+$`), 0.7, matches(`@`)},
	{website, matches(`(?i)^(https?://|www\.)[\w.-]+/?$`), 0.7, matches(`(?i)^(https?://)?[\pL\d-]+\.\pL[^#]*$`)},
	{phone, matches(`^\+\d[\d ()./-]{8,}$`), 0.7, matches(`\d.*\d.*\d`)},
	{country, isCountryName, 0.6, nil},
	{companyName, matches(`(?i)\pL.*[ ,](s\.?r\.?l\.?s?|s\.?p\.?a|s\.?n\.?c|s\.?a\.?s|gmbh|ltd|llc|inc|plc)\.?$`), 0.5, nil},
}

// seeing gives a lexicon that reads the sample's headers in the light of their cells. Cells give a meaning to
// a header that has none, and take away one that they belie.
func (l lexicon) seeing(sample report.Sample) lexicon {
	seen := map[string]reading{}
	for n, column := range sample.Columns {
		if cells := filled(sample.Rows, n); len(cells) > 0 {
			seen[column] = l.readWith(column, cells)
		}
	}
	l.seen = seen
	return l
}

func (l lexicon) readWith(header string, cells []string) reading {
	const half = 0.5
	r := l.read(header)
	// "Paese" is a country in one export and a village in the next.
	if r == (reading{country, weak}) && share(cells, isCountry) == 0 && share(cells, matches(`^\pL.{3,}$`)) > half {
		return reading{city, guessed}
	}
	unknown := r.meaning == "" || r.meaning == unclear
	if unknown && slices.ContainsFunc(words(header), func(w string) bool { return slices.Contains(l.others, w) }) {
		return r
	}
	for _, s := range signs {
		switch {
		case unknown && share(cells, s.sure) >= s.least:
			return reading{s.meaning, guessed}
		case r.meaning == s.meaning && s.possible != nil && len(cells) > 1 && share(cells, s.possible) == 0:
			return reading{unclear, exact}
		}
	}
	return r
}
