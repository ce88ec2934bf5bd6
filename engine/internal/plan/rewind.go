package plan

import (
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Rewinder decides a rewind, which is an undo that goes further: it closes a reopened record again, empties the
// named fields that a create filled, and withdraws records or brings them back.
type Rewinder struct {
	Entity *crm.Entity
	// Closing is nil when records have no status.
	Closing *Closing
	Named   []string
	// Unique names the fields whose value only one record may have.
	Unique []string
	// Badge is that of a withdrawn record.
	Badge string
}

// Rewind decides how to take back one record's writes. rec is nil when the record is gone.
func (r Rewinder) Rewind(f Fields, identity string, writes []Past, memory Memory, rec crm.Record) Decision {
	d := f.Undo(identity, reversible(writes, func(name string) bool {
		return slices.Contains(r.Named, name) && f[name] != nil && f[name].Clearable()
	}), memory, rec)
	for _, change := range d.Changes {
		if r.Closing != nil && change.Field == r.Closing.Field.Name() {
			if r.Closing.Field.Same(change.New, r.Closing.Closed) {
				d.After.Flags |= Closed
			} else if d.After.Flags.Has(Closed) {
				d.After.Flags = d.After.Flags&^Closed | AskToClose
			}
		}
		// A field that Espo owns is filled only once, and the right mapping must still get its turn.
		if first := Only(writes, func(name string) bool { return name == change.Field })[0]; change.New == "" && first.Action != report.Settle {
			remembered := d.After.Fields[change.Field]
			remembered.Seen = false
			d.After.setField(change.Field, remembered)
		}
	}
	if key, moves := r.KeyChange(&d); moves && key.New == "" {
		r.withdrawAgain(f, &d, rec)
	}
	return d
}

// KeyChange finds the change by which a decision withdraws its record or brings it back.
func (r Rewinder) KeyChange(d *Decision) (Change, bool) {
	if i := slices.IndexFunc(d.Changes, func(c Change) bool { return c.Field == r.Entity.KeyField() }); i >= 0 {
		return d.Changes[i], true
	}
	return Change{}, false
}

// withdrawAgain completes the rewind of a rewind that had brought a withdrawn record back.
func (r Rewinder) withdrawAgain(f Fields, d *Decision, rec crm.Record) {
	if d.After.Flags.Has(Edited) {
		d.KeepAll()
		return
	}
	d.Action = report.Withdraw
	// Runs have rewritten the badge since, and without it the record would only be one with no key.
	badge := r.Entity.Own(crm.BadgeField)
	if i := slices.IndexFunc(d.Kept, func(c Change) bool { return c.Field == badge }); i >= 0 {
		d.set(f[badge], rec, d.Kept[i])
		d.Kept = slices.Delete(d.Kept, i, i+1)
	}
}

// KeepAll turns an undo into one that writes nothing.
func (d *Decision) KeepAll() { d.Kept, d.Changes, d.Patch = append(d.Kept, d.Changes...), nil, nil }

// reversible gives writes of which Undo takes back every change, but of a create only the fields that pass a test.
func reversible(writes []Past, created func(field string) bool) []Past {
	var all []Past
	for _, write := range writes {
		changes := slices.DeleteFunc(slices.Clone(write.Changes), func(c Change) bool { return write.Action == report.Create && !created(c.Field) })
		for i := range changes {
			changes[i].Final = false
		}
		all = append(all, Past{report.Update, changes})
	}
	return all
}

// Shared is what the integrations that borrow a key know of its record.
type Shared struct {
	Writes int
	Edited bool
}

// Withdraw decides to take a record out of play, given all its writes from its create on. It gives false for one
// that someone else has edited.
func (r Rewinder) Withdraw(f Fields, identity string, writes []Past, memory Memory, shared Shared, rec crm.Record) (Decision, bool) {
	memory.Hash = 0
	d := about(identity, report.Withdraw, rec, memory)
	key, badge := f[r.Entity.KeyField()], f[r.Entity.Own(crm.BadgeField)]
	given := f.fold(reversible(writes, func(name string) bool { return f[name] != nil }))
	// History from before the flag was kept can still show an edit: by a save too many, or by a value.
	if d.After.Flags.Has(Edited) || shared.Edited || rec.Version() > len(writes)+shared.Writes || slices.ContainsFunc(given, func(c Change) bool {
		return f[c.Field] != nil && c.Field != badge.Name() && !f.Holds(rec, c)
	}) {
		return Decision{}, false
	}
	d.After.Flags &= Closed
	set := func(field convert.Field, to convert.Value, unique bool) {
		if stored := field.Stored(rec); !field.Same(stored, to) {
			d.set(field, rec, Change{Old: stored, New: to, Unique: unique, WasOurs: memory.Fields[field.Name()].Ours})
		}
	}
	set(key, "", false)
	for _, change := range given {
		if field := f[change.Field]; field != nil && field.Clearable() && (change.Unique || slices.Contains(r.Unique, change.Field)) {
			set(field, "", true)
		}
	}
	if r.Closing != nil {
		set(r.Closing.Field, r.Closing.Closed, false)
	}
	set(badge, convert.Value(r.Badge), false)
	return d, true
}
