package plan

import (
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// VacatedHash is what a key remembers once its record has the mapping's when_absent values. No row has it.
// It is zero when the mapping has no such value.
func (p *Planner) VacatedHash() Hash {
	if p.Mapping.WhenAbsent() == nil {
		return 0
	}
	return NewHasher(p.Mapping.Fingerprint).Cells(nil)
}

// Vacated gives the values of a key that has left the list.
func (p *Planner) Vacated(identity string, memory Memory) Values {
	row := Row{Identity: identity, Hash: p.VacatedHash(), Known: true}
	if memory.Hash == row.Hash && !p.Recheck {
		row.Doubts = memory.Flags & Doubts
	}
	return Values{Row: row, inputs: p.Mapping.WhenAbsent()}
}

// Vacate decides those values as a row's would be, except that the key stays absent and is not reopened.
func (p *Planner) Vacate(values Values, memory Memory, records []crm.Record) Decision {
	if len(records) == 0 {
		memory.Hash, memory.Flags = values.Row.Hash, memory.Flags&^Doubts|Absent
		return Decision{Row: values.Row, Action: report.Unchanged, After: memory}
	}
	absent := *p
	absent.Closing, absent.WriteBack = nil, false
	d := absent.Decide(values, memory, records)
	d.After.Flags |= Absent | memory.Flags&Declined
	return d
}
