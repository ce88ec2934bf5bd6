package convert

import (
	"slices"

	"nesso/engine/internal/crm"
)

// Put writes the whole list when there is one. Given the primary one alone, Espo would copy the old one's
// flags onto it, and so undo the opt-out of an entry that the record already has.
func (f reachField) Put(patch, rec crm.Record, from, to Value) { f.PutBack(patch, rec, from, to, nil) }

func (f reachField) Trace(rec crm.Record) crm.Record { return traceOf(rec, f.data()) }

// PutBack brings an entry back with its opt-out and type. It becomes the primary one again, unless a
// person has chosen a new one since.
func (f reachField) PutBack(patch, rec crm.Record, from, to Value, trace crm.Record) {
	e := reachEdit{reachField: f}
	e.before, _ = f.entries(trace)
	var whole bool
	if patch.Has(f.def.Name) { // another mapping row has begun the list
		e.list, _ = f.entries(patch)
		whole = true
	} else {
		e.list, whole = f.entries(rec)
	}
	held, _ := f.entries(rec)
	hadNone := len(e.list) == 0
	for _, item := range Without(f, from, to) {
		e.remove(item, held)
	}
	for _, item := range Items(to) {
		if !Lists(f, from, item) {
			e.add(item)
		} else if !slices.ContainsFunc(Items(from), func(old Value) bool { return f.Same(old, item) }) {
			e.retype(item)
		}
	}
	// Espo lists the others in no order, so the row's next one is named to follow a primary one that leaves.
	if kept := Items(to); len(kept) > 0 && slices.ContainsFunc(e.removed, isPrimary) && e.before == nil && e.find(e.list, kept[0]) >= 0 {
		e.lead(e.find(e.list, kept[0]))
	}
	usualType := f.kind == "" || f.kind == f.def.DefaultType
	switch {
	case !e.changed:
	case (hadNone || !whole) && len(e.list) <= 1 && usualType && !patch.Has(f.data()) && (!whole || e.before == nil):
		patch.Set(f.def.Name, nil)
		if len(e.list) == 1 {
			patch[f.def.Name] = e.list[0][f.def.Name]
		}
	case whole || hadNone:
		e.putAll(patch)
	default:
		panic("convert: " + f.def.Name + " was put without the whole record that NeedsWhole asked for")
	}
}

// reachEdit is one mapping row's change to a record's list.
type reachEdit struct {
	reachField
	// before is the list as it was before the write that is being undone.
	list, before, removed []crm.Record
	changed               bool
	// led is true once an entry has been made the primary one.
	led bool
}

func (e *reachEdit) remove(item Value, held []crm.Record) {
	if i := e.find(e.list, item); i >= 0 {
		e.removed, e.list, e.changed = append(e.removed, e.list[i]), slices.Delete(e.list, i, i+1), true
	} else if i := e.find(held, item); i >= 0 {
		e.removed = append(e.removed, held[i])
	}
}

func (e *reachEdit) lead(i int) {
	if e.led {
		return
	}
	for n := range e.list {
		e.list[n].Set("primary", n == i)
	}
	e.led = true
}

func (e *reachEdit) add(item Value) {
	replacesPrimary := slices.ContainsFunc(e.removed, isPrimary)
	if i := e.find(e.list, item); i >= 0 {
		if replacesPrimary {
			e.lead(i)
		}
		return
	}
	entry, leads := crm.Record{}, replacesPrimary || e.leads && len(e.removed) == 0
	if was := e.find(e.before, item); was >= 0 {
		primary := slices.IndexFunc(e.list, isPrimary)
		entry = e.before[was]
		leads = replacesPrimary || isPrimary(entry) && (primary < 0 || len(e.removed) == 0 && e.find(e.before, e.text(e.list[primary])) >= 0)
	} else {
		number, kind := cutType(item)
		if entry.Set(e.def.Name, string(number)); kind == "" {
			kind = e.kind
		}
		if kind != "" {
			entry.Set("type", kind)
		} else if len(e.removed) > 0 && e.removed[0].Has("type") {
			entry["type"] = e.removed[0]["type"]
		}
	}
	// Whoever opted out has done so at the new address too, as when it is retyped in Espo.
	if slices.ContainsFunc(e.removed, func(old crm.Record) bool { return old.Text("optOut") == "true" }) {
		entry.Set("optOut", true)
	}
	entry.Set("primary", false)
	if e.list, e.changed = append(e.list, entry), true; leads {
		e.lead(len(e.list) - 1)
	}
}

// retype gives a number the row's type or, for an undo, the one that it had.
func (e *reachEdit) retype(item Value) {
	i, was := e.find(e.list, item), e.find(e.before, item)
	if i < 0 {
		return
	}
	_, kind := cutType(item)
	if was >= 0 && isPrimary(e.before[was]) || kind == "" && e.leads {
		e.lead(i)
	}
	if kind == "" {
		kind = e.kind
	}
	e.list[i].Set("type", kind)
	e.changed = true
}

// putAll names the primary one itself: left to Espo, version 10 promotes another and version 9 does not.
func (e *reachEdit) putAll(patch crm.Record) {
	primary := slices.IndexFunc(e.list, isPrimary)
	if was := slices.IndexFunc(e.before, isPrimary); primary < 0 && was >= 0 {
		primary = e.find(e.list, e.text(e.before[was]))
	}
	if primary < 0 {
		primary = slices.IndexFunc(e.list, func(entry crm.Record) bool { return entry.Text("type") != "Fax" })
	}
	patch.Set(e.def.Name, nil)
	for i, entry := range e.list {
		if entry.Set("primary", i == max(0, primary)); isPrimary(entry) {
			patch[e.def.Name] = entry[e.def.Name]
		}
	}
	patch.Set(e.data(), e.list)
}
