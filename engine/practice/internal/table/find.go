package table

import (
	"cmp"
	"slices"
	"sort"
)

// Probe names the values of an attribute under which matches may be found.
type Probe struct {
	Attribute string
	Texts     []string
}

// Query selects live records. Probes and Floor only save work: Match alone decides.
type Query struct {
	Match      func(Record) bool
	Probes     []Probe // when not nil, every match is under one of them
	OrderBy    string
	SortValue  func(Record) any // for an order attribute that is not stored
	Descending bool
	Floor      string // no match has a smaller SortKey
	Offset     int
	Limit      int
	Count      bool
}

// Find gives one page, and the number of matches. Without Count it stops at the first match past the page.
func (t *Table) Find(q Query) (page []Record, total int) {
	order := t.candidates(q)
	order = order[sort.Search(len(order), func(i int) bool { return order[i].key >= q.Floor }):]
	for i := range order {
		if q.Descending {
			i = len(order) - 1 - i
		}
		r := t.records[order[i].slot]
		if r.Deleted() || !q.Match(r) {
			continue
		}
		total++
		switch {
		case total <= q.Offset:
		case len(page) < q.Limit:
			page = append(page, r)
		case !q.Count:
			return page, total
		}
	}
	return page, total
}

type position struct {
	key, id string
	slot    int
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.key, other.key), cmp.Compare(p.id, other.id))
}

func (t *Table) position(slot int, value any) position {
	return position{SortKey(value), Fold(t.records[slot].ID()), slot}
}

func (t *Table) candidates(q Query) []position {
	if q.Probes != nil {
		var slots []int
		for _, p := range q.Probes {
			for _, text := range p.Texts {
				slots = append(slots, t.probe(p.Attribute, Fold(text))...)
			}
		}
		slices.Sort(slots)
		// A wide probe costs more to sort than the kept order costs to walk.
		if slots = slices.Compact(slots); len(slots) <= max(1000, len(t.records)/10) {
			return t.sorted(slots, q)
		}
	}
	if order, kept := t.orders[q.OrderBy]; kept {
		return order
	}
	slots := make([]int, len(t.records))
	for i := range slots {
		slots[i] = i
	}
	order := t.sorted(slots, q)
	if q.SortValue == nil {
		t.orders[q.OrderBy] = order
	}
	return order
}

func (t *Table) sorted(slots []int, q Query) []position {
	order := make([]position, len(slots))
	for i, slot := range slots {
		value := t.records[slot][q.OrderBy]
		if q.SortValue != nil {
			value = q.SortValue(t.records[slot])
		}
		order[i] = t.position(slot, value)
	}
	slices.SortFunc(order, position.compare)
	return order
}

// keepOrders extends the orders in which a new record comes last, and drops those that a write upsets.
func (t *Table) keepOrders(old Record, slot int) {
	r := t.records[slot]
	for attribute, order := range t.orders {
		if old != nil && !r.Differs(old, attribute) {
			continue
		}
		p := t.position(slot, r[attribute])
		if old == nil && (len(order) == 0 || p.compare(order[len(order)-1]) > 0) {
			t.orders[attribute] = append(order, p)
		} else {
			delete(t.orders, attribute)
		}
	}
}
