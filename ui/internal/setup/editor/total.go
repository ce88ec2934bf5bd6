package editor

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

// totalFields ask for a row's total and, once it has one, for the rows that it takes.
func (s *mappingStep) totalFields(f *form.Form, field report.Field, row *rule.MappingRow, changed func()) fyne.CanvasObject {
	env := s.env
	options := form.Coded(env, "", "total.form.none")
	for _, total := range field.Totals {
		options = append(options, form.Option{Value: total, Label: env.Say(rule.Total(total).Label())})
	}
	// The box edits a filter of its own, since the row shares its pointer with the mapping until it is applied.
	filter, filtered := *cmp.Or(row.Only, &rule.Only{}), row.Only != nil
	store := func() {
		if row.Only = nil; filtered && row.Total != "" {
			row.Only = new(filter)
		}
	}
	only := f.Section("total.form.only", "total.form.only_hint", filtered, func(on bool) {
		filtered = on
		store()
	}, func() []fyne.CanvasObject {
		return s.editor.filterFields(&filter, func() {
			store()
			changed()
		})
	})
	kit.ShowIf(row.Total != "", only)
	var all *fyne.Container
	all = kit.Column(f.Field("total", "total.form.total", f.Choice(options, string(row.Total), func(choice string) {
		row.Total = rule.Total(choice)
		store()
		kit.ShowIf(choice != "", only)
		all.Refresh()
	}), ""), only)
	all.Hidden = len(field.Totals) == 0 && row.Total == ""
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
