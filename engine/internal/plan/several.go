package plan

import (
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/rule"
)

// shareOut gives the memory by which to compare a field that several mapping rows fill.
func (p *Planner) shareOut(values Values, memory Memory, rec crm.Record) Memory {
	if !p.Mapping.HasSlots() {
		return memory
	}
	ours := map[string]convert.Mark{}
	for name, field := range memory.Fields {
		ours[name] = field.Ours
	}
	p.Mapping.ShareOut(rec, values.inputs, ours)
	memory = memory.copied()
	for name, mark := range ours {
		field := memory.Fields[name]
		field.Ours = mark
		memory.setField(name, field)
	}
	return memory
}

// noteSiblings keeps in each change what the other rows of its field owned. An address passes from one row to
// another with no write, so the history would not show that it was the source's all along.
func (d *Decision) noteSiblings(before Memory) {
	for i := range d.Changes {
		change := &d.Changes[i]
		if !rule.Repeatable(change.field()) {
			continue
		}
		for name, other := range before.Fields {
			if name != change.Field && rule.SlotField(name) == change.field() {
				change.WasSiblings = convert.BothMarks(change.WasSiblings, other.Ours)
			}
		}
	}
}

// Sibling is another mapping row of the field that a conflict is about.
type Sibling struct {
	Field convert.Field
	Owner rule.Owner
	// Queued is the source's side of the row's own conflict, if it has one.
	Queued convert.Value
}

func (s Sibling) owns(memory Memory, item convert.Value) bool {
	return convert.CommonMarks(memory.Fields[s.Field.Name()].Ours, s.Field.Mark(item)) != ""
}

// listedBy gives those of some items that a sibling's column has too.
func listedBy(siblings []Sibling, memory Memory, items []convert.Value) []convert.Value {
	return slices.DeleteFunc(items, func(item convert.Value) bool {
		return !slices.ContainsFunc(siblings, func(s Sibling) bool { return s.owns(memory, item) || convert.Lists(s.Field, s.Queued, item) })
	})
}

// handOver gives each number the type of the first sibling that owns it, as a run does with one that has moved.
func (d *Decision) handOver(items []convert.Value, siblings []Sibling, rec crm.Record) {
	for _, s := range siblings {
		var old, updated []convert.Value
		items = slices.DeleteFunc(items, func(item convert.Value) bool {
			owns := s.owns(d.After, item)
			if was := convert.AsTaken(s.Field, rec, item); owns && was != item && s.Owner != rule.OwnerEspo {
				old, updated = append(old, was), append(updated, item)
			}
			return owns
		})
		if len(old) > 0 {
			d.set(s.Field, rec, Change{Old: convert.Joined(old), New: convert.Joined(updated), WasOurs: d.After.Fields[s.Field.Name()].Ours})
		}
	}
}

// withoutTheirs takes out of a change the incoming items that a person has already added. They need no write,
// and undo must not take them away.
func withoutTheirs(field convert.Several, rec crm.Record, change Change) Change {
	items, names := convert.Items(change.New), convert.Items(convert.Value(change.NewText))
	named := len(names) == len(items)
	for i, item := range slices.Backward(items) {
		if field.Holds(rec, item) && !convert.Lists(field, change.Old, item) {
			if items = slices.Delete(items, i, i+1); named {
				names = slices.Delete(names, i, i+1)
			}
		}
	}
	if change.New, change.NewText = convert.Joined(items), string(convert.Joined(names)); change.New == "" {
		change.NewText = ""
	}
	return change
}

// field is Espo's field, where Field may name a slot of it.
func (c Change) field() string { return rule.SlotField(c.Field) }
