package search

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

// Scope is an entity as one user may search it.
type Scope struct {
	Entity *schema.Entity
	Read   func(table.Record, *schema.Attribute) any
	Hidden func(*schema.Field) bool
	// HiddenStatus answers a filter or an order on a hidden field; it differs between versions.
	HiddenStatus int
}

// filter is a compiled condition with the hints of table.Query.
type filter struct {
	match  func(table.Record) bool
	probes []table.Probe
	floor  string
}

// Query leaves Limit and Count to the caller.
func (s Scope) Query(p Params) (table.Query, error) {
	q := table.Query{OrderBy: cmp.Or(p.OrderBy, s.Entity.OrderBy), Offset: p.Offset}
	q.Descending = p.Order == "desc" || p.Order == "" && p.OrderBy == "" && s.Entity.Descending
	if f := s.Entity.Field(q.OrderBy); f != nil && f.Type == "link" {
		q.OrderBy += "Name"
	}
	order := s.Entity.Attribute(q.OrderBy)
	switch {
	case p.Order != "" && p.Order != "asc" && p.Order != "desc":
		return q, refuse.BadRequest("order value is bad.")
	case order == nil:
		return q, refuse.BadRequest("Order by non-existing field '%s'.", q.OrderBy)
	case s.Hidden(order.Field):
		return q, refuse.With(s.HiddenStatus, "Not access to order by field '%s'.", q.OrderBy)
	case order.Role != schema.Stored:
		q.SortValue = func(r table.Record) any { return s.Read(r, order) }
	}
	where := slices.Clone(p.Where)
	if p.TextFilter != "" {
		where = append(where, map[string]any{"type": "textFilter", "value": p.TextFilter})
	}
	f, err := compiler{s, q.OrderBy}.group(where, allOf)
	q.Match, q.Probes, q.Floor = f.match, f.probes, f.floor
	return q, err
}

type compiler struct {
	Scope
	orderBy string
}

func (c compiler) group(items []any, join func([]filter) filter) (filter, error) {
	if len(items) == 0 {
		return allOf(nil), nil
	}
	filters := make([]filter, len(items))
	for i, item := range items {
		condition, isObject := item.(map[string]any)
		if !isObject {
			return filter{}, refuse.Bare(http.StatusBadRequest)
		}
		var err error
		if filters[i], err = c.item(condition); err != nil {
			return filter{}, err
		}
	}
	return join(filters), nil
}

func (c compiler) item(item table.Record) (filter, error) {
	kind := item.Text("type")
	children, _ := item["value"].([]any)
	switch kind {
	case "and":
		return c.group(children, allOf)
	case "or":
		return c.group(children, anyOf)
	case "not":
		f, err := c.group(children, allOf)
		return filter{match: func(r table.Record) bool { return !f.match(r) }}, err
	case "textFilter":
		return c.text(item.Text("value")), nil
	}
	name := cmp.Or(item.Text("attribute"), item.Text("field"))
	if f := c.Entity.Field(name); f != nil && f.Target != "" && strings.Contains(strings.ToLower(kind), "linked") {
		return linked(kind, f.Attributes()[0].Name, item.Texts("value"))
	}
	a := c.Entity.Attribute(name)
	switch {
	case a == nil:
		return filter{}, refuse.BadRequest("Not existing attribute '%s' in where.", name)
	case c.Hidden(a.Field):
		return filter{}, refuse.With(c.HiddenStatus, "Forbidden attribute '%s' in where.", name)
	case a.Role == schema.LinkIDs, a.Field.Type == "personName" && (kind == "in" || kind == "notIn"):
		return filter{}, refuse.Crash() // these are no columns, and the SQL that Espo builds is not valid
	}
	return c.condition(kind, a, item["value"])
}

func (c compiler) text(text string) filter {
	pattern := strings.ReplaceAll(text, "*", "%") + "%"
	var filters []filter
	for _, name := range c.Entity.TextFilter {
		a := c.Entity.Attribute(name)
		filters = append(filters, c.like(a, pattern))
		if a.Field.Type == "personName" {
			filters = append(filters, c.like(c.Entity.Attribute("lastName"), pattern))
		}
	}
	return anyOf(filters)
}

func linked(kind, attribute string, ids []string) (filter, error) {
	holds := func(r table.Record) bool {
		return slices.ContainsFunc(r.Texts(attribute), func(id string) bool { return slices.Contains(ids, id) })
	}
	switch kind {
	case "linkedWith":
		return filter{match: holds}, nil
	case "notLinkedWith":
		return filter{match: func(r table.Record) bool { return !holds(r) }}, nil
	case "isLinked", "isNotLinked":
		return filter{match: func(r table.Record) bool { return len(r.Texts(attribute)) > 0 == (kind == "isLinked") }}, nil
	}
	return filter{}, unknownType(kind)
}

func unknownType(kind string) error {
	return refuse.BadRequest("Unknown where item type '%s'.", kind)
}

func allOf(filters []filter) filter {
	all := filter{match: func(r table.Record) bool {
		return !slices.ContainsFunc(filters, func(f filter) bool { return !f.match(r) })
	}}
	for _, f := range filters {
		all.floor = max(all.floor, f.floor)
		if all.probes == nil {
			all.probes = f.probes
		}
	}
	return all
}

func anyOf(filters []filter) filter {
	some := filter{floor: filters[0].floor, match: func(r table.Record) bool {
		return slices.ContainsFunc(filters, func(f filter) bool { return f.match(r) })
	}}
	for _, f := range filters {
		some.floor = min(some.floor, f.floor)
		some.probes = append(some.probes, f.probes...)
	}
	if slices.ContainsFunc(filters, func(f filter) bool { return f.probes == nil }) {
		some.probes = nil
	}
	return some
}
