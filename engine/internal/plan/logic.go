package plan

import (
	"encoding/json"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Foresee rejects a write with more addresses or numbers than Espo allows, and one that its Dynamic Logic would
// refuse, or take without one of its fields.
// Where only Espo can tell, the write goes by itself, since an import does not respect a read-only field.
func (p *Planner) Foresee(d *Decision) {
	entity := p.Mapping.Entity
	if d.Patch == nil {
		return
	}
	for _, change := range d.Changes {
		if why := convert.Overfull(entity.Fields[change.field()], d.Patch); why != nil {
			d.Refuse(change.Field, *why)
			return
		}
	}
	for _, rule := range entity.Rules {
		field, get := entity.Fields[rule.Field], d.willHold
		var why report.Message
		if rule.Required {
			if !isEmpty(get(entity, valueAttribute(field))) {
				continue
			}
			why = report.Say("row.logic_required").With("field", rule.Field)
		} else {
			covered := func(c Change) bool { return c.field() == rule.Field || slices.Contains(field.Parts(), c.Field) }
			at := slices.IndexFunc(d.Changes, covered)
			if at < 0 || d.Read == nil {
				continue
			}
			field, get = entity.Fields[d.Changes[at].field()], d.held
			why = report.Say("row.logic_read_only").With("field", field.Name)
		}
		switch rule.When.Check(func(attribute string) json.RawMessage {
			if attribute == "$user.id" {
				return p.User
			}
			return get(entity, attribute)
		}, p.Now) {
		case crm.Yes:
			d.Refuse(field.Name, why.With("tested", strings.Join(rule.When.Attributes(), ", ")))
			return
		case crm.Maybe:
			d.Alone = true
		case crm.No:
		}
	}
}

// held gives an attribute as it was read.
func (d *Decision) held(_ *crm.Entity, attribute string) json.RawMessage { return d.Read[attribute] }

// willHold gives an attribute as Espo will check it, or nil where that is not known.
func (d *Decision) willHold(entity *crm.Entity, attribute string) json.RawMessage {
	field := entity.Fields[attribute]
	switch {
	case d.Patch.Has(attribute):
		return d.Patch[attribute]
	case d.Read != nil, attribute == "", attribute[0] == '$':
		return d.Read[attribute]
	case field == nil:
	case field.Type == "personName", strings.HasPrefix(string(field.Default), `"javascript:`):
		return nil
	case field.HasDefault:
		return field.Default
	case field.Type == "bool":
		return json.RawMessage("false")
	}
	return json.RawMessage("null")
}

// valueAttribute is the attribute that a required field must have a value in, or "" for a type that cannot be required.
func valueAttribute(field *crm.Field) string {
	switch field.Type {
	case "link", "linkOne", "linkParent", "file", "image":
		return field.Name + "Id"
	case "linkMultiple":
		return field.Name + "Ids"
	case "bool", "address", "personName":
		return ""
	}
	return field.Name
}

func isEmpty(raw json.RawMessage) bool {
	return slices.Contains([]string{"null", `""`, "[]"}, string(raw))
}

// logicAttributes are what Foresee needs of a record.
func logicAttributes(entity *crm.Entity) (attributes []string) {
	for _, rule := range entity.Rules {
		attributes = append(attributes, rule.When.Attributes()...)
		if attribute := valueAttribute(entity.Fields[rule.Field]); rule.Required && attribute != "" {
			attributes = append(attributes, attribute)
		}
	}
	return attributes
}
