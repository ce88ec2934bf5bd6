package plan

import (
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/rule"
)

// OtherSource is a rule.OtherSource with the attribute that holds its keys.
type OtherSource struct {
	rule.OtherSource
	Attribute string
}

// CodeOn gives the source's code for a record, if it has one.
func (o OtherSource) CodeOn(rec crm.Record) (code string, known bool) {
	return strings.CutPrefix(rec.Text(o.Attribute), o.KeyPrefix())
}

// Elsewhere is what the other sources that know a record remember of it.
type Elsewhere struct {
	// Listed is true when one of them has not dropped it, and Closed when one has closed it.
	Listed, Closed bool
}

// yields says whether another source writes a field, or a slot of one, on this record.
func (p *Planner) yields(rec crm.Record, field string) bool {
	return slices.ContainsFunc(p.OtherSources, func(other OtherSource) bool {
		_, known := other.CodeOn(rec)
		return known && slices.Contains(other.Takes, rule.SlotField(field))
	})
}

// yieldsTarget also yields an amount's currency with the amount, and the other way round.
func (p *Planner) yieldsTarget(rec crm.Record, target int) bool {
	return len(p.OtherSources) > 0 && slices.ContainsFunc(p.Mapping.Along(target), func(i int) bool { return p.yields(rec, p.Mapping.Targets[i].Name()) })
}

// noteYielded marks the fields that are left to another source, and ends their conflicts.
func (p *Planner) noteYielded(d *Decision, values Values, rec crm.Record) {
	for i, target := range p.Mapping.Targets {
		if !p.yieldsTarget(rec, i) {
			continue
		}
		field := d.After.Fields[target.Name()]
		if field.Yielded = true; p.OnlyChanges && !values.inputs[i].Absent {
			field.Matched = matchedMark(target.Field, values.value(i)) // the history no longer has the source's last value
		}
		d.After.setField(target.Name(), field)
		if slices.Contains(d.After.Queued, target.Name()) {
			d.Agreed = append(d.Agreed, target.Name())
		}
	}
}

// MayTakeBack gives the fields of a record that an undo or a rewind may write. It leaves those that are another
// source's by now, and does not close a record that one still lists.
func (p *Planner) MayTakeBack(fields Fields, status *Closing, memory Memory, rec crm.Record) Fields {
	if len(p.OtherSources) == 0 {
		return fields
	}
	fields = maps.Clone(fields)
	maps.DeleteFunc(fields, func(name string, _ convert.Field) bool { return p.yields(rec, name) })
	if status != nil && memory.Elsewhere.Listed && !status.isClosed(rec) {
		delete(fields, status.Field.Name())
	}
	return fields
}

// leavesOpen says whether a record's status is not this integration's to change when its row has left.
func (p *Planner) leavesOpen(memory Memory, rec crm.Record) bool {
	return memory.Elsewhere.Listed || p.yields(rec, p.Closing.Field.Name())
}

// Yielded spells which fields are left to whom, and is empty when none is.
func (p *Planner) Yielded() string {
	var all []string
	for _, other := range p.OtherSources {
		for _, field := range other.Takes {
			all = append(all, other.KeyPrefix()+field)
		}
	}
	return strings.Join(all, " ")
}
