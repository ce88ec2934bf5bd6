package suggest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// shape is the sort of thing that an entity holds. It is told from the fields, so that an entity that an
// administrator created is served as well as Espo's own.
type shape string

const (
	anyShape shape = "any"
	company  shape = "company"
	person   shape = "person"
	deal     shape = "deal"
	product  shape = "product"
)

// fieldTable is assets/synonyms/fields.toml.
type fieldTable struct {
	Never, Prepared []string
	Code            map[shape]meaning
	Fields          map[shape]map[meaning][]string
}

var table = sync.OnceValue(func() fieldTable { return load[fieldTable]("fields") })

// candidate is a field that a column may go to.
type candidate struct {
	report.Field
	// spellings are the keys of its name and its label.
	spellings []string
	// own is true for a field that the table does not list; means is then what its label or name says.
	own   bool
	means meaning
}

// target is an entity's fields, ready to be matched.
type target struct {
	lexicon
	shape      shape
	candidates []candidate
}

var addedPrefix = regexp.MustCompile(`^c(\p{Lu})`)

func newTarget(fields []report.Field, lang report.Language) target {
	t := target{lexicon: lexiconOf(lang)}
	for _, field := range usable(fields) {
		bare := addedPrefix.ReplaceAllString(field.Name, "$1")
		c := candidate{Field: field, own: !listed(field.Name), spellings: []string{t.key(field.Name), t.key(bare), t.key(field.Label)}}
		for _, spelling := range c.spellings {
			if r := t.readings[spelling]; r.strength == exact && r.meaning != unclear {
				c.means = r.meaning
			}
		}
		if strings.HasSuffix(field.Name, "Currency") {
			c.means = currency
		}
		t.candidates = append(t.candidates, c)
	}
	t.shape = t.tellShape()
	return t
}

// usable leaves out the fields that are never proposed, and those that only group others.
func usable(fields []report.Field) []report.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f report.Field) bool {
		// A header cannot tell a contact's accounts from its account, so links to many are left to a person.
		return slices.Contains(table().Never, f.Name) || f.Type == "address" || f.Type == "personName" || f.Type == "linkMultiple"
	})
}

func listed(name string) bool {
	for _, byMeaning := range table().Fields {
		for _, names := range byMeaning {
			if slices.Contains(names, name) {
				return true
			}
		}
	}
	return false
}

func (t target) tellShape() shape {
	has := func(name string) bool { _, ok := t.named(name); return ok }
	switch {
	case has("lastName"):
		return person
	case has("closeDate"):
		return deal
	case has("billingAddressCity"):
		return company
	case slices.ContainsFunc(t.candidates, func(c candidate) bool { return c.means == price || c.means == productCode }):
		return product
	}
	return company
}

func (t target) named(name string) (candidate, bool) {
	n := slices.IndexFunc(t.candidates, func(c candidate) bool { return c.Name == name })
	if n < 0 {
		return candidate{}, false
	}
	return t.candidates[n], true
}

func (t target) where(keep func(candidate) bool) []candidate {
	var kept []candidate
	for _, c := range t.candidates {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// precise turns a bare "code" into the code of this entity's records.
func (t target) precise(m meaning) meaning {
	if m == anyCode {
		return table().Code[t.shape]
	}
	return m
}

func (t target) entries(m meaning) []string {
	return slices.Concat(table().Fields[t.shape][t.precise(m)], table().Fields[anyShape][m])
}

// serves says whether a field holds what a meaning stands for.
func (t target) serves(c candidate, m meaning) bool {
	if c.own {
		return m != "" && t.precise(c.means) == t.precise(m)
	}
	return slices.Contains(t.entries(m), c.Name)
}

// forMeaning gives the fields for a meaning, the customer's own before the table's. More than one is a doubt.
func (t target) forMeaning(m meaning) ([]candidate, strength) {
	if own := t.where(func(c candidate) bool { return c.own && t.serves(c, m) }); len(own) > 0 {
		return own, exact
	}
	for _, entry := range t.entries(m) {
		if c, ok := t.named(strings.TrimPrefix(entry, weakMark)); ok {
			return []candidate{c}, strengthOf(entry)
		}
	}
	return nil, 0
}

// forHeader gives the fields that a header may stand for. More than one is a doubt.
func (t target) forHeader(header string) ([]candidate, strength) {
	key, r := t.key(header), t.read(header)
	if key == "" && r.meaning == "" {
		return nil, 0
	}
	spelt := func(c candidate) bool { return key != "" && slices.Contains(c.spellings, key) }
	// Billing and shipping fields share their labels, so one of Espo's counts only where the meaning agrees.
	if sure := t.where(func(c candidate) bool {
		return spelt(c) && (c.own || (t.serves(c, r.meaning) && !slices.Contains(table().Prepared, c.Name)))
	}); len(sure) > 0 {
		if !sure[0].own {
			return sure, r.strength
		}
		return sure, exact
	}
	if r.meaning == unclear {
		return nil, 0
	}
	if found, s := t.forMeaning(r.meaning); len(found) > 0 {
		return found, min(s, r.strength)
	}
	return t.where(spelt), exact
}

// fill maps a row to a field, with the settings that follow from the field.
func (t target) fill(row rule.MappingRow, c candidate) rule.MappingRow {
	row.Field, row.Required = c.Name, row.Required || c.Required
	// People write notes in Espo too. A product's description comes from the price list alone.
	if t.read(row.Column).meaning == note || (t.serves(c, note) && t.shape != product) {
		row.Owner = rule.OwnerEspo
	}
	// The check for duplicates is on by itself only for the fields that prepare adds.
	if c.own && row.Unique == nil && t.identifies(c) {
		row.Unique = new(true)
	}
	return row
}

// identifies is true for a tax number that is the record's own. A person's VAT number is their company's.
func (t target) identifies(c candidate) bool {
	return (t.shape == company && t.serves(c, vat)) || ((t.shape == company || t.shape == person) && t.serves(c, fiscalCode))
}
