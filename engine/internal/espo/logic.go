package espo

import (
	"encoding/json"
	"maps"
	"slices"

	"nesso/engine/internal/crm"
)

// logicDefs is an entity's Dynamic Logic. Its other rules only change Espo's forms.
type logicDefs struct {
	Fields map[string]struct {
		Required, ReadOnlySaved struct{ ConditionGroup []conditionDefs }
	}
}

type conditionDefs struct {
	Type, Attribute string
	Value           json.RawMessage
}

func (b schemaBuilder) rules(entity *crm.Entity) (rules []crm.Rule) {
	fields := b.meta.LogicDefs[entity.Name].Fields
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for i, group := range [...][]conditionDefs{fields[name].ReadOnlySaved.ConditionGroup, fields[name].Required.ConditionGroup} {
			if len(group) > 0 && entity.Fields[name] != nil {
				rules = append(rules, crm.Rule{Field: name, Required: i == 1, When: conditionOf(entity, "and", group)})
			}
		}
	}
	return rules
}

func conditionOf(entity *crm.Entity, kind string, group []conditionDefs) crm.Condition {
	whole := crm.Condition{Type: kind}
	for _, defs := range group {
		part := crm.Condition{Type: defs.Type, Attribute: defs.Attribute, Value: defs.Value}
		switch field := entity.Fields[defs.Attribute]; {
		case defs.Type == "and", defs.Type == "or":
			part = conditionOf(entity, defs.Type, lenient[[]conditionDefs](defs.Value))
		case defs.Type == "not":
			part = conditionOf(entity, defs.Type, []conditionDefs{lenient[conditionDefs](defs.Value)})
		case field == nil:
		case slices.Contains([]string{"address", "link", "linkOne", "linkParent", "linkMultiple"}, field.Type):
			part.Attribute = "" // it is no attribute, and a list that selects it fails
		case (field.Type == "float" || field.Type == "currency") && (defs.Type == "equals" || defs.Type == "notEquals"):
			part.Type = "" // to PHP, 5 and 5.0 differ, and JSON does not tell which Espo has
		}
		whole.Parts = append(whole.Parts, part)
	}
	return whole
}
