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
	// Unsearched are the values that only one row has, and its record held already. Nobody looked for other holders.
	Unsearched map[Claim]bool
	// Alikes gives, for a new identity, the records that it may be and that could take its key, the likeliest first.
	Alikes map[string][]Alike
	// Claimants are the first two lines that carry a value of a unique field.
	Claimants map[Claim][2]int32
}

// NewSurvey gives a survey that has found nothing yet.
func NewSurvey() *Survey {
	return &Survey{
		Links: map[string]Linked{}, Claimants: map[Claim][2]int32{},
		Holders: map[Claim][]report.Record{}, Unsearched: map[Claim]bool{}, Alikes: map[string][]Alike{},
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

// Probe is an attribute on which a new row may equal a record: one of match_by, a unique one, or both.
type Probe struct {
	Attribute string
	Target    int
	Unique    bool
}

// Text gives the probe's value in a row.
func (p Probe) Text(input func(target int) convert.Value) string {
	value := input(p.Target)
	if rule.Repeatable(p.Attribute) && value != "" {
		value = convert.Items(value)[0]
	}
	return strings.TrimSpace(string(value))
}

// Probes gives a mapping's, in its order.
func Probes(mapping *convert.Mapping) (probes []Probe) {
	for i, target := range mapping.Targets {
		if target.MatchBy || target.Unique {
			probes = append(probes, Probe{rule.SlotField(target.Name()), i, target.Unique})
		}
	}
	return probes
}

// alike gives what a new row has in common with a record, if that is free.
func (s *Survey) alike(identity, id string) (Alike, bool) {
	for _, alike := range s.Alikes[identity] {
		if alike.ID == id {
			return alike, true
		}
	}
	return Alike{}, false
}

// Candidates gives the records of a reject to which its row could be linked.
func (s *Survey) Candidates(reject *report.Reject) (candidates []report.Candidate) {
	for _, record := range reject.Others {
		if alike, _ := s.alike(reject.Key, record.ID); record.IsFree() {
			candidates = append(candidates, report.Candidate{Record: record, Sure: alike.Sure})
		}
	}
	return candidates
}
