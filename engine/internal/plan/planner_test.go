package plan

import (
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/rule"
)

func TestAListIsAskedOnceForAllThatADecisionReads(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("name", "parent")})
	p.Mapping.Entity.Versioned = true
	same(t, "attributes", p.Attributes(), []string{"cExternalKey", "name", "parentId", "parentName", "status", "versionNumber", "createdById", "modifiedById", "cNessoOrigin"})
}

func TestARecordIsReadWholeOnlyWhenAListHidesWhatMatters(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("emailAddress")})
	memory := Memory{Fields: remembered{"emailAddress": {Ours: markOf(t, "emailAddress", "a@x.it")}}}
	listed, whole := account(attributes{"emailAddress": "a@x.it"}), account(withEmails("a@x.it"))
	for name, c := range map[string]struct {
		cell string
		rec  crm.Record
		want bool
	}{
		"the same address": {"a@x.it", listed, false},
		"another address":  {"b@x.it", listed, true},
		"an absent cell":   {absent, listed, false},
		"whole already":    {"b@x.it", whole, false},
	} {
		values, _ := p.Convert(rowOf(p, c.cell))
		same(t, name, p.NeedsWhole(values, memory, c.rec), c.want)
	}
	fields, changes := Fields{"emailAddress": fieldNamed(t, "emailAddress")}, []Change{{Field: "emailAddress", Old: "b@x.it", New: "a@x.it"}}
	same(t, "for an undo", []bool{fields.NeedsWhole(listed, changes), fields.NeedsWhole(whole, changes)}, []bool{true, false})
}
