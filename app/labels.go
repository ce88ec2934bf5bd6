package app

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"nesso/engine/report"
)

// LabelWait is how long something that works without Espo waits for its labels.
const LabelWait = 3 * time.Second

// Labels holds an entity's fields by name.
type Labels map[string]report.Field

// Of is what Espo calls a field or, failing that, the field's name.
// One of rule.Slots gets its type too.
func (l Labels) Of(name string) string {
	field, kind, typed := strings.Cut(name, ":")
	if label := l[field].ShortLabel(); typed && label != "" {
		return label + " (" + strings.TrimSpace(strings.ReplaceAll(kind, ":", " ")) + ")"
	}
	return cmp.Or(l[name].ShortLabel(), name)
}

// Value is a field's value as Espo's pages show it, such as "Chiuso" for "Closed".
func (l Labels) Value(field, value string) string { return l[field].OptionLabel(value) }

// Labels reads the labels of an integration's fields. They only help the reader, so a failure just leaves them out.
func (a *App) Labels(ctx context.Context, id string, lang report.Language, wait time.Duration) Labels {
	labels := Labels{
		"teams":        {Label: report.Say("app.field_teams").In(lang)},
		"assignedUser": {Label: report.Say("app.field_assignee").In(lang)},
	}
	for _, field := range report.OwnFields(lang) {
		labels[field.Name] = field
	}
	config, _ := a.Engine.Config(ctx)
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for _, in := range config.Integrations {
		if in.ID == id {
			fields, _ := a.Engine.Fields(ctx, in.Entity, lang)
			for _, field := range fields {
				labels[field.Name] = field
			}
		}
	}
	return labels
}

// FieldLabel gives a Wording's Field, which asks Espo only once a sentence names a field.
func (a *App) FieldLabel(ctx context.Context, id string, lang report.Language) func(name string) string {
	labels := sync.OnceValue(func() Labels { return a.Labels(ctx, id, lang, LabelWait) })
	return func(name string) string { return labels().Of(name) }
}
