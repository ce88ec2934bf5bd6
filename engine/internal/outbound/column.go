package outbound

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// column is one property of a body, or one cell of a row.
type column struct {
	name       string
	attributes []string
	value      func(crm.Record) json.RawMessage
	// flat gives the value as one text, and its kind.
	flat func(crm.Record) (source.Kind, string)
}

// newColumn takes a field, or one attribute of a link such as accountName.
func newColumn(entity *crm.Entity, name string) (column, error) {
	if name == "id" {
		return plain(name), nil
	}
	field := entity.Fields[name]
	if field == nil {
		field = linkOwning(entity, name)
	}
	switch {
	case field == nil:
		return column{}, report.Say("outbound.unknown_field").With("entity", entity.Name).With("field", name)
	case !convert.CanLeave(field):
		return column{}, report.Say("outbound.unreadable_field").With("entity", entity.Name).With("field", name)
	case field.Name != name:
		return plain(name), nil
	}
	switch field.Type {
	case "address":
		return composite(name, field.Parts()), nil
	case "link", "linkOne", "file", "image":
		return link(name, "Id", "Name"), nil
	case "linkParent":
		return link(name, "Id", "Name", "Type"), nil
	case "linkMultiple", "attachmentMultiple":
		return links(name), nil
	case "multiEnum", "array", "checklist", "urlMultiple":
		return list(name), nil
	case "datetimeOptional":
		return optionalTime(name), nil
	}
	if kind, ok := kinds[field.Type]; ok {
		return typed(name, kind), nil
	}
	return plain(name), nil
}

func linkOwning(entity *crm.Entity, attribute string) *crm.Field {
	for _, suffix := range []string{"Id", "Name"} {
		name, ok := strings.CutSuffix(attribute, suffix)
		if field := entity.Fields[name]; ok && field != nil && slices.Contains([]string{"link", "linkOne", "linkParent"}, field.Type) {
			return field
		}
	}
	return nil
}

// kinds has the types of field whose values are not texts.
var kinds = map[string]source.Kind{
	"int": source.Number, "float": source.Number, "decimal": source.Number, "currency": source.Number, "currencyConverted": source.Number,
	"autoincrement": source.Number, "bool": source.Bool, "date": source.Date, "datetime": source.Instant,
}

func plain(attribute string) column { return typed(attribute, source.Text) }

func typed(attribute string, kind source.Kind) column {
	return column{
		attributes: []string{attribute},
		value:      func(r crm.Record) json.RawMessage { return clean(r[attribute]) },
		flat:       func(r crm.Record) (source.Kind, string) { return kind, r.Text(attribute) },
	}
}

// optionalTime is a time or, in an attribute of its own, a whole day.
func optionalTime(field string) column {
	c := typed(field, source.Instant)
	c.attributes = append(c.attributes, field+"Date")
	c.flat = func(r crm.Record) (source.Kind, string) {
		if day := r.Text(field + "Date"); day != "" {
			return source.Date, day
		}
		return source.Instant, r.Text(field)
	}
	return c
}

// listed makes one text of several, leaving out the empty ones.
func listed(texts func(crm.Record) []string) func(crm.Record) (source.Kind, string) {
	return func(r crm.Record) (source.Kind, string) {
		return source.Text, strings.Join(slices.DeleteFunc(texts(r), func(text string) bool { return text == "" }), ", ")
	}
}

// textOf is a body's value as a person reads it.
func textOf(value json.RawMessage) string { return crm.Record{"value": value}.Text("value") }

// list is [] when empty, which Espo 9 spells null.
func list(attribute string) column {
	flat := listed(func(r crm.Record) []string { return r.Texts(attribute) })
	return column{attributes: []string{attribute}, flat: flat, value: func(r crm.Record) json.RawMessage {
		return encode(append([]string{}, r.Texts(attribute)...))
	}}
}

// composite is an object whose names are the attributes without the field's: billingAddressCity is city.
func composite(field string, attributes []string) column {
	flat := listed(func(r crm.Record) (parts []string) {
		for _, attribute := range attributes {
			parts = append(parts, r.Text(attribute))
		}
		return parts
	})
	return column{attributes: attributes, flat: flat, value: func(r crm.Record) json.RawMessage {
		var members []member
		for _, attribute := range attributes {
			part := strings.TrimPrefix(attribute, field)
			members = append(members, member{strings.ToLower(part[:1]) + part[1:], clean(r[attribute])})
		}
		return object(members)
	}}
}

// link is {"id", "name"}, or null.
func link(field string, suffixes ...string) column {
	var attributes []string
	for _, suffix := range suffixes {
		attributes = append(attributes, field+suffix)
	}
	linked := composite(field, attributes)
	return column{attributes: attributes, flat: plain(field + "Name").flat, value: func(r crm.Record) json.RawMessage {
		if r.Text(field+"Id") == "" {
			return clean(nil)
		}
		return linked.value(r)
	}}
}

// links is a list of {"id", "name"}, by id, since Espo's own order varies and the body must not.
func links(field string) column {
	flat := listed(func(r crm.Record) []string { return slices.Sorted(maps.Values(namesByID(r[field+"Names"]))) })
	return column{attributes: []string{field + "Ids", field + "Names"}, flat: flat, value: func(r crm.Record) json.RawMessage {
		names, linked := namesByID(r[field+"Names"]), []json.RawMessage{}
		for _, id := range slices.Sorted(slices.Values(r.Texts(field + "Ids"))) {
			linked = append(linked, object([]member{{"id", encode(id)}, {"name", encode(names[id])}}))
		}
		return encode(linked)
	}}
}

type member struct {
	name  string
	value json.RawMessage
}

// object keeps its members' order, which a map would not.
func object(members []member) json.RawMessage {
	parts := make([][]byte, len(members))
	for i, m := range members {
		parts[i] = slices.Concat(encode(m.name), []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
}

// clean spells a text without PHP's escapes, and leaves a number's digits as they came.
func clean(raw json.RawMessage) json.RawMessage {
	var text string
	switch {
	case len(raw) == 0:
		return json.RawMessage("null")
	case raw[0] == '"' && json.Unmarshal(raw, &text) == nil:
		return encode(text)
	}
	return raw
}

func encode[T string | []string | []json.RawMessage](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	// Texts, and JSON made here, cannot fail to encode.
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}
