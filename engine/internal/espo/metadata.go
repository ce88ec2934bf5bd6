package espo

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/crm"
)

const defaultVarcharLength = 255

type metadata struct {
	App struct {
		RegExpPatterns map[string]struct{ Pattern string }
	}
	Scopes map[string]struct {
		Entity, Object, IsCustom, Disabled, Lockable bool
		StatusField, Type                            string
	}
	EntityDefs map[string]entityDefs
	LogicDefs  map[string]logicDefs
	EntityACL  map[string]struct {
		Fields map[string]struct{ ReadOnly bool }
	}
}

func (m *metadata) fromEspo() bool { return m.Scopes != nil && m.EntityDefs != nil }

type entityDefs struct {
	Fields                       map[string]fieldDefs
	Links                        map[string]struct{ Entity, Type, Foreign string }
	OptimisticConcurrencyControl bool
}

type fieldDefs struct {
	Type, Entity, Pattern                          string
	OptionsReference, OptionsPath, Translation     string
	Options                                        []json.RawMessage
	Default, Min, Max                              json.RawMessage
	MaxLength, MaxCount                            int
	Required, AllowCustomOptions, Decimal          bool
	ReadOnly, ReadOnlyAfterCreate                  bool
	NotStorable, Utility, Disabled, ImportDisabled bool
	NoLoad, DirectUpdateDisabled                   bool
	TypeList                                       []string
	DefaultType                                    string
	Index, Unique, DuplicateIgnore, NotLockable    bool
}

