package schema

import (
	"fmt"
	"slices"
)

// Entity is a kind of record.
type Entity struct {
	Name         string                    `json:"name"`
	Singular     string                    `json:"singular,omitempty"` // only for entities that an administrator labelled
	Plural       string                    `json:"plural,omitempty"`
	Custom       bool                      `json:"custom,omitempty"`
	System       bool                      `json:"system,omitempty"` // users, teams and roles
	Stream       bool                      `json:"stream,omitempty"`
	Stars        bool                      `json:"stars,omitempty"`
	Versioned    bool                      `json:"versioned,omitempty"`
	Lockable     bool                      `json:"lockable,omitempty"`
	FindsTwins   bool                      `json:"findsTwins,omitempty"`
	StatusField  string                    `json:"statusField,omitempty"`
	OrderBy      string                    `json:"orderBy"`
	Descending   bool                      `json:"descending,omitempty"`
	TextFilter   []string                  `json:"textFilter"`
	Declared     []*Field                  `json:"fields"`
	Layouts      map[string]any            `json:"layouts,omitempty"`
	Scripts      map[string]string         `json:"scripts,omitempty"`
	Logic        map[string]map[string]any `json:"logic,omitempty"` // by field, then by rule
	Fields       []*Field                  `json:"-"`               // the declared fields and their parts, in the order of validation
	Attributes   []*Attribute              `json:"-"`
	fieldsByName map[string]*Field
	attributes   map[string]*Attribute
}

// Role says where an attribute's value comes from.
type Role int

const (
	Stored      Role = iota
	LinkName         // the name of the linked record
	LinkIDs          // the ids of a link to many
	LinkNames        // their names, by id
	Primary          // the main e-mail address or phone number
	Channels         // all of them, with their flags
	ChannelFlag      // a flag of the main one
	Converted        // an amount in the default currency
)

// Attribute is one key of a record in the API. A field has none, one or several.
type Attribute struct {
	Name  string
	Field *Field
	Role  Role
}

// Field gives nil when there is no such field.
func (e *Entity) Field(name string) *Field { return e.fieldsByName[name] }

// Attribute gives nil when there is no such attribute.
func (e *Entity) Attribute(name string) *Attribute { return e.attributes[name] }

// SetField adds a field, or replaces the one with its name.
func (e *Entity) SetField(f *Field) error {
	if i := slices.IndexFunc(e.Declared, func(d *Field) bool { return d.Name == f.Name }); i >= 0 {
		e.Declared[i] = f
	} else {
		e.Declared = append(e.Declared, f)
	}
	return e.derive()
}

func (e *Entity) derive() error {
	e.Fields, e.fieldsByName = nil, map[string]*Field{}
	for _, f := range e.Declared {
		if err := f.readRules(); err != nil {
			return fmt.Errorf("%s.%s: %w", e.Name, f.Name, err)
		}
		e.addField(f)
		for _, part := range f.parts() {
			if err := part.readRules(); err != nil {
				return err
			}
			e.addField(part)
		}
	}
	id := &Field{Name: "id", Rules: Rules{Type: "id", ReadOnly: true}}
	e.Attributes, e.attributes = []*Attribute{{Name: "id", Field: id}}, map[string]*Attribute{}
	for _, f := range e.Fields {
		e.Attributes = append(e.Attributes, f.Attributes()...)
	}
	if e.Versioned {
		version := &Field{Name: "versionNumber", Rules: Rules{Type: "int", ReadOnly: true}}
		e.Attributes = append(e.Attributes, version.Attributes()...)
	}
	for _, a := range e.Attributes {
		e.attributes[a.Name] = a
	}
	return nil
}

// addField lets a part that an administrator has changed stand in for the derived one.
func (e *Entity) addField(f *Field) {
	if earlier := e.fieldsByName[f.Name]; earlier != nil {
		e.Fields[slices.Index(e.Fields, earlier)] = f
	} else {
		e.Fields = append(e.Fields, f)
	}
	e.fieldsByName[f.Name] = f
}

// SetVersioned turns optimistic concurrency control on or off.
func (e *Entity) SetVersioned(on bool) error {
	e.Versioned = on
	return e.derive()
}

// Attributes gives the field's keys in a record; the first holds its value.
func (f *Field) Attributes() []*Attribute {
	switch {
	case f.Type == "address" || f.Type == "map":
		return nil
	case f.Type == "link" || f.Type == "linkOne":
		return []*Attribute{{f.Name + "Id", f, Stored}, {f.Name + "Name", f, LinkName}}
	case f.Type == "linkMultiple":
		return []*Attribute{{f.Name + "Ids", f, LinkIDs}, {f.Name + "Names", f, LinkNames}}
	case f.IsChannel():
		return []*Attribute{{f.Name, f, Primary}, {f.Name + "Data", f, Channels}}
	case f.Type == "currencyConverted":
		return []*Attribute{{f.Name, f, Converted}}
	case f.Type == "bool" && f.Parent != "":
		return []*Attribute{{f.Name, f, ChannelFlag}}
	}
	return []*Attribute{{f.Name, f, Stored}}
}
