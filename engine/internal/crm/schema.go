package crm

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// Schema is what Espo tells its API user about itself: enough to foresee what a write will do.
type Schema struct {
	Session
	// Entities holds those that the API user can see, by name.
	Entities map[string]*Entity

	integrations []rule.Integration
}

// Session is the answer of App/user.
type Session struct {
	UserID   string
	UserName string
	// Admin and API tell the user's type; a regular person is neither.
	Admin, API bool
	Settings   Settings
	// CanAssign is true with the three rights that teams and assignees need.
	CanAssign bool
	// CanImport is true with the right to use the Import API.
	CanImport bool
}

// Settings are the ones that change how values are read or stored.
type Settings struct {
	Version string
	// Language is Espo's default one, such as it_IT.
	Language           string
	Zone               *time.Location
	DefaultCurrency    string
	Currencies         []string
	PhoneInternational bool
	PhoneExtensions    bool
}

// Entity is a kind of record, with the API user's rights on it.
type Entity struct {
	Name   string
	Labels map[report.Language]string
	// Custom is true for an entity that an administrator created.
	Custom bool
	// Template is what a custom entity was made from, such as Base, Person or Company.
	Template string
	// Object is true for business records, as opposed to Espo's own machinery.
	Object bool
	// Versioned is true where Espo honours X-Version-Number.
	Versioned bool
	// Lockable is true where Espo 10 lets people lock a record.
	Lockable    bool
	StatusField string
	// CanRead and CanEdit are true only at level "all": with less, a record out of sight would get a twin.
	CanCreate, CanRead, CanEdit bool
	Fields                      map[string]*Field
	Rules                       []Rule

	keyField       string
	addedKeyFields []string
}

// Field is one field's metadata.
type Field struct {
	Name   string
	Type   string
	Labels map[report.Language]string
	// Options has optionsReference and optionsPath resolved.
	Options []string
	// OptionLabels maps a language, then an option, to its label.
	OptionLabels map[report.Language]map[string]string
	// CustomOptions is true where values outside Options are taken.
	CustomOptions bool
	// Pattern is a PCRE that the whole value must match, with $names resolved.
	Pattern   string
	MaxLength int
	MaxCount  int
	// Min and Max are decimal numbers, or empty.
	Min, Max string
	// Decimal is true for a currency that is stored exactly and travels as a string.
	Decimal bool
	// Types are those that a phone number may have.
	Types       []string
	DefaultType string
	// ManyToMany is true for a link to many that a record shows, and that takes no record away from another.
	ManyToMany bool
	// Target is the entity that a link points to.
	Target     string
	Required   bool
	HasDefault bool
	Default    json.RawMessage
	// ReadOnly covers the metadata's readOnly; NoRead and NoEdit, the role's field rights.
	ReadOnly, ReadOnlyAfterCreate, NoRead, NoEdit bool
	NotStorable, Utility, Disabled                bool
	ImportDisabled                                bool
	// Indexed covers a unique index too. NotCopied keeps the value out of the Duplicate action.
	Indexed, NotCopied bool
	// NotLockable is true for a field that may change on a locked record.
	NotLockable bool
}

// The fields that prepare adds, without the prefix that Entity.Own gives them.
const (
	// KeyField is only the main one of the key fields. Entity.KeyField gives an integration's.
	KeyField        = rule.MainKeyField
	BadgeField      = "nessoOrigin"
	VATField        = "vatNumber"
	FiscalCodeField = "fiscalCode"
	StatusField     = "status"
)

// Own gives the name under which Espo keeps a field that was added to this entity: it prefixes either
// the entity or its added fields, never both.
func (e *Entity) Own(field string) string {
	if e.Custom {
		return field
	}
	return "c" + strings.ToUpper(field[:1]) + field[1:]
}

// Misspelt tells of an entity that differs from a name only in letter case or by an administrator's C.
// When there is none, it gives otherwise. Both name the entity that was asked for.
func (s *Schema) Misspelt(name string, otherwise report.Message) report.Message {
	for _, other := range slices.Sorted(maps.Keys(s.Entities)) {
		alike := strings.EqualFold(other, name) || strings.EqualFold(other, "C"+name)
		if alike && s.Entities[name] == nil && s.Entities[other].Object && !OffLimits(other) {
			return report.Say("prepare.misspelt_entity").With("entity", name).With("other", other)
		}
	}
	return otherwise.With("entity", name)
}

// Parts names the fields that an address, a person's name or an amount is made of, besides itself.
func (f *Field) Parts() []string {
	switch f.Type {
	case "address":
		return []string{f.Name + "Street", f.Name + "City", f.Name + "State", f.Name + "PostalCode", f.Name + "Country"}
	case "personName":
		name := strings.ToUpper(f.Name[:1]) + f.Name[1:]
		return []string{"salutation" + name, "first" + name, "middle" + name, "last" + name}
	case "currency":
		return []string{f.Name + "Currency"}
	}
	return nil
}

// IsQuantity is true for a number, a date or a yes-or-no.
func (f *Field) IsQuantity() bool {
	return slices.Contains([]string{"int", "float", "decimal", "currency", "bool", "date", "datetime", "datetimeOptional"}, f.Type)
}

// OffLimits says whether an entity is one that Nesso never targets: people, their rights, portals and mail.
func OffLimits(entity string) bool {
	return slices.Contains([]string{"User", "Team", "Role", "Email"}, entity) || strings.HasPrefix(entity, "Portal")
}
