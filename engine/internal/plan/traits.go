package plan

import (
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/likeness"
	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

// People name their own fields, so a tax code is known by its field's name as well.
var (
	vatField    = regexp.MustCompile(`(^v|V)(at|AT)_?(Number|No|Id)?$|(?i:p(artita)?_?iva)`)
	fiscalField = regexp.MustCompile(`(?i)fiscal_?code|cod(ice)?_?fisc`)
)

// Traits are what tells who a row or a record is.
type Traits struct {
	profile likeness.Profile
	// claims has one entry for each probe, and 0 where there is no value.
	claims []Claim
	// mailed has a bit for each probe whose value is an e-mail address, whatever its field.
	mailed uint64
}

// Equal says whether two would find the same records.
func (t Traits) Equal(other Traits) bool {
	a, b := t.profile, other.profile
	return slices.Equal(t.claims, other.claims) && slices.Equal(a.Emails, b.Emails) && slices.Equal(a.Phones, b.Phones) &&
		[...]string{a.Name, a.VAT, a.FiscalCode, a.Town, a.Street, a.Company} == [...]string{b.Name, b.VAT, b.FiscalCode, b.Town, b.Street, b.Company}
}

// nameWords gives the name whatever its letter case and the order of its words.
func (t Traits) nameWords() string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(NameKey(t.profile.Name))), " ")
}

// traitFields says where a mapping has each trait. A field that it does not map is empty, and is read from no record.
type traitFields struct {
	planner *Planner
	// person is true for people, and named for them and for companies, whose names tell them apart.
	person, named                      bool
	name                               []string
	vat, fiscal, town, street, company string
	email, phone                       string
	probes                             []Probe
	// targets gives the places of each field's mapping rows.
	targets map[string][]int
}

func newTraitFields(p *Planner) traitFields {
	entity := p.Mapping.Entity
	f := traitFields{planner: p, probes: Probes(p.Mapping), targets: map[string][]int{}}
	var fields []string
	for i, target := range p.Mapping.Targets {
		field := rule.SlotField(target.Name())
		if f.targets[field] = append(f.targets[field], i); target.Link == nil || field == "account" {
			fields = append(fields, field)
		}
	}
	first := func(wanted ...func(string) bool) string {
		for _, want := range wanted {
			if i := slices.IndexFunc(fields, want); i >= 0 {
				return fields[i]
			}
		}
		return ""
	}
	is := func(name string) func(string) bool { return func(field string) bool { return field == name } }
	ends := func(end string) func(string) bool {
		return func(field string) bool { return strings.HasSuffix(field, end) }
	}
	f.vat, f.fiscal = first(is(entity.Own(crm.VATField)), vatField.MatchString), first(is(entity.Own(crm.FiscalCodeField)), fiscalField.MatchString)
	f.town, f.street = first(is("billingAddressCity"), ends("City")), first(is("billingAddressStreet"), ends("Street"))
	f.email, f.phone = first(is("emailAddress")), first(is("phoneNumber"))
	switch name := entity.Fields["name"]; {
	case name == nil || name.Type != "personName":
		f.name, f.named = []string{"name"}, entity.Name == "Account" || entity.Template == "Company"
	case first(is("lastName")) == "" && first(is("accountName")) != "":
		f.name, f.named = []string{"accountName"}, true // a list of leads that are companies
	default:
		f.name, f.person, f.named = []string{"firstName", "lastName"}, true, true
		f.company = first(is("account"), is("accountName"))
	}
	return f
}

// Attributes are all that is read of a record.
func (f traitFields) Attributes() []string {
	entity := f.planner.Mapping.Entity
	attributes := append(entity.WithdrawnBy(), "name", f.planner.KeyField(), f.vat, f.fiscal, f.town, f.street, f.email, f.phone, attributeOf(f.company))
	attributes = append(attributes, f.name...)
	for _, probe := range f.probes {
		attributes = append(attributes, probe.Attribute)
	}
	slices.Sort(attributes)
	return slices.DeleteFunc(slices.Compact(attributes), func(name string) bool { return name == "" })
}

func attributeOf(field string) string {
	if field == "account" {
		return "accountId"
	}
	return field
}

// TraitsOf reads a row. A cell that does not fit its field counts as empty.
func (f traitFields) TraitsOf(identity string, cells []source.Cell) Traits {
	mapping := f.planner.Mapping
	value := func(target int) convert.Value {
		input, _ := mapping.ConvertOne(target, cells)
		return input.Value
	}
	texts := func(field string) (texts []string) {
		for _, i := range f.targets[field] {
			switch target, v := &mapping.Targets[i], value(i); {
			case target.Link != nil:
				if found := f.planner.Survey.Links[field].Find(string(v), target.EarlierCode(cells)); len(found) == 1 {
					texts = append(texts, found[0].ID)
				}
			case rule.Repeatable(field):
				for _, item := range convert.Items(v) {
					texts = append(texts, string(item))
				}
			default:
				texts = append(texts, string(v))
			}
		}
		return texts
	}
	return f.traits(identity, texts, func(probe Probe) string { return probe.Text(value) })
}

func (f traitFields) traitsOfRecord(rec crm.Record) Traits {
	texts := func(field string) []string {
		if field == "" {
			return nil
		}
		return []string{rec.Text(attributeOf(field))}
	}
	identity := strings.TrimPrefix(rec.Text(f.planner.KeyField()), f.planner.Prefix)
	return f.traits(identity, texts, func(probe Probe) string { return rec.Text(probe.Attribute) })
}

func (f traitFields) traits(identity string, texts func(field string) []string, probed func(Probe) string) Traits {
	text := func(fields ...string) string {
		var parts []string
		for _, field := range fields {
			parts = append(parts, texts(field)...)
		}
		return strings.TrimSpace(strings.Join(parts, " "))
	}
	t := Traits{claims: make([]Claim, len(f.probes)), profile: likeness.Profile{
		Name: text(f.name...), Person: f.person, Code: identity, VAT: text(f.vat), FiscalCode: text(f.fiscal),
		Emails: texts(f.email), Phones: texts(f.phone), Town: text(f.town), Street: text(f.street), Company: text(f.company),
	}}
	for i, probe := range f.probes {
		value := probed(probe)
		if value != "" {
			t.claims[i] = ClaimOf(probe.Attribute, value)
		}
		if strings.Contains(value, "@") {
			t.mailed |= 1 << i
		}
	}
	return t
}
