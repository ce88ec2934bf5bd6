package valuemap

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// options are what the field can hold, by label. A field that takes any text has none.
func (t *table) options() []form.Option { return Options(t.env, t.Field) }

// Options gives what a field can hold, by label, where that is a list.
func Options(env *screen.Env, field report.Field) (options []form.Option) {
	if field.Type == "bool" {
		return form.Coded(env, "true", "values.yes", "false", "values.no")
	}
	for _, option := range field.Options {
		options = append(options, form.Option{Value: option, Label: field.OptionLabel(option)})
	}
	return options
}

// Label gives a field's value as a person knows it from Espo.
func Label(env *screen.Env, field report.Field, value string) string {
	options := Options(env, field)
	if i := slices.IndexFunc(options, func(o form.Option) bool { return o.Value == value }); i >= 0 {
		return options[i].Label
	} else if value == "" {
		return env.T("ui.row.empty")
	}
	return value
}

func (t *table) label(value string) string { return Label(t.env, t.Field, value) }

// ask asks what some values become: an option that is searched for or, where there are none, a text that is typed.
// chosen gets nil for values that are to pass as they are.
func (t *table) ask(title report.Message, current *string, chosen func(to *string)) {
	env, options := t.env, t.options()
	var hide func()
	take := func(to *string) {
		chosen(to)
		t.filter()
	}
	pass, empty := kit.Button(env.T("values.pass"), nil, func() { take(nil) }), kit.Button(env.T("values.make_empty"), nil, func() { take(new("")) })
	entry := kit.Entry(env.T("values.search_option"))
	if len(options) == 0 {
		if entry.PlaceHolder = env.T("values.type_value"); current != nil {
			entry.SetText(*current)
		}
		use := kit.Primary(env.T("values.use"), nil, func() { take(new(strings.TrimSpace(entry.Text))) })
		entry.OnChanged = func(text string) { kit.EnableIf(strings.TrimSpace(text) != "", use) }
		entry.OnChanged(entry.Text)
		entry.OnSubmitted = func(string) { use.Tapped(nil) }
		env.Ask(env.Say(title), entry, pass, empty, use)
		env.Window.Canvas().Focus(entry)
		return
	}
	list := screen.NewTable(env, kit.Col{Title: t.Field.Label, Weight: 3}, kit.Col{Title: env.T("form.pick.name"), Weight: 2})
	list.SetEmpty(kit.Centred(420, kit.Muted(env.T("values.no_option")).Centre()))
	entry.OnChanged = func(text string) {
		list.SetRows(optionRows(options, text, func(option string) {
			hide()
			take(&option)
		}))
	}
	entry.OnSubmitted = func(string) {
		if rows := list.Rows(); len(rows) > 0 {
			rows[0].Tapped()
		}
	}
	entry.OnChanged("")
	const lineHeight, mostLines = 36, 8
	hide = env.Ask(env.Say(title), kit.Stack(look.GapSmall, entry, kit.Tall(float32(min(len(options), mostLines)+1)*lineHeight+6, list)), pass, empty).Hide
	env.Window.Canvas().Focus(entry)
}

// optionRows lists the options that hold a text, those whose label begins with it first.
func optionRows(options []form.Option, search string, choose func(string)) []kit.TableRow {
	search = strings.ToLower(strings.TrimSpace(search))
	var first, rest []kit.TableRow
	for _, option := range options {
		row := kit.TableRow{Cells: []kit.Cell{{Text: option.Label, Bold: true}, {Text: option.Value, Tone: look.Quiet}}, Tapped: func() { choose(option.Value) }}
		switch text := strings.ToLower(option.Label + "\n" + option.Value); {
		case strings.HasPrefix(text, search):
			first = append(first, row)
		case strings.Contains(text, search):
			rest = append(rest, row)
		}
	}
	return append(first, rest...)
}
