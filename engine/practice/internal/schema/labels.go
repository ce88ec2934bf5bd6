package schema

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"
)

//go:embed labels.json
var labelsJSON []byte

// words is labels.json. Each pair is English, then Italian.
type words struct {
	Singular, Plural map[string][2]string
	Global           map[string][2]string // fields that Espo labels once, for all entities
	Fields           map[string][2]string
	Options          map[string]string // Italian only: in English an option is its own label
}

var readWords = sync.OnceValues(func() (w words, err error) {
	if err = json.Unmarshal(labelsJSON, &w); err != nil {
		err = fmt.Errorf("read labels: %w", err)
	}
	return w, err
})

// Labels gives the answer to GET I18n, with the entities that visible accepts.
// Any language but it_IT falls back on English.
func (s Schema) Labels(language string, visible func(entity string) bool) (map[string]any, error) {
	w, err := readWords()
	if err != nil {
		return nil, err
	}
	side := 0
	if language == "it_IT" {
		side = 1
	}
	global, singular, plural := map[string]string{}, map[string]string{}, map[string]string{}
	for field, pair := range w.Global {
		global[field] = pair[side]
	}
	labels := map[string]any{"Global": map[string]any{"fields": global, "scopeNames": singular, "scopeNamesPlural": plural}}
	for name, e := range s {
		if visible(name) {
			singular[name] = cmp.Or(e.Singular, w.Singular[name][side])
			plural[name] = cmp.Or(e.Plural, w.Plural[name][side])
			labels[name] = w.entity(e, side)
		}
	}
	return labels, nil
}

// Label gives a field's label as Labels does.
func (e *Entity) Label(field, language string) string {
	w, _ := readWords() // Labels tells of the error
	side := 0
	if language == "it_IT" {
		side = 1
	}
	return cmp.Or(e.Field(field).Label, w.Fields[field][side], w.Global[field][side], field)
}

func (w words) entity(e *Entity, side int) map[string]any {
	fields, options := map[string]string{}, map[string]map[string]string{}
	for _, f := range e.Fields {
		label := f.Label
		if !e.Custom {
			label = cmp.Or(label, w.Fields[f.Name][side])
		}
		if label != "" {
			fields[f.Name] = label
		}
		if choices := w.options(f, side); len(choices) > 0 {
			options[f.Name] = choices
		}
	}
	labels := map[string]any{"fields": fields, "links": []any{}}
	if len(fields) == 0 {
		labels["fields"] = []any{} // PHP writes an empty map as a list
	}
	if len(options) > 0 {
		labels["options"] = options
	}
	return labels
}

func (w words) options(f *Field, side int) map[string]string {
	if f.Params["isCustom"] == true {
		return f.OptionLabels
	}
	choices := map[string]string{}
	for _, option := range f.Options {
		if option != "" {
			choices[option] = cmp.Or(f.OptionLabels[option], [2]string{"", w.Options[option]}[side], option)
		}
	}
	return choices
}
