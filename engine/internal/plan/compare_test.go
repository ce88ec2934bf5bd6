package plan

import (
	"testing"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func updated(patch attributes, changes ...string) outcome {
	return outcome{Action: report.Update, Patch: signed(patch), Changes: changes}
}

func TestAFieldThatTheSourceOwnsFollowsItsCell(t *testing.T) {
	for name, c := range map[string]struct {
		field  string
		stored any
		cell   string
		want   outcome
	}{
		"the same value":         {"city", "Udine", " Udine ", unchanged},
		"the same number":        {"quantity", 7, "007", unchanged},
		"another value":          {"city", "Udine", "Roma", updated(attributes{"city": "Roma"}, "city: Udine > Roma")},
		"a first value":          {"city", nil, "Roma", updated(attributes{"city": "Roma"}, "city: > Roma")},
		"an empty cell clears":   {"city", "Udine", "", updated(attributes{"city": nil}, "city: Udine >")},
		"zero is not empty":      {"quantity", 0, "", updated(attributes{"quantity": nil}, "quantity: 0 >")},
		"nothing to clear":       {"city", nil, "", unchanged},
		"an absent cell":         {"city", "Udine", absent, unchanged},
		"a required field stays": {"name", "Alfa", "", rejected("convert.required name")},
		"Espo would drop it":     {"frozen", "x", "y", outcome{Action: report.Unchanged, Warnings: []string{"row.create_only"}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Mapping: columns(c.field)})
			check(t, decide(p, c.cell, Memory{RecordID: "r1"}, account(attributes{c.field: c.stored})), c.want)
		})
	}
}

func TestAnUpdateSendsOnlyWhatDiffersAndRemembersTheRow(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("name", "city")})
	memory := Memory{Hash: 1, Flags: Absent | Declined | Ignored | CreateAnyway | FailedBefore | AskToClose, Fields: remembered{"note": {Seen: true}}}
	d := decide(p, "Alfa;Roma", memory, account(attributes{"name": "Alfa", "versionNumber": 4}))
	check(t, d, updated(attributes{"city": "Roma"}, "city: > Roma"))
	same(t, "record", []any{d.RecordID, d.Name, d.Version, d.FailedBefore}, []any{"r1", "Alfa", 4, true})
	same(t, "memory", d.After, Memory{
		RecordID: "r1", Hash: rowOf(p, "Alfa;Roma").Hash, Flags: AskToClose,
		Fields: remembered{"name": {Seen: true}, "city": {Seen: true}, "note": {Seen: true}},
	})
	same(t, "the caller's memory", memory.Fields, remembered{"note": {Seen: true}})
}

func TestAFieldThatEspoOwnsIsFilledOnceAndThenQueued(t *testing.T) {
	seen, kept := FieldMemory{Seen: true}, FieldMemory{Seen: true, Kept: true, Refused: markOf(t, "note", "ERP")}
	queued := func(change string) outcome { return outcome{Action: report.Unchanged, Conflicts: []string{change}} }
	for name, c := range map[string]struct {
		stored, cell  string
		before, after FieldMemory
		want          outcome
	}{
		"never had a value":           {"", "ERP", FieldMemory{}, seen, updated(attributes{"note": "ERP"}, "note: > ERP")},
		"a person emptied it":         {"", "ERP", seen, seen, queued("note: > ERP")},
		"a person wrote it":           {"Mine", "ERP", FieldMemory{}, seen, queued("note: Mine > ERP")},
		"both say the same":           {"ERP", "ERP", seen, seen, outcome{Action: report.Unchanged, Agreed: []string{"note"}}},
		"an empty cell never clears":  {"Mine", "", FieldMemory{}, seen, unchanged},
		"a refused value stays quiet": {"Mine", "ERP", kept, kept, unchanged},
		"even over an empty night":    {"Mine", "", kept, kept, unchanged},
		"a new value asks again":      {"Mine", "New", kept, seen, queued("note: Mine > New")},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Mapping: ownedByEspo("note")})
			d := decide(p, c.cell, Memory{Fields: remembered{"note": c.before}}, account(attributes{"note": c.stored}))
			check(t, d, c.want)
			same(t, "memory", d.After.Fields["note"], c.after)
		})
	}
}

func TestAConflictEndsWhenItsFieldPassesToTheSource(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("note")})
	want := updated(attributes{"note": "ERP"}, "note: Mine > ERP")
	want.Agreed = []string{"note"}
	check(t, decide(p, "ERP", Memory{Queued: []string{"note"}}, account(attributes{"note": "Mine"})), want)
}

