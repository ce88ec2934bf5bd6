package suggest

import (
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// A contact's or a deal's file also holds the customer's code, which does not tell its rows apart.
var ownCodes = map[string]meaning{
	accounts: customerCode, contacts: contactCode, leads: leadCode, opportunities: dealCode, products: productCode,
}

// Identity names the column whose header says that it is the record's code, if its cells in the sample are
// filled and tell the rows apart. Keys are for ever, so in doubt it names none.
func Identity(sample report.Sample, entity string) []string {
	found := italianFirst().keyColumns(sample, entity)
	if len(found) != 1 || !tellsApart(sample.Rows, found[0]) {
		return nil
	}
	return []string{sample.Columns[found[0]]}
}

// keyColumns gives the columns whose headers say that they are the record's code. More than one is a doubt.
func (l lexicon) keyColumns(sample report.Sample, entity string) []int {
	meanings := []meaning{anyCode}
	if own, known := ownCodes[l.sortOfEntity(report.Entity{Name: entity})]; known {
		meanings = []meaning{own, anyCode}
	}
	// A column that nobody fills is no rival for the one that is in use.
	columns := slices.Clone(sample.Columns)
	for n := range columns {
		if len(sample.Rows) > 0 && len(filled(sample.Rows, n)) == 0 {
			columns[n] = ""
		}
	}
	found := l.codeColumns(columns, meanings)
	// In a list of customers who are people, the customer's code is the person's own.
	if len(found) == 0 && entity == contacts && l.sortOfFile(sample.File) == accounts {
		found = l.codeColumns(columns, []meaning{customerCode})
	}
	if len(found) > 0 {
		return found
	}
	for n, column := range columns {
		if l.read(column).meaning == "" && l.namesACode(column, n == 0, sample.File) && tellsApart(sample.Rows, n) {
			found = append(found, n)
		}
	}
	if len(found) > 1 && found[0] == 0 {
		return found[:1]
	}
	return found
}

// namesACode knows headers such as idC, CODCLI and reseller_key: a word for a code, with another that is
// short or says what the list is of. In the first column the other may be any word.
func (l lexicon) namesACode(header string, first bool, file string) bool {
	const longestInitials = 2
	key, parts := l.key(header), words(header)
	for _, word := range l.codes {
		rest, found := strings.CutPrefix(key, word)
		if !found {
			rest, found = strings.CutSuffix(key, word)
		}
		standsAlone := found && (parts[0] == word || parts[len(parts)-1] == word)
		ofThisList := len(rest) > longestInitials && (slices.Contains(l.qualifiers, rest) || strings.Contains(l.key(baseName(file)), rest[:len(rest)-1]))
		if found && ofThisList || standsAlone && (first || len(rest) <= longestInitials) || found && first && len(rest) <= longestInitials {
			return true
		}
	}
	return false
}

// codeColumns takes the surest header, and of two as sure the earlier meaning: "Codice" beats "Cod. fornitore",
// and "Cod. cliente" beats "Codice".
func (l lexicon) codeColumns(columns []string, meanings []meaning) []int {
	var best []int
	for _, m := range meanings {
		found := l.strongest(columns, m)
		if len(found) > 0 && (best == nil || l.read(columns[found[0]]).strength > l.read(columns[best[0]]).strength) {
			best = found
		}
	}
	return best
}

// tellsApart lets a row be repeated whole, as a run does.
func tellsApart(rows [][]string, column int) bool {
	seen := map[string][]string{}
	for _, row := range rows {
		code := cell(row, column)
		if earlier, repeated := seen[code]; code == "" || (repeated && !slices.Equal(earlier, row)) {
			return false
		}
		seen[code] = row
	}
	return true
}

// standIn names the column that can serve as the identity of a list that has no code: a tax number, then a
// person's e-mail address, then the name.
func (t target) standIn(sample report.Sample, mapping []rule.MappingRow) []string {
	isName := func(c candidate) bool { return c.Name == "name" && t.shape != deal }
	for _, serves := range []func(candidate) bool{
		func(c candidate) bool { return t.identifies(c) && t.serves(c, vat) }, t.identifies,
		func(c candidate) bool { return t.shape == person && t.serves(c, email) }, isName,
	} {
		for _, row := range mapping {
			c, known := t.named(row.Field)
			n := source.FindColumn(sample.Columns, row.Column)
			if !known || !serves(c) || len(sample.Rows) == 0 || !tellsApart(sample.Rows, n) {
				continue
			}
			if !t.identifies(c) || !slices.ContainsFunc(sample.Rows, func(row []string) bool { return convert.NoTaxCode(cell(row, n)) }) {
				return []string{sample.Columns[n]}
			}
		}
	}
	return nil
}

// IdentityRisk says what can go wrong when the identity is not a code but a value that may change. It gives
// nothing for a code.
func IdentityRisk(in rule.Integration) []report.Message {
	if len(in.Identity) != 1 {
		return nil
	}
	column := in.Identity[0]
	says := italianFirst().read(column).meaning
	for _, row := range in.Mapping {
		holds := func(m meaning) bool { return says == m || slices.Contains(table().Fields[anyShape][m], row.Field) }
		switch {
		case !source.SameColumn(row.Column, column):
		case holds(vat) || holds(fiscalCode):
			return []report.Message{report.Say("suggest.identity_tax_code").With("column", column)}
		case row.Field == "name" || holds(email):
			return []report.Message{report.Say("suggest.identity_name").With("column", column)}
		}
	}
	return nil
}
