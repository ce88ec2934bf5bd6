package plan

import (
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/safecsv"
)

// hashOf hashes a row by its values. Write-back needs that: a cell that Nesso wrote may be read again in
// another spelling, and must not look like a change in the source.
func (p *Planner) hashOf(inputs []convert.Input, problems []convert.Problem) Hash {
	cells := make([]source.Cell, len(inputs))
	for i, input := range inputs {
		cells[i].Text = string(p.Mapping.Targets[i].Mark(input.Value))
	}
	// A bad cell leaves its field alone, and an empty one clears it.
	for _, problem := range problems {
		cells[problem.Target].Kind = source.Absent
	}
	return NewHasher(p.Mapping.Fingerprint).Cells(cells)
}

// sameAs says whether the source has not touched the row since Nesso last saw it. A key that has lost
// its hash, as by a close or an undo, is always compared.
func (v Values) sameAs(memory Memory) bool {
	if memory.Hash == 0 {
		return false
	}
	for _, field := range memory.Fields {
		if field.Before == v.Row.Hash {
			return true
		}
	}
	return memory.Hash == v.Row.Hash || memory.Hash == v.cellsHash
}

// writeBack gives the source Espo's value of each write-back field that this decision leaves different.
// A field in conflict waits for a person, since the source's text is new too. A bad or corrected cell keeps its text.
func (p *Planner) writeBack(d *Decision, values Values, rec crm.Record) {
	for name, field := range d.After.Fields {
		field.Before = 0
		d.After.setField(name, field)
	}
	if convert.IsRecalled(values.Row.Cells) {
		return // it has no cells, and is written back when the source next gives it
	}
	taken := slices.DeleteFunc(slices.Clone(d.After.Queued), func(name string) bool { return slices.Contains(d.Agreed, name) })
	for _, change := range slices.Concat(d.Changes, d.Conflicts) {
		taken = append(taken, change.Field)
	}
	back := Back{After: d.After.copied()}
	inputs := slices.Clone(values.inputs)
	for i, target := range p.Mapping.Targets {
		if !target.WriteBack || slices.Contains(taken, target.Name()) || values.hasProblem(i) || p.yieldsTarget(rec, i) {
			continue
		}
		stored := target.Stored(rec)
		// Espo's primary address or number would take the place of a whole list.
		several := target.Sharing() == convert.OursWhenListed && len(convert.Items(inputs[i].Value)) > 1
		if several || target.Same(stored, inputs[i].Value) {
			continue
		}
		column := source.FindColumn(p.Mapping.Columns, target.Column)
		if sent := values.Row.Sent; sent != nil && sent[column] != values.Row.Cells[column] {
			continue
		}
		cell := target.Format(stored)
		if p.FromFiles && safecsv.RunsAsFormula(cell.Text) {
			d.Warnings = append(d.Warnings, report.Say("row.formula_not_written_back").With("field", target.Name()))
			continue
		}
		if !p.readsBack(i, column, values.Row.Cells, cell, stored) {
			d.Warnings = append(d.Warnings, report.Say("row.not_written_back").With("field", target.Name()).With("column", target.Column))
			continue
		}
		inputs[i].Value = stored
		field := back.After.Fields[target.Name()]
		if target.Sharing() == convert.OursWhenListed {
			field.Ours = target.Mark(stored)
		}
		if p.FromFiles {
			field.Before = values.Row.Hash
		}
		back.After.setField(target.Name(), field)
		back.Edits = append(back.Edits, source.Edit{
			Line: values.Row.Line, Identity: values.Row.Cells[:p.IdentityColumns], Column: target.Column,
			Was: values.Row.Cells[column], Value: cell,
		})
		back.Changes = append(back.Changes, report.Change{
			Action: report.WriteBack, Field: target.Name(), Old: values.Row.Cells[column].Text, New: cell.Text,
		})
	}
	if len(back.Edits) > 0 {
		back.After.Hash = p.hashOf(inputs, values.problems)
		d.Back = &back
	}
}

// readsBack says whether the row would give Espo's value once the cell is written. A transform or a
// look-up can stand in the way, and an identity is never rewritten.
func (p *Planner) readsBack(target, column int, cells []source.Cell, cell source.Cell, want convert.Value) bool {
	if column < p.IdentityColumns || p.Mapping.Targets[target].Link != nil {
		return false
	}
	cells = slices.Clone(cells)
	cells[column] = cell.WithoutZone() // most columns keep none
	inputs, _, problems := p.Mapping.Convert(cells)
	spoils := func(problem convert.Problem) bool { return !problem.Skipped || problem.Target == target }
	return !slices.ContainsFunc(problems, spoils) && p.Mapping.Targets[target].Same(inputs[target].Value, want)
}
