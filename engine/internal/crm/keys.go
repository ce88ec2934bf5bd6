package crm

import (
	"maps"
	"slices"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// KeyLength is the room that a key field needs.
const KeyLength = 150

// ErrNoKeyField means that prepare has yet to add an integration's own key field.
var ErrNoKeyField = report.Say("keys.missing")

// UsedBy gives the schema with the knowledge of where some integrations keep their keys.
func (s *Schema) UsedBy(integrations []rule.Integration) *Schema {
	used := *s
	used.Entities, used.integrations = maps.Clone(s.Entities), integrations
	for _, in := range integrations {
		if entity := used.Entities[in.Entity]; entity != nil && in.HasOwnKeyField() {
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
	return entity.KeyedIn(entity.Own(in.KeyFieldAmong(s.integrations)))
}

// KeyedIn gives the entity with a field as its KeyField.
func (e *Entity) KeyedIn(name string) *Entity {
	keyed := e.alsoKeyedIn(name)
	keyed.keyField = name
	return keyed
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

// ReadableKeyFields are those of KeyFields that the API user can read.
func (e *Entity) ReadableKeyFields() []string {
	return slices.DeleteFunc(e.KeyFields(), func(name string) bool { return e.Fields[name] == nil || e.Fields[name].NoRead })
}

// HasMainKeys says whether KeyField is the main one.
func (e *Entity) HasMainKeys() bool { return e.KeyField() == e.Own(KeyField) }

// HasOtherKey says whether a record has a key in another field than KeyField.
func (e *Entity) HasOtherKey(rec Record) bool {
	return slices.ContainsFunc(e.KeyFields(), func(name string) bool { return name != e.KeyField() && rec.Text(name) != "" })
}

// CheckKeyField says why a key_field cannot hold keys. The main field is checked along with the rest of what
// prepare adds.
func (e *Entity) CheckKeyField() error {
	var why report.Message
	switch field := e.Fields[e.KeyField()]; {
	case e.HasMainKeys():
		return nil
	case field == nil:
		why = ErrNoKeyField.Offer(report.PrepareEntity, e.Name)
	case !field.holdsText() || field.MaxLength < KeyLength || field.ReadOnly || field.ReadOnlyAfterCreate:
		why = report.Say("keys.unfit").Num("needed", KeyLength)
	default:
		return nil
	}
	return why.With("entity", e.Name).With("name", e.KeyField())
}

// OtherKeyLike names the fields besides KeyField that hold keys, or once may have: those that prepare made so,
// and one that is known to have.
func (e *Entity) OtherKeyLike(known string) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
		field := e.Fields[name]
		keyLike := name == known || slices.Contains(e.KeyFields(), name) || field.Indexed && field.NotCopied && field.MaxLength >= KeyLength
		if keyLike && name != e.KeyField() && field.holdsText() && !field.NoRead {
			names = append(names, name)
		}
	}
	return names
}

func (f *Field) holdsText() bool { return f.Type == "varchar" && !f.NotStorable && !f.Disabled }
