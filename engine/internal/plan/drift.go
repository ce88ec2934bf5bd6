package plan

import (
	"cmp"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Doubts are the flags that have a key's record read although its row has not changed.
const Doubts = Doubted | Lost | Outdated

// Drift is a source-owned field that someone else edited: Old is Espo's value and New the source's.
type Drift = Change

// WithAuthor adds the attributes that SavedBy and SignatureOf need.
func WithAuthor(entity *crm.Entity, attributes []string) []string {
	return append(attributes, "createdById", "modifiedById", entity.Own(crm.BadgeField))
}

// SavedBy gives the user who last saved a record.
func SavedBy(rec crm.Record) string { return cmp.Or(rec.Text("modifiedById"), rec.Text("createdById")) }

// compareAsBefore handles a row that has not changed, and whose record may have. It writes only what Espo lost.
func (p *Planner) compareAsBefore(d *Decision, values Values, memory Memory, rec crm.Record) {
	// Nothing is taken from a difference that is only listed, so another record's unique value does not hide it.
	looking := *p
	looking.Survey = &Survey{}
	for i, target := range p.Mapping.Targets {
		if target.WriteBack && p.WriteBack && !memory.Flags.Has(Lost) {
			continue
		}
		trial := Decision{RecordID: d.RecordID, After: memory.copied()}
		if target.Owner == rule.OwnerEspo {
			trial.After.forgetSeen(target.Name())
		}
		looking.compareField(&trial, values, i, rec)
		differences := slices.Concat(trial.Changes, trial.Conflicts)
		switch {
		case memory.Fields[target.Name()].Yielded, len(differences) > 0 && values.Row.wentWithout(p.Mapping, i):
			p.compareField(d, values, i, rec)
		case len(differences) == 0:
		case target.Owner == rule.OwnerEspo:
			if memory.wasReplaced(target.Field, differences[0].Old) {
				d.After.forgetSeen(target.Name())
				p.compareField(d, values, i, rec)
			}
		case p.leftByFirstRelease(&target, differences[0], values.Row, memory, rec):
		case p.lostValue(target.Field, differences[0].Old, memory, rec):
			p.compareField(d, values, i, rec)
		case !target.WriteBack || !p.WriteBack:
			drift := differences[0]
			drift.New, drift.NewText = values.inputs[i].Value, values.linked[i]
			d.addDrift(target.Field, drift, memory)
		}
		if d.Reject != nil {
			return
		}
	}
}

// leftByFirstRelease says whether a difference is one that the first release left, since it read some cells otherwise
// and did not remember what a Formula made of a value. That is nobody's edit, and waits for the row's next change.
func (p *Planner) leftByFirstRelease(target *convert.Target, c Change, row Row, memory Memory, rec crm.Record) bool {
	readOtherwise := slices.ContainsFunc(row.Cells, func(cell source.Cell) bool { return cell.Earlier != "" })
	return memory.Flags&(FirstReading|Lost|Outdated) == FirstReading && SavedBy(rec) == p.UserID &&
		(readOtherwise || target.ReadOtherwiseAtFirst(row.Cells) || sameButForForm(c.Old, c.New))
}

func (m *Memory) forgetSeen(name string) {
	field := m.Fields[name]
	field.Seen = false
	m.setField(name, field)
}

func (d *Decision) addDrift(field convert.Field, c Change, memory Memory) {
	d.Drift = append(d.Drift, Drift{Field: field.Name(), Old: c.Old, OldText: c.OldText, New: c.New, NewText: c.NewText})
	if !memory.isListed(field, c.Old) {
		d.NewDrift++
	}
}

// endDrift ends the listed drift that a comparison did not find again, and the doubts about the key. A field
// that the row leaves out has not been compared, so its key stays doubted.
func (p *Planner) endDrift(d *Decision, values Values, memory Memory) {
	var leftOut []string
	for i, input := range values.inputs {
		if input.Absent && p.OnlyChanges && !convert.IsRecalled(values.Row.Cells) {
			leftOut = append(leftOut, p.Mapping.Targets[i].Name())
		}
	}
	d.endListedDrift(memory, leftOut...)
	if len(leftOut) == 0 {
		d.After.Flags &^= Doubts
	}
	// Whole lists bring the row every night, so the drift is counted until it ends.
	if len(d.Drift) > 0 && !p.OnlyChanges {
		d.After.Flags |= Doubted
	}
}

func (d *Decision) endListedDrift(memory Memory, except ...string) {
	for _, listed := range memory.Drift {
		again := slices.ContainsFunc(d.Drift, func(c Drift) bool { return c.Field == listed.Field })
		if !again && !slices.Contains(except, listed.Field) {
			d.DriftEnded = append(d.DriftEnded, listed.Field)
		}
	}
}

// isListed says whether a value is known to be a person's.
func (m Memory) isListed(field convert.Field, v convert.Value) bool {
	return slices.ContainsFunc(m.Drift, func(c Drift) bool { return c.Field == field.Name() && field.Same(c.Old, v) })
}

// wasReplaced says whether an Espo that went back in time shows a value which Nesso had written over.
func (m Memory) wasReplaced(field convert.Field, v convert.Value) bool {
	return slices.ContainsFunc(m.Replaced, func(c Change) bool { return c.Field == field.Name() && field.Same(c.Old, v) })
}

// lostValue says whether a value that differs from the source's is there through no person's doing.
func (p *Planner) lostValue(field convert.Field, v convert.Value, memory Memory, rec crm.Record) bool {
	signer := SignatureOf(p.Mapping.Entity, rec).Integration
	ours := SavedBy(rec) == p.UserID && (signer == "" || signer == p.Signature.Integration)
	return p.lostStatus(field, v, memory, rec) || (memory.Flags.Has(Lost) && ours && !memory.isListed(field, v))
}

// lostStatus asks for more proof than lostValue, since Nesso saves a record without undoing a person's close.
func (p *Planner) lostStatus(field convert.Field, v convert.Value, memory Memory, rec crm.Record) bool {
	signed := SignatureOf(p.Mapping.Entity, rec)
	unknownWrite := SavedBy(rec) == p.UserID && p.Signature.OtherFolder(signed) && signed.Turn >= p.UnknownFrom
	return !memory.isListed(field, v) && (memory.wasReplaced(field, v) || (memory.Flags.Has(Outdated) && unknownWrite))
}

// reopenedByPerson turns the close of a key that was closed before into drift, unless Espo lost that close or
// a person asks for a check.
func (p *Planner) reopenedByPerson(identity string, before, after Memory, rec crm.Record) (Decision, bool) {
	status := p.Closing.Field
	open := status.Stored(rec)
	if !before.Flags.Has(Closed) || p.Recheck || p.lostStatus(status, open, before, rec) {
		return Decision{}, false
	}
	after.Flags |= Doubted
	d := about(identity, report.Unchanged, rec, after)
	d.addDrift(status, Change{Old: open, OldText: shownIfOther(status, rec, open), New: p.Closing.Closed}, before)
	return d, true
}

// matchedMark is never empty, so that an empty value has a mark too.
func matchedMark(field convert.Field, v convert.Value) convert.Mark { return "=" + field.Mark(v) }

// Recall gives the source's last values of a key as far as its history, oldest first, tells them.
func (p *Planner) Recall(history []Change, memory Memory) map[string]convert.Input {
	last := map[string]Change{}
	for _, change := range history {
		last[change.Field] = change
	}
	values := map[string]convert.Input{}
	for _, target := range p.Mapping.Targets {
		change, written := last[target.Name()]
		matched := memory.Fields[target.Name()].Matched
		switch {
		case matched == matchedMark(target.Field, ""):
			values[target.Name()] = convert.Input{}
		case written && (matched == "" || matched == matchedMark(target.Field, change.New)):
			values[target.Name()] = convert.Input{Value: change.New, Found: true, Name: change.NewText}
		}
	}
	return values
}
