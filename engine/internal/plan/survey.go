package plan

import (
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Survey is what Espo held, before the run's first write, of the values that the rows look up or claim.
// Taking it once is what keeps a later batch from seeing an earlier one's writes, which a preview could not.
type Survey struct {
	// Links gives the records that each link field's texts stand for.
	Links map[string]Linked
	// Family is nil unless rows may link to each other.
	Family *Family
	// Respelt gives, for a new identity, the records whose code has left the list and is the same number.
	Respelt map[string][]report.Record
	// Holders are the records that hold a value of a unique field.
	Holders map[Claim][]report.Record
	// Keyless are the records with no key that hold a value of a field on which twins are looked for.
	Keyless map[Claim][]report.Record
	// Claimants are the first two lines that carry a value of a unique field.
	Claimants map[Claim][2]int32
}

// NewSurvey gives a survey that has found nothing yet.
func NewSurvey() *Survey {
	return &Survey{
		Links: map[string]Linked{}, Claimants: map[Claim][2]int32{},
		Holders: map[Claim][]report.Record{}, Keyless: map[Claim][]report.Record{},
	}
}

// Claim stands for a field's value, however it is spelt.
type Claim uint64

// ClaimOf gives the claim of a text in a field.
func ClaimOf(field, text string) Claim {
	return Claim(xxh3.HashString(field + "\x00" + convert.Likeness(text)))
}

// Linked are the records that one link field's texts stand for.
type Linked struct {
	// Records goes by NameKey or, for a link by key, by the stored code.
	Records map[string][]report.Record
	// Codes is nil for a link by name.
	Codes *StoredKeys
	// CodesOf is the integration whose codes the unknown names turned out to be.
	CodesOf string
}

// Find gives the records of a name, or of a code and its earlier reading.
func (l Linked) Find(text, earlier string) []report.Record {
	if l.Codes != nil {
		return l.Records[l.Codes.Find(text, earlier)]
	}
	return l.Records[NameKey(text)]
}

// NameKey is the form in which a linked record's name is matched, whatever its case and spacing.
func NameKey(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(convert.Visible(name)), " "))
}

// Probe is an attribute on which a new row may turn out to be a record that has no key yet.
type Probe struct {
	Attribute string
	// Targets are the indexes of the targets whose values, joined by a space, give the attribute's.
	Targets []int
}

// Text gives the probe's value in a row.
func (p Probe) Text(input func(target int) convert.Value) string {
	parts := make([]string, len(p.Targets))
	for i, target := range p.Targets {
		if parts[i] = string(input(target)); rule.Repeatable(p.Attribute) && parts[i] != "" {
			parts[i] = string(convert.Items(input(target))[0])
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// TwinProbes gives the match_by fields and true or, when there are none, the name and e-mail address,
// which only deserve a warning.
func TwinProbes(mapping *convert.Mapping) (probes []Probe, reject bool) {
	index := map[string]int{}
	for i, target := range mapping.Targets {
		field := rule.SlotField(target.Name())
		if _, seen := index[field]; !seen {
			index[field] = i
		}
		if target.MatchBy {
			probes = append(probes, Probe{field, []int{i}})
		}
	}
	if len(probes) > 0 {
		return probes, true
	}
	for _, name := range []string{"name", "emailAddress"} {
		if i, ok := index[name]; ok {
			probes = append(probes, Probe{name, []int{i}})
		}
	}
	first, hasFirst := index["firstName"]
	if last, hasLast := index["lastName"]; hasFirst && hasLast {
		probes = append(probes, Probe{"name", []int{first, last}})
	}
	return probes, false
}
