// Package schema holds the practice CRM's entities, fields and labels, and shows them in Espo's shapes.
package schema

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

//go:embed entities.json
var entitiesJSON []byte

// Schema is every entity, by name.
type Schema map[string]*Entity

// blueprint is entities.json: entities, and the groups of fields that several of them include.
type blueprint struct {
	Groups   map[string][]*Field
	Entities map[string]struct {
		Entity
		After []string
	}
}

const customTemplate = "Base"

func build(name string) (*Entity, error) {
	var b blueprint
	if err := json.Unmarshal(entitiesJSON, &b); err != nil {
		return nil, fmt.Errorf("read entities: %w", err)
	}
	plan := b.Entities[name]
	e := plan.Entity
	e.Name = name
	for _, group := range plan.After {
		e.Declared = slices.Concat(e.Declared, b.Groups[group])
	}
	return &e, e.derive()
}

// Fresh gives the entities of a new installation.
func Fresh() (Schema, error) {
	s := Schema{}
	for _, name := range []string{"Account", "Contact", "Lead", "Opportunity", "User", "Team", "Role"} {
		e, err := build(name)
		if err != nil {
			return nil, err
		}
		s[name] = e
	}
	return s, nil
}

// NewCustom gives an entity as the entity manager makes it.
func NewCustom(name string) (*Entity, error) {
	e, err := build(customTemplate)
	if err != nil {
		return nil, err
	}
	e.Name = name
	return e, nil
}

// UnmarshalJSON reads a saved schema.
func (s *Schema) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, (*map[string]*Entity)(s)); err != nil {
		return err
	}
	for name, e := range *s {
		if e == nil || slices.Contains(e.Declared, nil) {
			return fmt.Errorf("entity %s is incomplete", name)
		}
		if err := e.derive(); err != nil {
			return err
		}
	}
	return nil
}

// Options gives a field's choices, following optionsReference. Nil allows anything.
func (s Schema) Options(f *Field) []string {
	entity, field, _ := strings.Cut(f.OptionsReference, ".")
	if e := s[entity]; e != nil && e.Field(field) != nil {
		return e.Field(field).Options
	}
	return f.Options
}
