package convert

import (
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// slot is one mapping row's share of a record's e-mail addresses or phone numbers.
type slot struct {
	// name is one of rule.Slots.
	name string
	// kind is the type of its numbers as Espo spells it. Espo's addresses have none.
	kind string
	// leads is true for the field's first row, whose new item becomes the primary one.
	leads       bool
	hasSiblings bool
}

func (c catalogue) slot(def *crm.Field, name string) slot {
	siblings := slices.DeleteFunc(rule.Slots(c.mapping), func(other string) bool { return rule.SlotField(other) != def.Name })
	s := slot{name: name, leads: len(siblings) == 0 || siblings[0] == name, hasSiblings: len(siblings) > 1}
	if _, kind := rule.SplitSlot(name); def.Type == "phone" {
		s.kind = kind
		if i := slices.IndexFunc(def.Types, func(known string) bool { return strings.EqualFold(known, kind) }); i >= 0 {
			s.kind = def.Types[i]
		}
	}
	return s
}

// checkSlot refuses a type that Espo would.
func (c catalogue) checkSlot(def *crm.Field, name string) error {
	_, kind := rule.SplitSlot(name)
	switch {
	case name != def.Name && !rule.Repeatable(def.Name):
		return report.Say("rule.mapping.type_field").With("field", def.Name)
	case kind != "" && len(def.Types) > 0 && !slices.Contains(def.Types, c.slot(def, name).kind):
		return c.about(report.Say("convert.phone_type").With("type", kind).With("types", strings.Join(def.Types, ", ")), def.Name)
	}
	return nil
}

// slotTarget is a target that fills a slot.
type slotTarget struct {
	reachField
	place int
}

type reacher interface{ reach() reachField }

func (f reachField) reach() reachField { return f }

// HasSiblings says whether other mapping rows fill the same field.
func HasSiblings(field Field) bool {
	f, ok := field.(reacher)
	return ok && f.reach().hasSiblings
}

// findSlots groups the targets of each field that has a typed or a second row.
func (c compiler) findSlots() error {
	byField := map[string][]slotTarget{}
	for i, t := range c.Targets {
		if f, ok := t.Field.(reacher); ok {
			byField[t.def.Name] = append(byField[t.def.Name], slotTarget{f.reach(), i})
		}
	}
	for field, group := range byField {
		if len(group) > 1 || group[0].name != field {
			c.slots = append(c.slots, group)
		}
	}
	return nil
}

// HasSlots says whether ShareOut has anything to do.
func (m *Mapping) HasSlots() bool { return len(m.slots) > 0 }

// ShareOut settles which row owns each address and number of a whole record, before the rows are compared one
// by one. ours goes by slot, and is changed in place. A row lets go of an item that another still lists, and so
// does not remove it. A number that has moved to a row of another type becomes that row's, under its old type.
func (m *Mapping) ShareOut(rec crm.Record, inputs []Input, ours map[string]Mark) {
	for _, group := range m.slots {
		entries, whole := group[0].entries(rec)
		if !whole {
			continue
		}
		owned := map[string][]Value{}
		for _, entry := range entries {
			for name, item := range m.shareEntry(group, entry, inputs, ours) {
				owned[name] = append(owned[name], item)
			}
		}
		if first := group[0]; !inputs[first.place].Absent {
			ours[first.def.Name] = ""
		}
		for _, s := range group {
			ours[s.name] = s.Mark(Joined(owned[s.name]))
		}
	}
}

// shareEntry gives the slots that own an entry from now on, each with the item by which it does.
func (m *Mapping) shareEntry(group []slotTarget, entry crm.Record, inputs []Input, ours map[string]Mark) map[string]Value {
	first := group[0]
	number, kind := first.text(entry), entry.Text("type")
	owners := map[string]Value{}
	for name, mark := range ours {
		if own := first.marked([]Value{number, typed(number, kind)}, mark); len(own) > 0 && rule.SlotField(name) == first.def.Name {
			owners[name] = own[0]
		}
	}
	listers := slices.DeleteFunc(slices.Clone(group), func(s slotTarget) bool {
		passive := inputs[s.place].Absent || m.Targets[s.place].Owner == rule.OwnerEspo
		return !Lists(s, inputs[s.place].Value, number) && (!passive || owners[s.name] == "")
	})
	if len(listers) == 0 {
		// What the field's only row had before it was given a type goes to the first row.
		untypedRow := slices.ContainsFunc(group, func(s slotTarget) bool { return s.name == first.def.Name })
		if owners[first.def.Name] != "" && !untypedRow && !inputs[first.place].Absent {
			owners[first.name] = number
		}
		return owners
	}
	moved := false
	for name := range owners {
		if !slices.ContainsFunc(listers, func(s slotTarget) bool { return s.name == name }) {
			delete(owners, name)
			moved = true
		}
	}
	if s := listers[0]; moved && !inputs[s.place].Absent && m.Targets[s.place].Owner == rule.OwnerSource {
		owners[s.name] = s.taken(number, kind)
	}
	return owners
}

// taken spells a number of some type that the row takes over from another.
func (s slot) taken(number Value, kind string) Value {
	if s.kind != "" && s.kind != kind {
		return typed(number, kind)
	}
	return number
}

// AsTaken spells an item of a whole record as the row that takes it over finds it.
func AsTaken(field Field, rec crm.Record, item Value) Value {
	f := field.(reacher).reach()
	entries, _ := f.entries(rec)
	if i := f.find(entries, item); i >= 0 {
		return f.taken(item, entries[i].Text("type"))
	}
	return item
}

// Difference is an address or a number that one list has and another lacks, or has with another type.
// Item is spelt with the type that it had in the first list, if it had one.
type Difference struct{ Item, Old, New Value }

// Differences compares two records' lists of a field that has slots.
func Differences(field Field, before, after crm.Record) (differences []Difference) {
	f := field.(reacher).reach()
	old, _ := f.entries(before)
	updated, _ := f.entries(after)
	for _, entry := range old {
		item, kind := f.text(entry), entry.Text("type")
		if i := f.find(updated, item); i < 0 {
			spellings := f.spellings(entry)
			differences = append(differences, Difference{Item: spellings[len(spellings)-1], Old: item})
		} else if now := updated[i].Text("type"); now != kind && now != "" {
			differences = append(differences, Difference{typed(item, kind), typed(item, kind), typed(item, now)})
		}
	}
	for _, entry := range updated {
		if item := f.text(entry); f.find(old, item) < 0 {
			differences = append(differences, Difference{Item: item, New: item})
		}
	}
	return differences
}

// Moved gives the numbers of a value that had come from another column.
func Moved(v Value) []Value {
	return slices.DeleteFunc(Items(v), func(item Value) bool { return item == untyped(item) })
}

// BothMarks covers the items of two marks.
func BothMarks(a, b Mark) Mark {
	marks := strings.Fields(string(a) + markSeparator + string(b))
	slices.Sort(marks)
	return Mark(strings.Join(slices.Compact(marks), markSeparator))
}

// CommonMarks covers the items that each of two marks does.
func CommonMarks(a, b Mark) Mark {
	others := strings.Fields(string(b))
	return Mark(strings.Join(slices.DeleteFunc(strings.Fields(string(a)), func(mark string) bool { return !slices.Contains(others, mark) }), markSeparator))
}

// LeadAsBefore gives a patched list the primary one of a trace, if its own is one that passes a test.
func LeadAsBefore(field Field, patch, trace crm.Record, replaceable func(Value) bool) {
	e := reachEdit{reachField: field.(reacher).reach()}
	e.list, _ = e.entries(patch)
	e.before, _ = e.entries(trace)
	if was := slices.IndexFunc(e.before, isPrimary); was >= 0 && replaceable(e.text(patch)) {
		if i := e.find(e.list, e.text(e.before[was])); i >= 0 {
			e.lead(i)
			e.putAll(patch)
		}
	}
}
