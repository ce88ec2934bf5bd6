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
