package editor

import (
	"context"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/setup/valuemap"
)

// mapValues opens a row's table of values.
func (e *editor) mapValues(row rule.MappingRow, apply func(rule.Transform)) {
	in, w := e.current(), e.wholeInput()
	valuemap.Edit(e.env, valuemap.Subject{
		Row: row, Field: e.espo.field(row.Field),
		Values: func(ctx context.Context) (values []report.Value, note report.Message, err error) {
			input, unread := w.wait(ctx)
			if unread != nil {
				note = report.Say("fit.unchecked").Because(report.Explain(unread))
			}
			values, err = e.env.App.Engine.Values(ctx, in, row, input)
			return values, note, err
		},
	}, apply)
}

// transformInBrief names a transform for a narrow column, where a table's text would say nothing.
func (e *editor) transformInBrief(t rule.Transform) string {
	m, err := t.ValueMap()
	switch {
	case t == "":
		return "–"
	case err == nil && m.Before == "" && m.After == "":
		return e.env.T("values.table")
	}
	return string(t)
}
