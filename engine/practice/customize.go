package practice

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

var customName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,60}$`)

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// rebuild has nothing to build, but trips as Espo does over a unique index that the data contradict.
func (k *call) rebuild() (any, error) {
	for _, e := range k.Schema {
		for _, f := range e.Fields {
			if f.Unique && k.hasRepeats(e, f) {
				return nil, refuse.Crash()
			}
		}
	}
	return true, nil
}

func (c *CRM) hasRepeats(e *schema.Entity, f *schema.Field) bool {
	seen := map[string]bool{}
	for _, record := range c.table(e.Name).Snapshot() {
		key := table.SortKey(record[f.Name])
		if seen[key] {
			return true
		}
		seen[key] = record[f.Name] != nil
	}
	return false
}

func (k *call) readField(e *schema.Entity) (any, error) {
	f := e.Field(k.PathValue("field"))
	if f == nil {
		return nil, refuse.With(http.StatusInternalServerError, "Can't read field defs %s.%s.", e.Name, k.PathValue("field"))
	}
	return fieldAnswer(f), nil
}

func fieldAnswer(f *schema.Field) map[string]any {
	answer := maps.Clone(f.Params)
	answer["label"] = cmp.Or(f.Label, f.Name)
	return answer
}

func (k *call) createField(e *schema.Entity) (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	name := request.Text("name")
	switch {
	case name == "" || request.Text("type") == "":
		return nil, refuse.Bare(http.StatusBadRequest)
	case !customName.MatchString(name):
		return nil, refuse.With(http.StatusInternalServerError, "Field name should contain only letters and numbers.")
	}
	if !e.Custom {
		name = "c" + capitalized(name)
	}
	if e.Field(name) != nil || e.Attribute(name) != nil {
		return nil, refuse.Conflict("Field '%s' already exists in '%s'.", name, e.Name).
			Labelled("fieldAlreadyExists", "FieldManager", map[string]string{"field": name, "entityType": e.Name})
	}
	f, err := k.storeField(e, &schema.Field{Name: name, Params: map[string]any{"isCustom": true}}, request)
	if err != nil {
		return nil, err
	}
	k.fillColumn(e, f)
	_, err = k.rebuild()
	return fieldAnswer(f), err
}

// fillColumn gives the existing records a new field's default, as adding a column does.
func (c *CRM) fillColumn(e *schema.Entity, f *schema.Field) {
	if f.Default == nil || f.IsList() || f.IsLongText() || isComputedDefault(f) {
		return
	}
	for _, record := range c.table(e.Name).Snapshot() {
		record = maps.Clone(record)
		record[f.Name] = f.Default
		c.table(e.Name).Put(record)
	}
}

func isComputedDefault(f *schema.Field) bool {
	return strings.HasPrefix(value.Text(f.Default), "javascript:")
}

func (k *call) updateField(e *schema.Entity) (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	old := e.Field(k.PathValue("field"))
	if old == nil { // Espo makes it, under the name as given
		old = &schema.Field{Name: k.PathValue("field"), Params: map[string]any{"isCustom": true}}
	}
	f, err := k.storeField(e, old, request)
	if err != nil {
		return nil, err
	}
	_, err = k.rebuild()
	return fieldAnswer(f), err
}

func (k *call) storeField(e *schema.Entity, old *schema.Field, request table.Record) (*schema.Field, error) {
	f, err := schema.NewField(old.Name, schema.KeptParams(old.Params, request))
	if err != nil {
		return nil, refuse.Bare(http.StatusBadRequest)
	}
	f.Label, f.Target, f.Parent = cmp.Or(request.Text("label"), old.Label), old.Target, old.Parent
	f.OptionLabels = old.OptionLabels
	if labels := request.Object("translatedOptions"); labels != nil {
		f.OptionLabels = map[string]string{}
		for option := range labels {
			f.OptionLabels[option] = labels.Text(option)
		}
	}
	storeLogic(e, f.Name, request)
	return f, e.SetField(f)
}

// createLink makes only the near side of a link to one or to many.
func (k *call) createLink() (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	e, name := k.Schema[request.Text("entity")], request.Text("link")
	kind := map[string]string{"manyToOne": "link", "manyToMany": "linkMultiple"}[request.Text("linkType")]
	if e == nil || k.Schema[request.Text("entityForeign")] == nil || kind == "" || !customName.MatchString(name) {
		return nil, refuse.Bare(http.StatusBadRequest)
	}
	if !e.Custom {
		name = "c" + capitalized(name)
	}
	if e.Field(name) != nil {
		return nil, refuse.Conflict("Link %s::%s already exists.", e.Name, name)
	}
	params := map[string]any{"type": kind, "isCustom": true}
	return true, e.SetField(&schema.Field{Name: name, Label: request.Text("label"), Target: request.Text("entityForeign"), Params: params})
}

func (k *call) createEntity() (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	if !customName.MatchString(request.Text("name")) || request.Text("type") == "" {
		return nil, refuse.Bare(http.StatusBadRequest)
	}
	name := "C" + capitalized(request.Text("name"))
	if k.Schema[name] != nil {
		return nil, refuse.Conflict("Name '%s' is already used.", name).
			Labelled("nameIsAlreadyUsed", "EntityManager", map[string]string{"name": name})
	}
	e, err := schema.NewCustom(name)
	if err != nil {
		return nil, err
	}
	e.Singular, e.Plural = name, name
	k.Schema[name] = e
	return map[string]string{"name": name}, configure(e, request)
}

func (k *call) updateEntity() (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	e := k.Schema[request.Text("name")]
	if e == nil {
		return nil, refuse.Crash()
	}
	if k.version == version10 && request.Has("lockable") {
		e.Lockable = request.Is("lockable") && e.Field("isLocked") != nil
	}
	return true, configure(e, request)
}

func configure(e *schema.Entity, request table.Record) error {
	e.Singular = cmp.Or(request.Text("labelSingular"), e.Singular)
	e.Plural = cmp.Or(request.Text("labelPlural"), e.Plural)
	if request.Has("statusField") {
		e.StatusField = request.Text("statusField")
	}
	if request.Has("stream") {
		e.Stream = request.Is("stream")
	}
	if request.Has("optimisticConcurrencyControl") {
		return e.SetVersioned(request.Is("optimisticConcurrencyControl"))
	}
	return nil
}

func (k *call) readLayout(e *schema.Entity) (any, error) {
	if !k.rights.sees(e.Name) {
		return nil, refuse.Bare(http.StatusForbidden)
	}
	layout := e.Layouts[k.PathValue("name")]
	if layout == nil {
		return nil, refuse.NotFound("Layout %s:%s is not found.", e.Name, k.PathValue("name"))
	}
	return layout, nil
}

func (k *call) writeLayout(e *schema.Entity) (any, error) {
	var layout any
	if err := k.decode(&layout); err != nil {
		return nil, err
	}
	if layout == nil {
		return nil, refuse.Bare(http.StatusBadRequest)
	}
	if e.Layouts == nil {
		e.Layouts = map[string]any{}
	}
	e.Layouts[k.PathValue("name")] = layout
	return layout, nil
}
