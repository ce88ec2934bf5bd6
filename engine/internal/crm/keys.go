package crm

import (
	"maps"
	"slices"

	"nesso/engine/rule"
)

// UsedBy gives the schema with the knowledge of where some integrations keep their keys.
func (s *Schema) UsedBy(integrations []rule.Integration) *Schema {
	used := *s
	used.Entities, used.integrations = maps.Clone(s.Entities), integrations
	for _, in := range integrations {
		if entity := used.Entities[in.Entity]; entity != nil && in.KeyField != "" {
			used.Entities[in.Entity] = entity.alsoKeyedIn(entity.Own(rule.BareField(in.KeyField)))
		}
	}
	return &used
}

// EntityOf gives an integration's entity, whose KeyField is then that integration's. It is nil when the API
// user cannot see the entity.
func (s *Schema) EntityOf(in rule.Integration) *Entity {
	entity := s.Entities[in.Entity]
	if entity == nil {
		return nil
	}
	name := entity.Own(in.KeyFieldAmong(s.integrations))
	entity = entity.alsoKeyedIn(name)
	entity.keyField = name
	return entity
}

// Lent is EntityOf for the integration that a key_of names.
func (s *Schema) Lent(entity, lender string) *Entity {
	return s.EntityOf(rule.Integration{Entity: entity, KeyOf: lender})
}

func (e *Entity) alsoKeyedIn(name string) *Entity {
	keyed := *e
	if name != e.Own(KeyField) && !slices.Contains(e.addedKeyFields, name) {
		keyed.addedKeyFields = append(slices.Clone(e.addedKeyFields), name)
	}
	return &keyed
}

// KeyField is the attribute that holds the keys: those of the integration given to EntityOf, or else the main ones.
func (e *Entity) KeyField() string {
	if e.keyField == "" {
		return e.Own(KeyField)
	}
	return e.keyField
}

// KeyFields are the attributes in which any integration keeps keys, the main one first. Espo may lack some.
func (e *Entity) KeyFields() []string {
	return append([]string{e.Own(KeyField)}, e.addedKeyFields...)
}