// Schema reads the session, the metadata and the labels.
func (c *Client) Schema(ctx context.Context) (*crm.Schema, error) {
	// The first request goes alone. After a change of its fields Espo writes its cache anew, and a request
	// that reads it half written gets a 500.
	session, err := c.readSession(ctx)
	if err != nil {
		return nil, err
	}
	var (
		meta          metadata
		own, standard translations
	)
	group, ctx := errgroup.WithContext(ctx)
	if session.Language != session.Settings.Language {
		// Espo gives labels in two languages only: the user's own, and the default one.
		group.Go(func() error { return c.Call(ctx, http.MethodGet, "I18n?default=true", nil, &standard) })
	}
	group.Go(func() error { return c.Call(ctx, http.MethodGet, "Metadata", nil, &meta) })
	group.Go(func() error { return c.Call(ctx, http.MethodGet, "I18n", nil, &own) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	builder := schemaBuilder{session, &meta, pickLanguages(session, own, standard)}
	return builder.schema(), nil
}

type schemaBuilder struct {
	session *sessionAnswer
	meta    *metadata
	labels  labels
}

func (b schemaBuilder) schema() *crm.Schema {
	schema := &crm.Schema{Session: b.session.session(), Entities: map[string]*crm.Entity{}}
	for name, defs := range b.meta.EntityDefs {
		scope := b.meta.Scopes[name]
		can, visible := b.session.rightsOn(name)
		if !visible || !scope.Entity || scope.Disabled {
			continue
		}
		entity := &crm.Entity{
			Name: name, Labels: b.labels.entity(name), Custom: scope.IsCustom, Template: scope.Type, Object: scope.Object,
			Versioned: defs.OptimisticConcurrencyControl, Lockable: scope.Lockable, StatusField: scope.StatusField,
			CanCreate: can.Create == "yes", CanRead: can.Read == "all", CanEdit: can.Edit == "all",
			Fields: make(map[string]*crm.Field, len(defs.Fields)),
		}
		for field := range defs.Fields {
			entity.Fields[field] = b.field(name, field)
		}
		for _, field := range entity.Fields {
			copyLimitsToParts(entity, field)
		}
		entity.Rules = b.rules(entity)
		schema.Entities[name] = entity
	}
	return schema
}

func (b schemaBuilder) field(entity, name string) *crm.Field {
	defs := b.meta.EntityDefs[entity].Fields[name]
	can := b.session.ACL.FieldTable[entity][name]
	field := &crm.Field{
		Name: name, Type: defs.Type, Labels: b.labels.field(entity, name),
		Pattern: defs.Pattern, MaxLength: defs.MaxLength, MaxCount: defs.MaxCount,
		Min: scalar(defs.Min), Max: scalar(defs.Max), Decimal: defs.Decimal,
		Target: defs.Entity, Required: defs.Required, HasDefault: scalar(defs.Default) != "", Default: defs.Default,
		ReadOnly:            defs.ReadOnly || b.meta.EntityACL[entity].Fields[name].ReadOnly,
		ReadOnlyAfterCreate: defs.ReadOnlyAfterCreate,
		NoRead:              can.Read == "no", NoEdit: can.Edit == "no",
		NotStorable: defs.NotStorable, Utility: defs.Utility, Disabled: defs.Disabled, ImportDisabled: defs.ImportDisabled,
		Indexed: defs.Index || defs.Unique, NotCopied: defs.DuplicateIgnore, NotLockable: defs.NotLockable,
	}
	if link := b.meta.EntityDefs[entity].Links[name]; link.Entity != "" {
		field.Target = link.Entity
		exclusive := link.Type == "hasChildren" || b.meta.EntityDefs[link.Entity].Links[link.Foreign].Type == "belongsTo"
		field.ManyToMany = defs.Type == "linkMultiple" && !exclusive && !defs.NoLoad && !defs.DirectUpdateDisabled
	}
	if named, ok := strings.CutPrefix(defs.Pattern, "$"); ok {
		field.Pattern = b.meta.App.RegExpPatterns[named].Pattern
	}
	switch defs.Type {
	case "phone":
		field.Types, field.DefaultType, field.MaxCount = defs.TypeList, defs.DefaultType, b.session.Settings.PhoneNumberMaxCount
	case "email":
		field.MaxCount = b.session.Settings.EmailAddressMaxCount
	case "varchar":
		if field.MaxLength == 0 {
			field.MaxLength = defaultVarcharLength
		}
	case "enum", "enumInt", "enumFloat", "multiEnum", "array", "checklist":
		b.addOptions(entity, field, defs)
	}
	return field
}

func (b schemaBuilder) addOptions(entity string, field *crm.Field, defs fieldDefs) {
	options, from := defs.Options, optionsOwner(defs)
	if from != "" {
		other, name, _ := strings.Cut(from, ".")
		options = b.meta.EntityDefs[other].Fields[name].Options
	}
	// When the metadata has no list of options, any value is sent, and Espo decides.
	field.CustomOptions = defs.AllowCustomOptions || options == nil
	for _, option := range options {
		field.Options = append(field.Options, scalar(option))
	}
	translated := strings.Replace(defs.Translation, ".options.", ".", 1)
	field.OptionLabels = b.labels.options(entity+"."+field.Name, translated, from, "Global."+field.Name)
}

// optionsOwner names, as Entity.field, the field whose options this one borrows.
func optionsOwner(defs fieldDefs) string {
	if defs.OptionsPath == "" {
		return defs.OptionsReference
	}
	if path := strings.Split(defs.OptionsPath, "."); len(path) == 5 && path[0] == "entityDefs" {
		return path[1] + "." + path[3]
	}
	return defs.OptionsPath
}

// copyLimitsToParts gives the parts of a composite field its limits, which Espo states on the whole only.
func copyLimitsToParts(entity *crm.Entity, whole *crm.Field) {
	for _, name := range whole.Parts() {
		if part := entity.Fields[name]; part != nil {
			part.NoRead, part.NoEdit = part.NoRead || whole.NoRead, part.NoEdit || whole.NoEdit
			part.ReadOnly = part.ReadOnly || whole.ReadOnly
			part.ReadOnlyAfterCreate = part.ReadOnlyAfterCreate || whole.ReadOnlyAfterCreate
		}
	}
}

// scalar spells a JSON value as Record.Text does.
func scalar(raw json.RawMessage) string { return crm.Record{"": raw}.Text("") }

// lenient gives what fits T in raw, and leaves the rest at zero.
func lenient[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}
