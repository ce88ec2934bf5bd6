package prepare

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	badgeLength = 255
	// taxLength has room for any country's number, typed with spaces.
	taxLength = 32

	// An existing field may be shorter than the one that would be added, down to these.
	shortestBadge      = 100
	shortestVAT        = 11
	shortestFiscalCode = 16

	statusOpen   = "Active"
	statusClosed = "Closed"
)

// fieldDefs is what the field manager takes and answers.
type fieldDefs struct {
	Name              string            `json:"name,omitempty"`
	Type              string            `json:"type"`
	Label             string            `json:"label,omitempty"`
	MaxLength         int               `json:"maxLength,omitempty"`
	Options           []string          `json:"options,omitempty"`
	TranslatedOptions map[string]string `json:"translatedOptions,omitempty"`
	Default           string            `json:"default,omitempty"`
	Index             bool              `json:"index,omitempty"`
	DuplicateIgnore   bool              `json:"duplicateIgnore,omitempty"`
	NotLockable       bool              `json:"notLockable,omitempty"`
	// Additional must name those three, or Espo drops them silently.
	Additional []parameter `json:"fieldManagerAdditionalParamList,omitempty"`
}

type parameter struct {
	Name string `json:"name"`
}

// textField is one of the varchar fields that Nesso needs.
type textField struct {
	name               string
	label              report.Message
	length, shortest   int
	indexed, notCopied bool
}

func textFields(entity *crm.Entity) []textField {
	fields := []textField{
		{crm.KeyField, report.Say("prepare.label_key"), crm.KeyLength, crm.KeyLength, true, true},
		{crm.BadgeField, report.Say("prepare.label_badge"), badgeLength, shortestBadge, false, false},
	}
	for _, name := range entity.KeyFields()[1:] {
		bare := rule.BareField(name)
		fields = append(fields, textField{bare, report.Say("keys.label").With("name", sourceName(bare)), crm.KeyLength, crm.KeyLength, true, true})
	}
	if !paysTax(entity) {
		return fields
	}
	return append(fields,
		textField{crm.VATField, report.Say("prepare.label_vat"), taxLength, shortestVAT, true, false},
		textField{crm.FiscalCodeField, report.Say("prepare.label_fiscal_code"), taxLength, shortestFiscalCode, true, false},
	)
}

// sourceName gives "shop" for the key field shopKey.
func sourceName(field string) string { return cmp.Or(strings.TrimSuffix(field, "Key"), field) }

// paysTax is true where the records are companies or people.
func paysTax(entity *crm.Entity) bool {
	return slices.Contains([]string{"Account", "Contact", "Lead"}, entity.Name) ||
		entity.Template == "Company" || entity.Template == "Person"
}

// planFields gives the fields that belong on the detail layout.
func (w *Work) planFields(entity *crm.Entity) (shown []string, err error) {
	for _, want := range textFields(entity) {
		if err := w.planText(entity, want); err != nil {
			return nil, err
		}
		shown = append(shown, entity.Own(want.name))
	}
	ours, err := w.planStatus(entity)
	if ours {
		shown = append(shown, entity.Own(crm.StatusField))
	}
	return shown, err
}

