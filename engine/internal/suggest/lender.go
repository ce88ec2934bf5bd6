package suggest

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// Lender is another integration, whose keys a column of the sample may hold.
type Lender struct {
	rule.Integration
	// Names gives the record's name for each of Codes that is one of its keys.
	Names map[string]string
}

const codesPerColumn = 10

// Codes lists the first cells of each column that could be another integration's codes.
func Codes(sample report.Sample) []string {
	var codes []string
	for n := range sample.Columns {
		codes = append(codes, firstCodes(sample, n)...)
	}
	return codes
}

func firstCodes(sample report.Sample, column int) []string {
	const longestCode = 40
	var codes []string
	for _, text := range filled(sample.Rows, column) {
		if len(codes) < codesPerColumn && len(text) <= longestCode && !slices.Contains(codes, text) {
			codes = append(codes, text)
		}
	}
	return codes
}

var isCounter = matches(`^[1-9]\d{0,3}$`)

// borrowed is a column that holds a lender's codes.
type borrowed struct {
	Lender
	column int
}

// borrowedColumns finds the columns most of whose cells are one lender's codes. Any list may count 1, 2, 3, so such a
// column also needs a header that names the lender's sort of record.
func (l lexicon) borrowedColumns(sample report.Sample, lenders []Lender) []borrowed {
	var found []borrowed
	for n, column := range sample.Columns {
		codes, says := firstCodes(sample, n), l.read(column).meaning
		holders := slices.DeleteFunc(slices.Clone(lenders), func(lender Lender) bool {
			named := says != "" && (says == ownCodes[lender.Entity] || says == companyName && lender.Entity == accounts)
			known := share(codes, func(code string) bool { _, ok := lender.Names[code]; return ok })
			return known < 0.5 || !named && share(codes, isCounter) == 1
		})
		if len(holders) == 1 {
			found = append(found, borrowed{holders[0], n})
		}
	}
	return found
}

// linksBy gives, by column, the link field that a borrowed column fills. Of two columns for one field the first wins.
func (t target) linksBy(columns []borrowed) map[int]claim {
	links := map[int]claim{}
	var taken []string
	for _, b := range columns {
		fields := t.where(func(c candidate) bool { return c.Target == b.Entity && c.Name != "parent" })
		if usual, ok := t.named("account"); ok && usual.Target == b.Entity {
			fields = []candidate{usual}
		}
		if len(fields) == 1 && !slices.Contains(taken, fields[0].Name) {
			links[b.column], taken = claim{field: fields[0], strength: byKey, keyOf: b.ID}, append(taken, fields[0].Name)
		}
	}
	return links
}

// extends says whether a list adds fields to the lender's records, and gives its mapping without the lender's
// own fields. A list with other names beside the same codes is another list, and one that adds nothing is the same.
func (b borrowed) extends(sample report.Sample, mapping []rule.MappingRow) ([]rule.MappingRow, bool) {
	name := slices.IndexFunc(mapping, func(row rule.MappingRow) bool { return row.Field == "name" || row.Field == "lastName" })
	rest, adds := slices.Clone(mapping), false
	for n, row := range rest {
		if row.Field != "" && mapsField(b.Mapping, row.Field) {
			rest[n] = rule.MappingRow{Column: row.Column}
		}
		adds = adds || rest[n].Field != ""
	}
	sameName := func(row []string) bool {
		known, given := b.Names[cell(row, b.column)], cell(row, name)
		return given != "" && strings.HasSuffix(strings.ToLower(known), strings.ToLower(given))
	}
	return rest, name < 0 || adds && slices.ContainsFunc(sample.Rows, sameName)
}
