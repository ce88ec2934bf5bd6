package plan

import (
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestKeepingTheSourceReplacesOnlyTheValueThatWasShown(t *testing.T) {
	conflict := Conflict{Field: "note", Old: "Mine", New: "ERP"}
	for stored, want := range map[string]outcome{
		"Mine":  {Patch: signed(attributes{"note": "ERP"}), Changes: []string{"note: Mine > ERP"}},
		"ERP":   {Agreed: []string{"note"}},
		"Newer": {Conflicts: []string{"note: Newer > ERP"}},
		"":      {Conflicts: []string{"note: > ERP"}},
	} {
		t.Run("Espo holds "+stored, func(t *testing.T) {
			want.Action = report.Settle
			check(t, plannerFor(t, rule.Integration{}).KeepSource("A", fieldNamed(t, "note"), conflict, nil, Memory{}, account(attributes{"note": stored})), want)
		})
	}
}

func TestKeepingEspoSilencesThatOneValueOfTheSource(t *testing.T) {
	p, rec := plannerFor(t, rule.Integration{Mapping: ownedByEspo("note")}), account(attributes{"note": "Mine"})
	first := decide(p, "ERP", Memory{}, rec)
	memory := KeepEspo(first.Conflicts[0], first.After)
	check(t, decide(p, "ERP", memory, rec), unchanged)
	check(t, decide(p, "New", memory, rec), outcome{Action: report.Unchanged, Conflicts: []string{"note: Mine > New"}})
	same(t, "the caller's memory", first.After.Fields, remembered{"note": {Seen: true}})
}

func TestALinkGivesAKeyOnlyToARecordThatIsFree(t *testing.T) {
	keyed := func(key string) crm.Record { return account(attributes{"cExternalKey": key}) }
	linked := func(change string) outcome {
		return outcome{Action: report.Link, Patch: attributes{"cExternalKey": "erp:A"}, Changes: []string{change}}
	}
	notes := remembered{"note": {Seen: true}}
	memories := map[string]Memory{
		"listed": {RecordID: "r1"},
		"left":   {RecordID: "r1", Hash: 1, Flags: Absent | Closed | Declined, Fields: notes},
	}
	for name, c := range map[string]struct {
		rec      crm.Record
		holders  []crm.Record
		want     outcome
		replaces string
		after    Memory
	}{
		"no key":                       {rec: keyed(""), want: linked("cExternalKey: > erp:A"), after: Memory{RecordID: "r1"}},
		"this key already":             {rec: keyed("erp:A"), holders: []crm.Record{keyed("erp:A")}, want: linked("cExternalKey: erp:A > erp:A"), after: Memory{RecordID: "r1"}},
		"a key that is not remembered": {rec: keyed("erp:B"), want: linked("cExternalKey: erp:B > erp:A"), replaces: "B", after: Memory{RecordID: "r1"}},
		"a key that has left": {rec: keyed("erp:left"), want: linked("cExternalKey: erp:left > erp:A"), replaces: "left",
			after: Memory{RecordID: "r1", Flags: Closed, Fields: notes}},
		"a key that is listed":       {rec: keyed("erp:listed"), want: rejected("link.record_taken")},
		"another integration's key":  {rec: keyed("shop:A"), want: rejected("keys.record_of_other")},
		"another record has the key": {rec: keyed(""), holders: []crm.Record{account(attributes{"id": "r2"})}, want: rejected("link.key_taken")},
		"deleted":                    {want: rejected("link.no_record")},
	} {
		t.Run(name, func(t *testing.T) {
			d := plannerFor(t, rule.Integration{}).Link("A", c.rec, c.holders, memories)
			check(t, d, c.want)
			same(t, "replaces", d.Replaces, c.replaces)
			same(t, "memory", d.After, c.after)
		})
	}
}
