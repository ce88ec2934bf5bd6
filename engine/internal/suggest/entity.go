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
	l := italianFirst().seeing(sample)
	return l.entityFor(l.sortOfList(sample), entities)
}

func (l lexicon) sortOfList(sample report.Sample) string {
	present := map[meaning]bool{}
	for n, column := range sample.Columns {
		// A list of people may have a column for the company of the few who have one.
		if m := l.read(column).meaning; m != companyName || 2*len(filled(sample.Rows, n)) >= len(sample.Rows) {
			present[m] = true
		}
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
	for _, w := range words(baseName(file)) {
		if sort == "" || sort == accounts {
			sort = cmp.Or(l.lists[w], sort)
		}
	}
	return sort
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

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