func TestOnlyTheSourcesOwnAddressIsReplacedOrCleared(t *testing.T) {
	const old, next, persons = "old@x.it", "new@x.it", "person@x.it"
	for name, c := range map[string]struct {
		stored attributes
		cell   string
		want   outcome
	}{
		"replaced":               {withEmails(persons, old), next, updated(withEmails(persons, next), "emailAddress: old@x.it > new@x.it")},
		"cleared":                {withEmails(old, persons), "", updated(withEmails(persons), "emailAddress: old@x.it >")},
		"already removed":        {withEmails(persons), "", unchanged},
		"a person added the new": {withEmails(old, next), next, updated(withEmails(next), "emailAddress: old@x.it >")},
		"only the new is there":  {withEmails(persons, next), next, unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Mapping: columns("emailAddress")})
			d := decide(p, c.cell, Memory{Fields: remembered{"emailAddress": {Ours: markOf(t, "emailAddress", old)}}}, account(c.stored))
			// The text beside a change is the primary address, which this table is not about.
			for i := range d.Changes {
				d.Changes[i].OldText = ""
			}
			check(t, d, c.want)
			same(t, "the source's address", d.After.Fields["emailAddress"].Ours, markOf(t, "emailAddress", convert.Value(c.cell)))
		})
	}
}

func TestATeamIsTheSourcesOnlyIfNessoAddedIt(t *testing.T) {
	for name, c := range map[string]struct {
		stored, sent []string
		ours         convert.Value
	}{
		"added beside a person's":  {stored: []string{"persons"}, sent: []string{"persons", "north"}, ours: "north"},
		"moved":                    {stored: []string{"south", "persons"}, sent: []string{"persons", "north"}, ours: "north"},
		"a person added it":        {stored: []string{"north"}},
		"moved to one of a person": {stored: []string{"south", "north"}, sent: []string{"north"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Visibility: &rule.Visibility{TeamColumn: "team"}})
			p.Survey.Links["teams"] = Linked{Records: map[string][]report.Record{"north": {{ID: "north"}}}}
			d := decide(p, "North", Memory{Fields: remembered{"teams": {Ours: markOf(t, "teams", "south")}}}, account(attributes{"teamsIds": c.stored}))
			same(t, "teams", d.Patch.Texts("teamsIds"), c.sent)
			same(t, "the source's team", d.After.Fields["teams"].Ours, markOf(t, "teams", c.ours))
		})
	}
}

func TestALinkNeedsExactlyOneRecord(t *testing.T) {
	beta := []report.Record{{ID: "b", Name: "Beta Srl"}}
	found := map[string][]report.Record{"beta srl": beta, "B": beta, "twins": {{ID: "t1"}, {ID: "t2"}}}
	moved := updated(attributes{"parentId": "b"}, "parent: Old > Beta Srl")
	for name, c := range map[string]struct {
		keyOf, cell string
		want        outcome
	}{
		"a name in any case": {"", "BETA  srl", moved},
		"a key":              {"erp", "B", moved},
		"a key is exact":     {"erp", "b", rejected("row.link_unknown_row parent")},
		"none":               {"", "Nobody", rejected("row.link_unknown parent")},
		"several":            {"", "Twins", rejected("row.link_several parent")},
		"an empty cell":      {"", "", updated(attributes{"parentId": nil}, "parent: Old >")},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Mapping: mapped{{Column: "c", Field: "parent", KeyOf: c.keyOf}}})
			linked := Linked{Records: found}
			if c.keyOf != "" {
				linked.Codes = StoredKeysOf(1, []string{"B"})
			}
			p.Survey.Links["parent"] = linked
			check(t, decide(p, c.cell, Memory{}, account(attributes{"parentId": "o", "parentName": "Old"})), c.want)
		})
	}
}

func TestClearsAndConflictsAreShownFirst(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: append(columns("name", "city"), ownedByEspo("note")...)})
	d := decide(p, "Beta;;ERP", Memory{}, account(attributes{"name": "Alfa", "city": "Udine", "note": "Mine"}))
	same(t, "changes", d.Shown().Changes, []report.Change{
		{Action: report.Update, Field: "city", Old: "Udine"},
		{Action: report.Queue, Field: "note", Old: "Mine", New: "ERP"},
		{Action: report.Update, Field: "name", Old: "Alfa", New: "Beta"},
	})
}