func (w *Work) planText(entity *crm.Entity, want textField) error {
	name, label := entity.Own(want.name), want.label.In(w.request.Language)
	about := func(m report.Message) report.Message { return m.With("entity", entity.Name).With("field", name) }
	// Unlocking a record in Espo 10 is a save, in which the Formula changes the badge. Espo 9 keeps the setting for its upgrade.
	field, isBadge := entity.Fields[name], want.name == crm.BadgeField
	if field != nil && slices.Contains(entity.KeyFields()[1:], name) {
		if err := entity.KeyedIn(name).CheckKeyField(); err != nil {
			return err
		}
	}
	switch {
	case field == nil:
		defs := fieldDefs{
			Name: want.name, Type: "varchar", Label: label, MaxLength: want.length,
			Index: want.indexed, DuplicateIgnore: want.notCopied, NotLockable: isBadge,
		}
		w.add(about(report.Say("prepare.add_field")).With("label", label), w.saveField(entity.Name, name, defs))
		return nil
	case field.Type != "varchar" || field.NotStorable || field.Disabled:
		return about(report.Say("prepare.wrong_type")).With("type", field.Type)
	case field.MaxLength < want.shortest:
		return about(report.Say("prepare.too_short")).Num("length", field.MaxLength).Num("needed", want.shortest)
	case field.ReadOnly || field.ReadOnlyAfterCreate:
		return about(report.Say("prepare.read_only"))
	}
	if want.indexed && !field.Indexed {
		w.add(about(report.Say("prepare.add_index")), w.saveField(entity.Name, name, fieldDefs{Type: field.Type, Index: true}))
	}
	if want.notCopied && !field.NotCopied {
		w.add(about(report.Say("prepare.stop_copy")), w.saveField(entity.Name, name, fieldDefs{Type: field.Type, DuplicateIgnore: true}))
	}
	if isBadge && !field.NotLockable {
		w.add(about(report.Say("prepare.free_badge")), w.saveField(entity.Name, name, fieldDefs{Type: field.Type, NotLockable: true}))
	}
	return nil
}

// planStatus says whether the entity has, or will have, Nesso's status field rather than one of its own.
func (w *Work) planStatus(entity *crm.Entity) (ours bool, err error) {
	name := entity.Own(crm.StatusField)
	field := entity.Fields[name]
	switch {
	case w.request.NoStatus, entity.StatusField != "", name != crm.StatusField && entity.Fields[crm.StatusField] != nil:
		return false, nil
	case field != nil && field.Type != "enum" && field.Type != "varchar":
		return false, report.Say("prepare.wrong_status").With("entity", entity.Name).With("field", name).With("type", field.Type)
	case field != nil:
		return slices.Equal(field.Options, []string{statusOpen, statusClosed}), nil
	}
	lang := w.request.Language
	defs := fieldDefs{
		Name: crm.StatusField, Type: "enum", Label: report.Say("prepare.label_status").In(lang),
		Options: []string{statusOpen, statusClosed}, Default: statusOpen,
		TranslatedOptions: map[string]string{
			statusOpen:   report.Say("prepare.label_open").In(lang),
			statusClosed: report.Say("prepare.label_closed").In(lang),
		},
	}
	says := report.Say("prepare.add_status").With("entity", entity.Name).With("field", name).With("label", defs.Label)
	w.add(says, w.saveField(entity.Name, name, defs))
	return true, nil
}

// saveField creates the field if defs has a name, and otherwise adds defs to what the field has.
func (w *Work) saveField(entity, name string, defs fieldDefs) func(context.Context) error {
	method, path := http.MethodPost, "Admin/fieldManager/"+entity
	if defs.Name == "" {
		method, path = http.MethodPut, path+"/"+name
	}
	if defs.Index {
		defs.Additional = append(defs.Additional, parameter{"index"})
	}
	if defs.DuplicateIgnore {
		defs.Additional = append(defs.Additional, parameter{"duplicateIgnore"})
	}
	if defs.NotLockable {
		defs.Additional = append(defs.Additional, parameter{"notLockable"})
	}
	return func(ctx context.Context) error {
		var saved struct{ Index, DuplicateIgnore bool }
		if err := w.admin.Call(ctx, method, path, defs, &saved); err != nil {
			return err
		}
		// Both rest on an internal parameter of Espo's. Nesso works without them, so they only warn.
		if defs.Index && !saved.Index {
			w.progress(report.Say("prepare.index_dropped").With("entity", entity).With("field", name))
		}
		if defs.DuplicateIgnore && !saved.DuplicateIgnore {
			w.progress(report.Say("prepare.still_copied").With("entity", entity).With("field", name))
		}
		return nil
	}
}
