package plan

import (
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Fields holds an entity's fields by name. One that Espo no longer has is missing.
type Fields map[string]convert.Field

// Past is one write of the history.
type Past struct {
	Action  report.Action
	Changes []Change
}

// Holds says whether the record still has what a change wrote.
func (f Fields) Holds(rec crm.Record, c Change) bool {
	field, ok := f[c.Field]
	return ok && field.Same(field.Current(rec, field.Mark(c.New), c.Old), c.New)
}

// NeedsWhole says whether a listed record has to be read by id before Holds or Undo.
func (f Fields) NeedsWhole(rec crm.Record, changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool {
		field, ok := f[c.Field]
		// The old value may be among the ones that a list does not show, and so may the new.
		return ok && (field.NeedsWhole(rec, field.Mark(c.New), c.Old) || field.NeedsWhole(rec, field.Mark(c.Old), c.New))
	})
}

// fold turns one key's writes, oldest first, into one change for each field that undo may put back. It goes
// no further back than a person's edit between two writes.
func (f Fields) fold(writes []Past) []Change {
	var net []Change
	for _, write := range writes {
		if write.Action == report.Create {
			continue
		}
		for _, change := range write.Changes {
			if i := slices.IndexFunc(net, func(c Change) bool { return c.Field == change.Field }); i >= 0 {
				if field, ok := f[change.Field]; ok && field.Same(net[i].New, change.Old) {
					change.Old, change.OldText, change.WasOurs, change.Trace = net[i].Old, net[i].OldText, net[i].WasOurs, net[i].Trace
				}
				net = slices.Delete(net, i, i+1)
			}
			if !change.Final && !change.Links && change.Old != change.New {
				net = append(net, change)
			}
		}
	}
	return net
}

// Undo decides how to take back one key's writes. rec is nil when the record is gone.
func (f Fields) Undo(identity string, writes []Past, memory Memory, rec crm.Record) Decision {
	memory.Hash = 0
	if rec == nil {
		return Decision{Row: Row{Identity: identity}, Action: report.Restore, After: memory, Kept: f.fold(writes)}
	}
	d := about(identity, report.Restore, rec, memory)
	replayed := f.slotted(writes)
	var undone []string
	for _, field := range replayed {
		undone = append(undone, f.undoSlots(&d, field, writes, rec)...)
	}
	for _, change := range f.fold(writes) {
		if slices.Contains(undone, change.Field) {
			continue
		}
		reverse := Change{Field: change.Field, Old: change.New, OldText: change.NewText, New: change.Old, NewText: change.OldText}
		field := f[change.Field]
		if slices.Contains(replayed, change.field()) || !f.Holds(rec, change) {
			if field != nil {
				reverse.Old, reverse.OldText = field.Stored(rec), field.Shown(rec)
			}
			d.Kept = append(d.Kept, reverse)
			continue
		}
		reverse.Trace, reverse.Unique = change.Trace, change.Unique
		remembered := d.After.Fields[change.Field]
		reverse.WasOurs, remembered.Ours = remembered.Ours, change.WasOurs
		d.set(field, rec, reverse)
		d.After.setField(change.Field, remembered)
		if own := Only(writes, func(name string) bool { return name == change.Field }); own[len(own)-1].Action == report.Close {
			d.After.Flags = d.After.Flags&^Closed | AskToClose
		}
	}
	d.noteSiblings(memory)
	return d
}

// Only gives what is left of some writes for the fields that pass a test.
func Only(writes []Past, keep func(field string) bool) (narrowed []Past) {
	for _, write := range writes {
		if write.Changes = slices.DeleteFunc(slices.Clone(write.Changes), func(c Change) bool { return !keep(c.Field) }); len(write.Changes) > 0 {
			narrowed = append(narrowed, write)
		}
	}
	return narrowed
}
