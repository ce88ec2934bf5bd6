package plan

import (
	"maps"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// replay takes back the writes of a field that several mapping rows fill. Its changes cannot be folded row by
// row, since a number may have passed from one row to another, so they are undone one by one on a copy of the list.
type replay struct {
	patch crm.Record
	// undone are the changes that have gone back, oldest first.
	undone []Change
}

// slotted names the fields of which some writes changed a slot.
func (f Fields) slotted(writes []Past) (fields []string) {
	for _, write := range writes {
		for _, change := range write.Changes {
			if (change.Field != change.field() || convert.HasSiblings(f[change.Field])) && !slices.Contains(fields, change.field()) {
				fields = append(fields, change.field())
			}
		}
	}
	return fields
}

// replay stops, for each slot, at the first change that the record no longer holds.
func (f Fields) replay(field string, writes []Past, rec crm.Record) replay {
	r, stopped := replay{patch: crm.Record{field: rec[field], field + "Data": rec[field+"Data"]}}, map[string]bool{}
	for _, write := range slices.Backward(writes) {
		afterWrite := maps.Clone(r.patch)
		for _, change := range slices.Backward(write.Changes) {
			if change.field() != field || write.Action == report.Create || stopped[change.Field] {
				continue
			}
			if stopped[change.Field] = !f.Holds(afterWrite, change); !stopped[change.Field] {
				f[change.Field].(convert.Tracer).PutBack(r.patch, rec, change.New, change.Old, change.Trace)
				r.undone = slices.Insert(r.undone, 0, change)
			}
		}
	}
	return r
}

// undoSlots adds a field's replay to a decision, with one change for each slot, and names the slots that went back.
func (f Fields) undoSlots(d *Decision, field string, writes []Past, rec crm.Record) (slots []string) {
	if !rec.Has(field + "Data") {
		return nil // the record was deleted before it could be read whole
	}
	r := f.replay(field, writes, rec)
	if len(r.undone) == 0 {
		return nil
	}
	first := f[r.undone[0].Field]
	convert.LeadAsBefore(first, r.patch, r.undone[0].Trace, func(primary convert.Value) bool {
		return slices.ContainsFunc(r.undone, func(c Change) bool {
			return convert.Lists(first, c.Old, primary) || convert.Lists(first, c.New, primary)
		})
	})
	differences := convert.Differences(first, rec, r.patch)
	for _, oldest := range r.undone {
		if slices.Contains(slots, oldest.Field) {
			continue
		}
		slots = append(slots, oldest.Field)
		slot, remembered := f[oldest.Field], d.After.Fields[oldest.Field]
		change := Change{Field: oldest.Field, WasOurs: remembered.Ours, Unique: oldest.Unique, Trace: slot.(convert.Tracer).Trace(rec)}
		r.addShare(&change, slot, differences)
		if remembered.Ours = r.oursBefore(slot, oldest, remembered.Ours); change.Old == change.New {
			// With no change in the history, nothing could give the slot back what it owns now.
			remembered.Ours = convert.BothMarks(remembered.Ours, change.WasOurs)
		}
		if d.After.setField(oldest.Field, remembered); change.Old == change.New {
			continue
		}
		if d.Patch == nil {
			d.Patch = crm.Record{}
		}
		maps.Copy(d.Patch, r.patch)
		d.Changes, d.watched = append(d.Changes, change), append(d.watched, watched{slot, change.Old, change.New, true})
	}
	return slots
}

// oursBefore gives what a slot owns once it has gone back. It keeps the items that it took from other slots, which
// have forgotten them, so that they stay the source's.
func (r replay) oursBefore(slot convert.Field, oldest Change, now convert.Mark) convert.Mark {
	ours, since := oldest.WasOurs, now
	for _, change := range r.undone {
		if change.Field == oldest.Field {
			ours = convert.BothMarks(ours, slot.Mark(convert.Joined(convert.Moved(change.Old))))
			since = convert.BothMarks(since, change.WasOurs)
		}
	}
	sources := convert.BothMarks(r.undone[0].WasOurs, r.undone[0].WasSiblings)
	return convert.BothMarks(ours, convert.CommonMarks(since, sources))
}

// addShare gives a slot's change the differences in the items that it was the first to write. Another slot may
// have owned one last, so the change notes it as its own, for the day when it is taken back in turn.
func (r replay) addShare(change *Change, slot convert.Field, differences []convert.Difference) {
	for _, difference := range differences {
		first := slices.IndexFunc(r.undone, func(c Change) bool {
			return convert.Lists(slot, c.Old, difference.Item) != convert.Lists(slot, c.New, difference.Item) ||
				convert.Lists(slot, c.New, difference.Item) && difference.Old != "" && difference.New != ""
		})
		if first < 0 || r.undone[first].Field != slot.Name() {
			continue
		}
		change.New = convert.Joined(slices.Concat(convert.Items(change.New), convert.Items(difference.New)))
		if difference.Old != "" {
			change.Old = convert.Joined(append(convert.Items(change.Old), difference.Old))
			change.WasOurs = convert.BothMarks(change.WasOurs, slot.Mark(difference.Item))
		}
	}
}
