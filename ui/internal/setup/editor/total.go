package editor

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

// totalsFor gives the totals that a type of field can hold.
func totalsFor(field report.Field) []rule.Total {
	switch {
	case slices.Contains([]string{"int", "float", "decimal", "currency"}, field.Type):
		return []rule.Total{rule.Sum, rule.Count, rule.Min, rule.Max}
	case strings.HasPrefix(field.Type, "date"):
		return []rule.Total{rule.Min, rule.Max}
	}
	return nil
}

// totalFields ask for a row's total and, once it has one, for the rows that it takes.
func (s *mappingStep) totalFields(f *form.Form, field report.Field, row *rule.MappingRow) fyne.CanvasObject {
	env, totals := s.env, totalsFor(field)
	options := form.Coded(env, "", "total.form.none")
	for _, total := range totals {
		options = append(options, form.Option{Value: string(total), Label: env.Say(total.Label())})
	}
	only := f.Field("only", "total.form.only", s.editor.expressionInput(f, row.Only.AsExpression(), func(typed rule.Expression) {
		if row.Only = nil; strings.TrimSpace(string(typed)) != "" {
			row.Only = &rule.Only{Expression: typed}
		}
	}), "total.form.only_hint")
	only.Hidden = row.Total == ""
	var all *fyne.Container
	var putAway *rule.Only
	all = kit.Column(f.Field("total", "total.form.total", f.Choice(options, string(row.Total), func(choice string) {
		row.Total = rule.Total(choice)
		if row.Only, putAway = cmp.Or(row.Only, putAway), nil; choice == "" {
			row.Only, putAway = nil, row.Only
		}
		kit.ShowIf(choice != "", only)
		all.Refresh()
	}), ""), only)
	all.Hidden = len(totals) == 0 && row.Total == ""
	return all
}

func (s *mappingStep) whenAbsentField(f *form.Form, row *rule.MappingRow) fyne.CanvasObject {
	text := *cmp.Or(row.WhenAbsent, new(""))
	entry := f.Entry(text, s.env.T("ui.row.empty"), func(typed string) {
		text = strings.TrimSpace(typed)
		row.WhenAbsent = new(text)
	})
	kit.EnableIf(row.WhenAbsent != nil, entry)
	check := f.Check("total.form.set_to", row.WhenAbsent != nil, func(on bool) {
		if row.WhenAbsent = nil; on {
			row.WhenAbsent = new(text)
		}
		kit.EnableIf(on, entry)
	})
	return f.Field("when_absent", "total.form.when_absent", kit.Shares(nil, check, entry), "")
}
