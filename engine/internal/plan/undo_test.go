package plan

import (
	"testing"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func wrote(action report.Action, field string, from, to convert.Value) Past {
	return Past{action, []Change{{Field: field, Old: from, New: to, Final: action == report.Reopen}}}
}

func TestUndoPutsBackOnlyWhatNobodyChangedSince(t *testing.T) {
	city := func(from, to convert.Value) Past { return wrote(report.Update, "city", from, to) }
	restored := func(to any, change string) outcome {
		return outcome{Patch: attributes{"city": to}, Changes: []string{change}}
	}
	fields := Fields{"city": fieldNamed(t, "city"), "status": fieldNamed(t, "status")}
	for name, c := range map[string]struct {
		writes []Past
		stored attributes
		want   outcome
	}{
		"a change":                {[]Past{city("a", "b")}, attributes{"city": "b"}, restored("a", "city: b > a")},
		"a fill":                  {[]Past{city("", "b")}, attributes{"city": "b"}, restored(nil, "city: b >")},
		"a clear":                 {[]Past{city("a", "")}, attributes{}, restored("a", "city: > a")},
		"a person changed it":     {[]Past{city("a", "b")}, attributes{"city": "p"}, outcome{Kept: []string{"city: p > a"}}},
		"two writes":              {[]Past{city("a", "b"), city("b", "c")}, attributes{"city": "c"}, restored("a", "city: c > a")},
		"a person's edit between": {[]Past{city("a", "b"), city("p", "c")}, attributes{"city": "c"}, restored("p", "city: c > p")},
		"there and back":          {[]Past{city("a", "b"), city("b", "a")}, attributes{"city": "a"}, outcome{}},
		"a create stays":          {[]Past{wrote(report.Create, "city", "", "a")}, attributes{"city": "a"}, outcome{}},
		"a change after a create": {[]Past{wrote(report.Create, "city", "", "a"), city("a", "b")}, attributes{"city": "b"}, restored("a", "city: b > a")},
		"a reopened record stays": {[]Past{wrote(report.Reopen, "status", "Closed", "Active")}, attributes{"status": "Active"}, outcome{}},
		"Espo has lost the field": {[]Past{wrote(report.Update, "lost", "a", "b")}, attributes{"lost": "b"}, outcome{Kept: []string{"lost: b > a"}}},
	} {
		t.Run(name, func(t *testing.T) {
			d := fields.Undo("A", c.writes, Memory{Hash: 1}, account(c.stored))
			c.want.Action = report.Restore
			check(t, d, c.want)
			same(t, "memory", d.After, Memory{RecordID: "r1"})
		})
	}
}

func TestUndoOfADeletedRecordWritesNothing(t *testing.T) {
	d := Fields{"city": fieldNamed(t, "city")}.Undo("A", []Past{wrote(report.Update, "city", "a", "b")}, Memory{RecordID: "r1", Hash: 1}, nil)
	same(t, "attributes sent and fields kept", []int{len(d.Patch), len(d.Kept)}, []int{0, 1})
	same(t, "memory", d.After, Memory{RecordID: "r1"})
}

func TestAnUndoneCloseMakesTheNextOneAsk(t *testing.T) {
	writes := []Past{wrote(report.Close, "status", "Paused", "Closed")}
	for status, want := range map[string]Flags{"Closed": Absent | AskToClose, "Active": Absent | Closed} {
		d := Fields{"status": fieldNamed(t, "status")}.Undo("A", writes, Memory{Flags: Absent | Closed}, account(attributes{"status": status}))
		same(t, status, d.After.Flags, want)
	}
}

func TestUndoBringsAnAddressBackWithItsOptOut(t *testing.T) {
	optedOut := attributes{"emailAddress": "old@x.it", "emailAddressData": []any{attributes{"emailAddress": "old@x.it", "primary": true, "optOut": true}}}
	before := Memory{Fields: remembered{"emailAddress": {Seen: true, Ours: markOf(t, "emailAddress", "old@x.it")}}}
	cleared := decide(plannerFor(t, rule.Integration{Mapping: columns("emailAddress")}), "", before, account(optedOut))
	fields := Fields{"emailAddress": fieldNamed(t, "emailAddress")}
	d := fields.Undo("A", []Past{{cleared.Action, cleared.Changes}}, cleared.After, account(attributes{"emailAddressData": []any{}}))
	check(t, d, outcome{Action: report.Restore, Patch: optedOut, Changes: []string{"emailAddress: > old@x.it"}})
	same(t, "memory", d.After.Fields, before.Fields)
}

func TestUndoOfOneFieldLeavesTheOthersOut(t *testing.T) {
	city, status := Change{Field: "city", Old: "a", New: "b"}, Change{Field: "status", Old: "Closed", New: "Active", Final: true}
	writes := []Past{wrote(report.Create, "city", "", "a"), {report.Reopen, []Change{status, city}}}
	same(t, "narrowed", Only(writes, func(field string) bool { return field == "status" }), []Past{{report.Reopen, []Change{status}}})
	same(t, "the caller's writes", writes[1], Past{report.Reopen, []Change{status, city}})
}
