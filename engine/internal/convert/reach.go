package convert

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// maxReaches is how many addresses, or numbers, Espo lets a record have.
func maxReaches(def *crm.Field) int {
	const unlessSet = 10
	return cmp.Or(def.MaxCount, unlessSet)
}

// Overfull says why Espo would refuse a write's list of addresses or numbers, which holds those of every column
// and those that people added. It gives nil for a list that fits, and for any other field.
func Overfull(def *crm.Field, patch crm.Record) *report.Message {
	if def == nil || def.Type != "phone" && def.Type != "email" {
		return nil
	}
	var entries []json.RawMessage
	if json.Unmarshal(patch[def.Name+"Data"], &entries) != nil || len(entries) <= maxReaches(def) {
		return nil
	}
	return new(report.Say("row.too_many_items").With("field", def.Name).Num("items", len(entries)).Num("max", maxReaches(def)))
}

// reachField is what e-mail addresses and phone numbers have in common: a record holds several, a list
// shows only the primary one, and the whole record has them all in its …Data attribute.
type reachField struct {
	itemSet
	slot
}

func (f reachField) Name() string     { return f.name }
func (f reachField) data() string     { return f.def.Name + "Data" }
func (f reachField) Sharing() Sharing { return OursWhenListed }
func (f reachField) Clearable() bool  { return f.hasSiblings || !f.def.Required }

// typed spells a number that has come from another column, and still has that one's type: +39040123456 [Fax].
// So a change of type is a change of value, which the history keeps and undo takes back.
func typed(number Value, kind string) Value { return number + " [" + Value(kind) + "]" }

func cutType(item Value) (number Value, kind string) {
	text, rest, _ := strings.Cut(string(item), " [")
	return Value(text), strings.TrimSuffix(rest, "]")
}

func untyped(item Value) Value {
	number, _ := cutType(item)
	return number
}

// entries keeps each one as Espo sent it, so that flags and types go back untouched.
func (f reachField) entries(rec crm.Record) (entries []crm.Record, whole bool) {
	if json.Unmarshal(rec[f.data()], &entries) == nil && entries != nil {
		return entries, true
	}
	if f.text(rec) == "" {
		return nil, false
	}
	return []crm.Record{{f.def.Name: rec[f.def.Name]}}, false
}

// text is the address or number of an entry, or the primary one of a record.
func (f reachField) text(rec crm.Record) Value { return Value(rec.Text(f.def.Name)) }

func isPrimary(entry crm.Record) bool { return entry.Text("primary") == "true" }

func (f reachField) find(entries []crm.Record, item Value) int {
	return slices.IndexFunc(entries, func(entry crm.Record) bool { return f.Same(f.text(entry), untyped(item)) })
}

func (f reachField) Holds(rec crm.Record, item Value) bool {
	entries, _ := f.entries(rec)
	return f.find(entries, item) >= 0
}

func (f reachField) Describe(_ crm.Record, v Value) string { return string(v) }
func (f reachField) Shown(rec crm.Record) string           { return string(f.Stored(rec)) }

// Stored is the numbers of the row's type. With no type it is the primary one for the field's first row,
// and the others for the rest.
func (f reachField) Stored(rec crm.Record) Value {
	if f.kind == "" && f.leads {
		return f.text(rec)
	}
	var items []Value
	if entries, whole := f.entries(rec); whole {
		for _, entry := range entries {
			if f.kind == "" && !isPrimary(entry) || f.kind != "" && entry.Text("type") == f.kind {
				items = append(items, f.text(entry))
			}
		}
	}
	slices.Sort(items)
	return Joined(items)
}

func (f reachField) NeedsWhole(rec crm.Record, ours Mark, incoming Value) bool {
	primary := f.text(rec)
	switch {
	case rec.Has(f.data()):
		return false
	case f.hasSiblings || f.name != f.def.Name || len(Items(incoming)) > 1:
		return true
	case ours == "":
		return primary != "" && incoming != "" && !f.Same(primary, incoming)
	}
	return ours != f.Mark(primary) || !f.Same(primary, incoming)
}

// spellings are the items that an entry answers to.
func (f reachField) spellings(entry crm.Record) []Value {
	if !entry.Has("type") {
		return []Value{f.text(entry)}
	}
	return []Value{f.text(entry), typed(f.text(entry), entry.Text("type"))}
}

func (f reachField) Current(rec crm.Record, ours Mark, incoming Value) Value {
	entries, _ := f.entries(rec)
	var held []Value
	for _, entry := range entries {
		held = append(held, f.spellings(entry)...)
	}
	return f.current(held, ours, incoming)
}

// several gives the value of a cell's addresses or numbers, each once.
func (f reachField) several(items []Value, text string) (Value, error) {
	var v Value
	for _, item := range items {
		if !Lists(f, v, item) {
			v = Joined(append(Items(v), item))
		}
	}
	if n := len(Items(v)); n > maxReaches(f.def) {
		return "", f.refuse(report.Say("convert.too_many").Num("items", n).Num("max", maxReaches(f.def)), text)
	}
	return v, nil
}
