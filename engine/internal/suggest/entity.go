package suggest

import (
	"cmp"
	"slices"
	"strings"

	"nesso/engine/report"
)

// The sorts of list that the synonyms know. All but Product are also entities that every Espo has.
const (
	accounts      = "Account"
	contacts      = "Contact"
	leads         = "Lead"
	opportunities = "Opportunity"
	products      = "Product"
)

// Entity names the entity that the sample seems to list, or nothing when that cannot be told or Espo lacks it.
func Entity(sample report.Sample, entities []report.Entity) string {
	l := italianFirst()
	return l.entityFor(l.sortOfList(sample), entities)
}

func (l lexicon) sortOfList(sample report.Sample) string {
	present := map[meaning]bool{}
	for _, column := range sample.Columns {
		present[l.read(column).meaning] = true
	}
	has := func(meanings ...meaning) bool {
		return slices.ContainsFunc(meanings, func(m meaning) bool { return present[m] })
	}
	byName := l.sortOfFile(sample.File)
	switch {
	case has(leadCode, leadStatus), byName == leads:
		return leads
	case has(dealCode, dealName, stage), has(closeDate) && !has(vat, city):
		return opportunities
	case has(productCode, productName), has(price) && !has(vat, city, customerCode):
		return products
	// A customer list gives sole traders a surname beside the company's name and VAT number.
	case has(contactCode), has(lastName) && (byName == contacts || !has(vat) || !has(companyName)):
		return contacts
	case byName != "" && !has(vat):
		return byName
	case has(companyName, customerName, customerCode, vat), has(anyName) && has(city):
		return accounts
	}
	return ""
}

// sortOfFile goes by the first word that it knows, as in "contatti clienti.csv", but lets any other
// overrule a word for customers, as in "anagrafica articoli.csv".
func (l lexicon) sortOfFile(file string) string {
	var sort string
	for _, w := range words(file[strings.LastIndexAny(file, `/\`)+1:]) {
		if sort == "" || sort == accounts {
			sort = cmp.Or(l.lists[w], sort)
		}
	}
	return sort
}

// entityFor finds a sort of list among Espo's entities. Products are in one that somebody added and named.
func (l lexicon) entityFor(sort string, entities []report.Entity) string {
	var alike []string
	for _, entity := range entities {
		if entity.Name == sort {
			return sort
		}
		if sort == products && l.sortOfEntity(entity) == products {
			alike = append(alike, entity.Name)
		}
	}
	switch {
	case len(alike) == 1:
		return alike[0]
	case slices.Contains(alike, "C"+sort):
		return "C" + sort
	}
	return ""
}

func (l lexicon) sortOfEntity(entity report.Entity) string {
	bare := strings.TrimPrefix(entity.Name, "C")
	if l.lists[l.key(bare)] == products || l.lists[l.key(entity.Label)] == products {
		return products
	}
	return entity.Name
}

// A contact's or a deal's file also holds the customer's code, which does not tell its rows apart.
var ownCodes = map[string]meaning{
	accounts: customerCode, contacts: contactCode, leads: leadCode, opportunities: dealCode, products: productCode,
}

// Identity names the column whose header says that it is the record's code, if its cells in the sample are
// filled and tell the rows apart. Keys are for ever, so in doubt it names none.
func Identity(sample report.Sample, entity string) []string {
	l := italianFirst()
	meanings := []meaning{anyCode}
	if own, known := ownCodes[l.sortOfEntity(report.Entity{Name: entity})]; known {
		meanings = []meaning{own, anyCode}
	}
	found := l.codeColumns(sample.Columns, meanings)
	if len(found) != 1 || !tellsApart(sample.Rows, found[0]) {
		return nil
	}
	return []string{sample.Columns[found[0]]}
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
		code := strings.TrimSpace(cell(row, column))
		if earlier, repeated := seen[code]; code == "" || (repeated && !slices.Equal(earlier, row)) {
			return false
		}
		seen[code] = row
	}
	return true
}

func cell(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	return row[column]
}
