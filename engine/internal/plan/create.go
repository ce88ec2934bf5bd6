package plan

import (
	"cmp"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *Planner) create(d *Decision, values Values, memory Memory) {
	d.Action, d.Patch = report.Create, crm.Record{}
	d.Changes, d.watched = slices.Grow(d.Changes, len(values.inputs)), slices.Grow(d.watched, len(values.inputs))
	d.After, d.FailedBefore = Memory{Hash: values.Row.Hash}, memory.Flags.Has(FailedBefore)
	for i, target := range p.Mapping.Targets {
		input := values.inputs[i]
		if input.Value == "" {
			def := p.Mapping.Entity.Fields[rule.SlotField(target.Name())]
			if target.Required || (def.Required && !def.HasDefault && !p.fills(values, def.Name)) {
				d.Refuse(target.Name(), report.Say("row.needed_to_create").With("field", target.Name()))
				return
			}
			// Left out, a field with a default would not be empty.
			if !input.Absent && target.Owner == rule.OwnerSource && def.HasDefault {
				target.Put(d.Patch, nil, "", "")
			}
			continue
		}
		if p.refuseTaken(d, target, input.Value, "") {
			return
		}
		d.set(target.Field, nil, Change{New: input.Value, NewText: values.linked[i]})
		d.After.setField(target.Name(), written(target, FieldMemory{}, input.Value))
	}
	if !memory.Flags.Has(CreateAnyway) && p.refuseTwin(d) {
		return
	}
	if len(p.Mapping.Unmapped) > 0 {
		name := p.Mapping.Unmapped[0].Name()
		d.Refuse(name, report.Say("row.required_unmapped").With("field", name))
		return
	}
	d.Patch.Set(p.KeyField(), p.Prefix+d.Row.Identity)
}

// fills says whether any of a field's mapping rows has a value.
func (p *Planner) fills(values Values, field string) bool {
	for i, target := range p.Mapping.Targets {
		if rule.SlotField(target.Name()) == field && values.value(i) != "" {
			return true
		}
	}
	return false
}

// written gives what to remember of a field that Nesso has just set.
func written(target convert.Target, field FieldMemory, v convert.Value) FieldMemory {
	if target.Sharing() != convert.NotShared {
		field.Ours = target.Mark(v)
	}
	field.Seen = field.Seen || !target.Same(v, "")
	return field
}

// refuseTaken rejects a row that would write a unique value which another record or row has.
func (p *Planner) refuseTaken(d *Decision, target convert.Target, v, current convert.Value) bool {
	if !target.Unique || v == "" {
		return false
	}
	claim := ClaimOf(target.Name(), string(v))
	if claim == ClaimOf(target.Name(), string(current)) {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(p.Survey.Holders[claim]), func(r report.Record) bool { return r.ID == d.RecordID })
	lines := p.Survey.Claimants[claim]
	var why report.Message
	var choices []report.Choice
	switch {
	case len(others) > 0:
		why = p.Taken(target.Name(), v, others)
		if d.RecordID == "" {
			choices = []report.Choice{report.ChooseLink}
			for i, other := range others {
				if alike, free := p.Survey.alike(d.Row.Identity, other.ID); free {
					others[i] = alike.Record
				}
			}
		}
	case p.Survey.Unsearched[claim]:
		// The record has lost the value since the survey, and the next try finds out who else has it.
		d.Refuse("", report.Say("row.keeps_changing"))
		return true
	case lines[1] != 0:
		other := lines[0]
		if int(other) == d.Row.Line {
			other = lines[1]
		}
		why = report.Say("row.unique_repeated")
		if p.isTaxCode(target.Name()) {
			why = report.Say("row.vat_repeated")
		}
		why = why.Num("other", int(other)).With("field", target.Name()).With("value", string(v))
	default:
		return false
	}
	d.Refuse(target.Name(), why, choices...)
	d.Reject.Others = others
	return true
}

// Taken says that other records hold a value of a unique field.
func (p *Planner) Taken(field string, v convert.Value, others []report.Record) report.Message {
	why := report.Say("row.unique_taken")
	if p.isTaxCode(field) {
		why = report.Say("row.vat_taken")
	}
	return why.With("field", field).With("value", string(v)).Naming(others)
}

func (p *Planner) isTaxCode(field string) bool {
	return field == p.Mapping.Entity.Own(crm.VATField) || field == p.Mapping.Entity.Own(crm.FiscalCodeField)
}

// refuseTwin rejects a new row that may be a record already.
func (p *Planner) refuseTwin(d *Decision) bool {
	alikes := p.Survey.Alikes[d.Row.Identity]
	if len(alikes) == 0 {
		return false
	}
	others := make([]report.Record, min(len(alikes), mostAlikes))
	for i := range others {
		others[i] = alikes[i].Record
	}
	d.Refuse(others[0].Field, report.Say("row.may_exist").Naming(others), report.ChooseLink, report.ChooseCreate)
	d.Reject.Others = others
	return true
}

// CannotCreate says whether a new row is rejected whatever it looks like. It is false where that depends on other rows.
func (p *Planner) CannotCreate(row Row) bool {
	if slices.ContainsFunc(p.Mapping.Targets, func(t convert.Target) bool { return t.Link != nil && t.Link.Own }) {
		return false
	}
	values, rejected := p.Convert(row)
	if rejected != nil {
		return true
	}
	trial := Decision{Row: row}
	p.create(&trial, values, Memory{Flags: CreateAnyway})
	return trial.Reject != nil
}

// SideBySide gives a row's values beside a record's.
func (p *Planner) SideBySide(row Row, rec crm.Record) []report.Side {
	values, rejected := p.Convert(row)
	if rejected != nil {
		return nil
	}
	sides := make([]report.Side, len(p.Mapping.Targets))
	for i, target := range p.Mapping.Targets {
		value := values.value(i)
		sides[i] = report.Side{Field: target.Name(), Row: cmp.Or(values.linked[i], string(value)), Record: target.Shown(rec)}
		if sides[i].Same = target.Same(target.Stored(rec), value); value != "" {
			sides[i].Same = target.Same(target.Current(rec, "", value), value)
		}
	}
	return sides
}
