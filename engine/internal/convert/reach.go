package convert

import (
	"encoding/json"
	"slices"

	"nesso/engine/internal/crm"
)

// reachField is what e-mail addresses and phone numbers have in common: a record holds several, a list
// shows only the primary one, and the whole record has them all in its …Data attribute.
type reachField struct{ plain }

func (f reachField) data() string     { return f.def.Name + "Data" }
func (f reachField) Sharing() Sharing { return OursWhenListed }

// entries keeps each one as Espo sent it, so that flags and types go back untouched.
func (f reachField) entries(rec crm.Record) (entries []crm.Record, whole bool) {
	if json.Unmarshal(rec[f.data()], &entries) == nil && entries != nil {
		return entries, true
	}
	if f.Stored(rec) == "" {
		return nil, false
	}
	return []crm.Record{{f.def.Name: rec[f.def.Name]}}, false
}

func (f reachField) find(entries []crm.Record, mark Mark) int {
	return slices.IndexFunc(entries, func(entry crm.Record) bool { return mark != "" && f.Mark(f.Stored(entry)) == mark })
}

func (f reachField) NeedsWhole(rec crm.Record, ours Mark, incoming Value) bool {
	if rec.Has(f.data()) {
		return false
	}
	primary := f.Stored(rec)
	if ours == "" {
		return primary != "" && incoming != "" && !f.Same(primary, incoming)
	}
	return ours != f.Mark(primary) || !f.Same(primary, incoming)
}

func (f reachField) Current(rec crm.Record, ours Mark, incoming Value) Value {
	entries, _ := f.entries(rec)
	for _, mark := range [...]Mark{ours, f.Mark(incoming)} {
		if i := f.find(entries, mark); i >= 0 {
			return f.Stored(entries[i])
		}
	}
	return ""
}

// Put writes the whole list when there is one. Given the primary one alone, Espo would copy the old one's
// flags onto it, and so undo the opt-out of an entry that the record already has.
func (f reachField) Put(patch, rec crm.Record, from, to Value) {
	entries, whole := f.entries(rec)
	old, present := f.find(entries, f.Mark(from)), f.find(entries, f.Mark(to))
	switch {
	case old == present && (to == "" || present >= 0), old < 0 && present >= 0:
	case whole && len(entries) > 0:
		f.putAll(patch, f.replace(entries, old, present, to))
	case len(entries) == 0 || old >= 0:
		setOrNull(patch, f.def.Name, to)
	default:
		panic("convert: " + f.def.Name + " was put without the whole record that NeedsWhole asked for")
	}
}

func (f reachField) Trace(rec crm.Record) crm.Record { return traceOf(rec, f.data()) }

// PutBack brings an entry back with its opt-out and type. It becomes the primary one again, unless a
// person has chosen a new one since.
func (f reachField) PutBack(patch, rec crm.Record, from, to Value, trace crm.Record) {
	before, _ := f.entries(trace)
	entries, whole := f.entries(rec)
	was := f.find(before, f.Mark(to))
	if was < 0 || !whole || f.find(entries, f.Mark(to)) >= 0 {
		f.Put(patch, rec, from, to)
		return
	}
	back, primary := before[was], f.Mark(f.Stored(rec))
	if replaced := f.find(entries, f.Mark(from)); replaced >= 0 {
		if entries[replaced].Text("optOut") == "true" {
			back.Set("optOut", true)
		}
		entries = slices.Delete(entries, replaced, replaced+1)
	}
	leads := primary == "" || primary == f.Mark(from) || (back.Text("primary") == "true" && from == "" && f.find(before, primary) >= 0)
	back.Set("primary", leads)
	if leads {
		f.putAll(patch, append([]crm.Record{back}, entries...))
	} else {
		f.putAll(patch, append(entries, back))
	}
}

// replace gives to the place of the entry at old. With no such entry, to becomes the primary one.
func (f reachField) replace(entries []crm.Record, old, present int, to Value) []crm.Record {
	wasPrimary := old < 0 || entries[old].Text("primary") == "true"
	if to != "" && present < 0 {
		entry := crm.Record{}
		entry.Set(f.def.Name, string(to))
		// Whoever opted out has done so at the new address too, as when it is retyped in Espo.
		for _, kept := range [...]string{"type", "optOut"} {
			if old >= 0 && entries[old].Has(kept) {
				entry[kept] = entries[old][kept]
			}
		}
		entries, present = append(entries, entry), len(entries)
	}
	if present >= 0 && wasPrimary {
		for i, entry := range entries {
			entry.Set("primary", i == present)
		}
	}
	if old >= 0 {
		entries = slices.Delete(entries, old, old+1)
	}
	return entries
}

// putAll names the primary one itself: left to Espo, version 10 promotes another and version 9 does not.
func (f reachField) putAll(patch crm.Record, entries []crm.Record) {
	primary := max(0, slices.IndexFunc(entries, func(entry crm.Record) bool { return entry.Text("primary") == "true" }))
	patch.Set(f.def.Name, nil)
	for i, entry := range entries {
		entry.Set("primary", i == primary)
		if i == primary {
			patch[f.def.Name] = entry[f.def.Name]
		}
	}
	patch.Set(f.data(), entries)
}
