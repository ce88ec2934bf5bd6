package plan

import (
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestARowThatLeftClosesItsOneOpenRecord(t *testing.T) {
	open, closed := account(attributes{"status": "Paused"}), account(attributes{"status": "Closed"})
	for name, c := range map[string]struct {
		records []crm.Record
		want    outcome
		flags   Flags
	}{
		"open": {[]crm.Record{open}, outcome{
			Action: report.Close, Patch: signed(attributes{"status": "Closed"}), Changes: []string{"status: Paused > Closed"},
		}, Closed | Absent},
		"closed already": {[]crm.Record{closed}, unchanged, Closed | Absent},
		"deleted":        {nil, unchanged, Closed | Absent},
		"two records":    {[]crm.Record{open, open}, outcome{Action: report.Unchanged, Warnings: []string{"row.key_on_several"}}, AskToClose},
	} {
		t.Run(name, func(t *testing.T) {
			d := plannerFor(t, rule.Integration{}).Close("A", Memory{RecordID: "r1", Hash: 1, Flags: AskToClose}, c.records)
			check(t, d, c.want)
			same(t, "memory", d.After, Memory{RecordID: "r1", Flags: c.flags})
		})
	}
}

func TestARowThatCameBackReopensWhatNessoClosed(t *testing.T) {
	byNesso := Memory{RecordID: "r1", Flags: Closed | Absent}
	reopened := func(status string) outcome {
		return outcome{Action: report.Reopen, Patch: signed(attributes{"status": status}), Changes: []string{"status: Closed > " + status}}
	}
	for name, c := range map[string]struct {
		field, cell, status string
		memory              Memory
		want                outcome
	}{
		"closed by Nesso":             {"city", "", "Closed", byNesso, reopened("Active")},
		"closed by a person":          {"city", "", "Closed", Memory{RecordID: "r1"}, unchanged},
		"nothing is remembered":       {"city", "", "Closed", Memory{}, reopened("Active")},
		"a person has reopened it":    {"city", "", "Paused", byNesso, unchanged},
		"a status column decides":     {"status", "Paused", "Closed", byNesso, reopened("Paused")},
		"and may keep the row closed": {"status", "Closed", "Closed", byNesso, unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			d := decide(plannerFor(t, rule.Integration{Mapping: columns(c.field)}), c.cell, c.memory, account(attributes{"status": c.status}))
			check(t, d, c.want)
			same(t, "flags", d.After.Flags, 0)
			for _, change := range d.Changes {
				same(t, "undo leaves it", change.Final, true)
			}
		})
	}
}

func TestAClosedKeyWaitsWhileClosingIsOff(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("city")})
	p.Closing = nil
	d := decide(p, "", Memory{RecordID: "r1", Flags: Closed | Absent}, account(attributes{"status": "Closed"}))
	check(t, d, unchanged)
	same(t, "flags", d.After.Flags, Closed)
}
