package plan

import (
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// compare decides a row that has its record.
func (p *Planner) compare(values Values, memory Memory, rec crm.Record) Decision {
	memory = p.shareOut(values, memory, rec)
	d := about(values.Row.Identity, report.Unchanged, rec, memory)
	d.Row = values.Row
	if d.After.Hash = values.Row.Hash; values.Row.Doubts == 0 {
		d.After.Flags &^= FirstReading
	}
	d.After.Flags &^= Absent | KeptByAlias | Declined | Ignored | CreateAnyway

	// Doubts and write-back bring rows here that have not changed, and Espo's edits to those are not written over.
	asLastTime := values.Row.Doubts != 0 || (p.WriteBack && !p.Recheck && values.sameAs(memory))
	if convert.IsRecalled(values.Row.Cells) {
		d.After.Hash = memory.Hash
	}
	if asLastTime && memory.Flags.Has(Doubts) {
		if p.compareAsBefore(&d, values, memory, rec); d.Reject != nil {
			return d
		}
	} else if !asLastTime {
		for i := range p.Mapping.Targets {
			if p.compareField(&d, values, i, rec); d.Reject != nil {
				return d
			}
		}
	}
	if d.Patch != nil {
		d.Action = report.Update
		d.noteSiblings(memory)
	}
	p.noteYielded(&d, values, rec)
	p.endDrift(&d, values, memory)
	p.reopen(&d, memory, rec)
	if p.WriteBack {
		p.writeBack(&d, values, rec)
	}
	return d
}

func (p *Planner) compareField(d *Decision, values Values, i int, rec crm.Record) {
	target, input := p.Mapping.Targets[i], values.inputs[i]
	if input.Absent || p.yieldsTarget(rec, i) {
		return
	}
	field := d.After.Fields[target.Name()]
	field.Yielded = false
	current := target.Current(rec, field.Ours, input.Value)
	change := Change{
		Field: target.Name(), WasOurs: field.Ours, Unique: target.Unique,
		Old: current, OldText: shownIfOther(target.Field, rec, current),
		New: input.Value, NewText: values.linked[i],
	}
	field.Seen = field.Seen || !target.Same(target.Stored(rec), "")
	same := field.Agrees(target, current, input.Value)
	write := !same
	if field.Matched = ""; same && p.OnlyChanges {
		field.Matched = matchedMark(target.Field, input.Value)
	}
	if target.Owner == rule.OwnerEspo {
		write = p.respectEspo(d, target, &field, change, rec)
	} else if slices.Contains(d.After.Queued, target.Name()) {
		d.Agreed = append(d.Agreed, target.Name()) // the field has changed owner since
	}
	switch {
	case write && target.CreateOnly:
		d.Warnings = append(d.Warnings, report.Say("row.create_only").With("field", target.Name()))
	case write:
		if p.refuseTaken(d, target, input.Value, current) {
			return
		}
		field = d.replace(target, field, change, rec)
	case same && target.Sharing() == convert.OursWhenListed:
		field.Ours = target.Mark(input.Value)
	case same && field.Ours != "":
		field.Ours = target.Mark(target.Current(rec, field.Ours, ""))
	}
	d.After.setField(target.Name(), field)
}

// respectEspo handles a field that Espo owns, and says whether it may be filled.
func (p *Planner) respectEspo(d *Decision, target convert.Target, field *FieldMemory, change Change, rec crm.Record) (fill bool) {
	if change.New == "" {
		return false
	}
	if field.Refused != target.Mark(change.New) {
		field.Kept, field.Refused = false, ""
	}
	switch {
	case field.Agrees(target, change.Old, change.New):
		d.Agreed = append(d.Agreed, target.Name())
	case !field.Seen:
		return true
	case !field.Kept:
		change.Old = target.Stored(rec)
		change.OldText = shownIfOther(target.Field, rec, change.Old)
		change.Mark = target.Mark(change.New)
		change.Both = Both(p.Mapping.Entity, target.Field, change)
		d.Conflicts, d.Saved = append(d.Conflicts, change), p.LastSave(rec)
	}
	return false
}

// replace writes a field of an existing record, and gives what to remember of it.
func (d *Decision) replace(target convert.Target, field FieldMemory, change Change, rec crm.Record) FieldMemory {
	field = written(target, field, change.New)
	if several, ok := target.Field.(convert.Several); ok {
		if change = withoutTheirs(several, rec, change); target.Sharing() == convert.OursWhenWritten {
			field.Ours = target.Mark(change.New)
		}
	}
	d.set(target.Field, rec, change)
	return field
}
