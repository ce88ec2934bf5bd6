// Package table keeps the records of one entity and finds them as MariaDB would.
package table

import (
	"iter"
	"reflect"
	"slices"
)

// Record holds JSON values by attribute. Once stored it is never changed, only replaced,
// so a copy of the list of records is a consistent snapshot.
type Record map[string]any

func (r Record) ID() string { return r.Text("id") }

func (r Record) Deleted() bool { return r.Is("deleted") }

func (r Record) Is(attribute string) bool { return r[attribute] == true }

func (r Record) Has(attribute string) bool {
	_, ok := r[attribute]
	return ok
}

func (r Record) Text(attribute string) string {
	s, _ := r[attribute].(string)
	return s
}

func (r Record) Number(attribute string) float64 {
	n, _ := r[attribute].(float64)
	return n
}

func (r Record) Object(attribute string) Record {
	object, _ := r[attribute].(map[string]any)
	return object
}

// Texts gives the strings of a list, or the one string of a text.
func (r Record) Texts(attribute string) []string {
	switch v := r[attribute].(type) {
	case string:
		return []string{v}
	case []any:
		texts := make([]string, 0, len(v))
		for _, item := range v {
			if s, ok := item.(string); ok {
				texts = append(texts, s)
			}
		}
		return texts
	}
	return nil
}

// SetTexts stores a list in the shape that JSON gives it back.
func (r Record) SetTexts(attribute string, texts []string) {
	list := make([]any, len(texts))
	for i, s := range texts {
		list[i] = s
	}
	r[attribute] = list
}

// Differs says whether the two records disagree on an attribute.
func (r Record) Differs(other Record, attribute string) bool {
	return !reflect.DeepEqual(r[attribute], other[attribute])
}

// Table is not safe for concurrent use, reads included: they build indexes on first need.
type Table struct {
	records []Record
	slots   map[string]int
	indexes map[string]index
	orders  map[string][]position
}

// index lists the slots that have ever held a folded value. Readers check each slot again,
// which spares a search through long lists at every update.
type index map[string][]int

func (x index) add(r Record, attribute string, slot int) {
	for _, text := range r.Texts(attribute) {
		key := Fold(text)
		x[key] = append(x[key], slot)
	}
}

func New(records []Record) *Table {
	t := &Table{slots: map[string]int{}, indexes: map[string]index{}, orders: map[string][]position{}}
	for _, r := range records {
		t.Put(r)
	}
	return t
}

// Get finds a record even when it is deleted, and gives nil when there is none.
func (t *Table) Get(id string) Record {
	if slot, ok := t.slots[Fold(id)]; ok {
		return t.records[slot]
	}
	return nil
}

// Live is Get without the deleted records.
func (t *Table) Live(id string) Record {
	if r := t.Get(id); !r.Deleted() {
		return r
	}
	return nil
}

// Put adds a record, or replaces the one with its id.
func (t *Table) Put(r Record) {
	slot, exists := t.slots[Fold(r.ID())]
	if !exists {
		slot = len(t.records)
		t.slots[Fold(r.ID())] = slot
		t.records = append(t.records, nil)
	}
	old := t.records[slot]
	t.records[slot] = r
	for attribute, x := range t.indexes {
		if r.Differs(old, attribute) {
			x.add(r, attribute, slot)
		}
	}
	t.keepOrders(old, slot)
}

// Snapshot gives every record, the deleted ones too.
func (t *Table) Snapshot() []Record { return slices.Clone(t.records) }

// Holding yields the records, deleted or not, whose attribute equals or lists the text.
func (t *Table) Holding(attribute, text string) iter.Seq[Record] {
	key := Fold(text)
	return func(yield func(Record) bool) {
		seen := map[int]bool{}
		for _, slot := range t.probe(attribute, key) {
			r := t.records[slot]
			holds := slices.ContainsFunc(r.Texts(attribute), func(s string) bool { return Fold(s) == key })
			if holds && !seen[slot] && !yield(r) {
				return
			}
			seen[slot] = true
		}
	}
}

// First gives the first live record that Holding yields, or nil.
func (t *Table) First(attribute, text string) Record {
	for r := range t.Holding(attribute, text) {
		if !r.Deleted() {
			return r
		}
	}
	return nil
}

func (t *Table) probe(attribute, key string) []int {
	if attribute == "id" {
		if slot, ok := t.slots[key]; ok {
			return []int{slot}
		}
		return nil
	}
	x, built := t.indexes[attribute]
	if !built {
		x = index{}
		for slot, r := range t.records {
			x.add(r, attribute, slot)
		}
		t.indexes[attribute] = x
	}
	return x[key]
}
