package editor

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
	"nesso/ui/internal/setup/valuemap"
)

var transformWords = map[string]string{
	"trim":     "form.transform.trim",
	"upper":    "form.transform.upper",
	"lower":    "form.transform.lower",
	"title":    "form.transform.title",
	"pad":      "form.transform.pad",
	"default":  "form.transform.default",
	"constant": "form.transform.constant",
	"join":     "form.transform.join",
	"key":      "form.transform.key",
	"map":      "outbound.form.map",
	"date":     "form.transform.date",
	"replace":  "form.transform.replace",
	"split":    "form.transform.split",
	"cut":      "form.transform.cut",
}

func transformItem(env *screen.Env, kind rule.StepKind, chosen func(rule.StepKind)) *fyne.MenuItem {
	words := kind.Name
	if code, known := transformWords[kind.Name]; known {
		words = env.T(code)
	}
	return fyne.NewMenuItem(words, func() { chosen(kind) })
}

// transformItems begin with the table of values. chosen gets the text of any other step.
func (s *mappingStep) transformItems(table func(), chosen func(rule.StepKind)) []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem(s.env.T("values.open_table"), table)}
	for _, kind := range rule.Transforms {
		if kind.Name != "map" {
			items = append(items, transformItem(s.env, kind, chosen))
		}
	}
	return items
}

// transformMenu adds a transform. One that takes arguments opens the row, so that they can be typed.
func (s *mappingStep) transformMenu(under fyne.CanvasObject, i int) {
	row := s.edited.in.Mapping[i]
	set := func(transform rule.Transform) {
		row.Transform = transform
		s.editor.setRow(i, row)
	}
	items := s.transformItems(func() { s.editor.mapValues(row, set) }, func(kind rule.StepKind) {
		if row.Transform = row.Transform.Then(rule.Transform(kind.Example)); kind.Example == kind.Name {
			s.editor.setRow(i, row)
		} else {
			s.editRow(i, row)
		}
	})
	if row.Transform != "" {
		items = append([]*fyne.MenuItem{
			fyne.NewMenuItem(s.env.T("form.transform.edit"), func() { s.editRow(i, row) }),
			fyne.NewMenuItem(s.env.T("form.transform.none"), func() { set("") }),
			fyne.NewMenuItemSeparator(),
		}, items...)
	}
	form.ShowMenu(s.env, under, items...)
}

func (s *mappingStep) ownerMenu(under fyne.CanvasObject, i int) {
	row := s.edited.in.Mapping[i]
	var items []*fyne.MenuItem
	for _, owner := range s.editor.owners() {
		items = append(items, &fyne.MenuItem{Label: owner.Label, Checked: owner.Value == ownerValue(row.Owner), Action: func() {
			row.Owner = rule.Owner(owner.Value)
			s.editor.setRow(i, row)
		}})
	}
	form.ShowMenu(s.env, under, items...)
}

// editRow shows all of a row, with what Espo would get as it is typed. i is the next index for a new row.
func (s *mappingStep) editRow(i int, row rule.MappingRow) {
	if row.Field == "" && i < len(s.edited.in.Mapping) {
		s.editor.pickField(row, func(name string) { s.setField(i, name) })
		return
	}
	env, result := s.env, kit.NewNotice(look.Info, "")
	var transform *widget.Entry
	table := func() { s.editor.mapValues(row, func(t rule.Transform) { transform.SetText(string(t)) }) }
	try := s.rowChecker(i, &row, result, table)
	changed := env.Debounce(try)
	f := form.New(env, changed)
	transform = f.Entry(string(row.Transform), env.T("form.transform.none"), func(text string) { row.Transform = rule.Transform(strings.TrimSpace(text)) })
	add := env.Menu(env.T("form.add"), s.transformItems(table, func(kind rule.StepKind) {
		transform.SetText(string(row.Transform.Then(rule.Transform(kind.Example))))
	})...)
	field := s.editor.espo.field(row.Field)
	onBad := form.Coded(env, "", "correct.on_bad_usual", string(rule.SkipCell), "correct.on_bad_skip", string(rule.RejectRow), "correct.on_bad_reject")
	whenAbsent := s.whenAbsentField(f, &row)
	content := kit.Column(
		s.originField(f, &row, result),
		f.Field("transform", "form.row.transform", kit.Spread(transform, add), "form.row.transform_hint"),
		s.totalFields(f, field, &row, changed),
		whenAbsent,
		f.Field("owner", "form.map.owner", f.Choice(s.editor.owners(), ownerValue(row.Owner), func(owner string) { row.Owner = rule.Owner(owner) }), ""),
		f.Field("required", "form.row.required", f.Flag("form.row.required_about", &row.Required), ""),
		f.Field("volatile", "suspect.form.volatile", f.Flag("suspect.form.volatile_about", &row.Volatile), ""),
		s.lookupField(f, field, &row),
		f.Field("on_bad", "correct.on_bad", f.Choice(onBad, string(row.OnBad), func(choice string) { row.OnBad = rule.OnBad(choice) }), ""))
	if rule.Repeatable(row.Field) {
		content.Objects = slices.Insert(content.Objects, 1, s.typeField(f, field, &row))
	}
	// The result stands by the choices that make it, where no scrolling is needed.
	if at := slices.Index(content.Objects, whenAbsent); row.Value == "" {
		content.Objects = slices.Insert(content.Objects, at, fyne.CanvasObject(result))
	}
	try()
	remove := kit.Button(env.T("form.row.remove"), nil, func() { s.editor.removeRow(i) })
	remove.Hidden = i == len(s.edited.in.Mapping)
	env.AskWide(strings.TrimPrefix(row.Column+" › "+field.Label, " › "), content, remove, kit.Primary(env.T("form.apply"), nil, func() { s.editor.setRow(i, row) }))
}

// rowChecker gives the function that shows what Espo would get from a row that is being edited, and how the whole
// input fares in it. table opens the row's table of values.
func (s *mappingStep) rowChecker(i int, edited *rule.MappingRow, result *kit.Notice, table func()) func() {
	type answer struct {
		first []report.Tried
		fit   report.Fit
	}
	env, rowTries := s.env, new(tries)
	return func() {
		in, row, sample := s.editor.current(), *edited, s.editor.sampler.Sample
		in.Mapping = slices.Replace(in.Mapping, i, min(i+1, len(in.Mapping)), row)
		rowTries.drop()
		for _, problem := range in.Problems() {
			if at, why, ok := rowProblem(problem); ok && at == i {
				env.ShowErrorIn(result, why)
				return
			}
		}
		tryAll(s.editor, rowTries, func(ctx context.Context, input *engine.Input) (a answer, err error) {
			if a.first, err = env.App.Engine.TryRows(ctx, in, row, sample, shownResults(row)); len(a.first) > 0 {
				a.fit, err = env.App.Engine.FitRow(ctx, in, row, input)
			}
			return a, err
		}, func(t tried[answer], err error) {
			if env.ShowErrorIn(result, err); err != nil || len(t.value.first) == 0 {
				return
			}
			field, v := s.editor.espo.field(row.Field), verdictOf(t.value.fit, 0)
			tone, said := v.sentence(field.Target != "")
			if !t.final && !v.fails() {
				said = report.Say("fit.checking_all")
			}
			var remedies []fyne.CanvasObject
			if len(valuemap.Options(env, field)) > 0 {
				remedies = append(remedies, kit.Button(env.T("values.open_table"), nil, table))
			}
			result.Set(tone, strings.TrimSpace(s.firstResults(row, t.value.first)+"\n"+env.Say(said)), remedies...)
		})
	}
}

// typeField offers Espo's types for a phone number. An address has none there, so any word will do.
func (s *mappingStep) typeField(f *form.Form, field report.Field, row *rule.MappingRow) fyne.CanvasObject {
	if len(field.Types) == 0 {
		return f.Field("type", "form.row.type", f.Text(&row.Type, "PEC"), "form.row.type_hint")
	}
	current := row.Type
	if i := slices.IndexFunc(field.Types, func(kind string) bool { return strings.EqualFold(kind, row.Type) }); i >= 0 {
		current = field.Types[i]
	}
	options := append(form.Coded(s.env, "", "form.row.type_usual"), form.Plain(field.Types...)...)
	return f.Field("type", "form.row.type", f.Choice(options, current, func(kind string) { row.Type = kind }), "form.row.type_hint")
}

// lookupField asks how a link finds its record or, of any other field, whether two records may share a value.
func (s *mappingStep) lookupField(f *form.Form, field report.Field, row *rule.MappingRow) fyne.CanvasObject {
	env := s.env
	if field.Target != "" {
		options := form.Coded(env, "", "form.row.by_name")
		for _, lender := range s.editor.lenders(field.Target) {
			lender.Label = env.Say(report.Say("form.row.by_code").With("name", lender.Label))
			options = append(options, lender)
		}
		if in := s.editor.current(); field.Target == in.Entity && in.KeyOf == "" && in.ID != "" {
			options = append(options, form.Coded(env, in.ID, "form.row.by_own_code")...)
		}
		hint := ""
		if field.Type == "linkMultiple" {
			hint = "form.row.several_hint"
		}
		return f.Field("key_of", "form.row.lookup", f.Choice(options, row.KeyOf, func(id string) {
			if row.KeyOf = id; id == s.editor.current().ID {
				s.edited.in.ID = id // a new integration's id would otherwise follow its name
			}
		}), hint)
	}
	options := form.Coded(env, "", "form.row.unique_usual",
		"true", "form.row.unique_on", "false", "form.row.unique_off")
	current := ""
	if row.Unique != nil {
		current = strconv.FormatBool(*row.Unique)
	}
	return f.Field("unique", "form.row.unique", f.Choice(options, current, func(value string) {
		if row.Unique = nil; value != "" {
			row.Unique = new(value == "true")
		}
	}), "")
}

func constant(value string) rule.Transform {
	return rule.Transform("constant(" + rule.Quoted(value) + ")")
}

func (s *mappingStep) addConstant() {
	s.editor.pickField(rule.MappingRow{}, func(name string) {
		env, field, value := s.env, s.editor.espo.field(name), ""
		f := form.New(env, func() {})
		entry := f.Text(&value, "")
		var input fyne.CanvasObject = entry
		if options := valuemap.Options(env, field); len(options) > 0 {
			input = f.Pick(options, &value)
		}
		hint := kit.Muted(env.T("form.row.constant_hint"))
		env.Ask(field.Label, kit.Column(hint, input), kit.Primary(env.T("form.add"), nil, func() {
			s.edited.in.Mapping = slices.Insert(s.edited.in.Mapping, 0, rule.MappingRow{Transform: constant(value)})
			s.setField(0, name)
		}))
		if input == entry {
			env.Window.Canvas().Focus(entry)
		}
	})
}

// addColumn is for a source that has shown no sample, or a column that fills two fields.
func (s *mappingStep) addColumn() {
	env, column := s.env, ""
	input := s.editor.columnInput(form.New(env, func() {}), "", "", func(chosen string) { column = chosen })
	env.Ask(env.T("form.row.which_column"), input, kit.Primary(env.T("form.editor.next"), nil, func() {
		s.editor.pickField(rule.MappingRow{Column: column}, func(name string) {
			s.edited.in.Mapping = slices.Insert(s.edited.in.Mapping, 0, rule.MappingRow{Column: column})
			s.setField(0, name)
		})
	}))
}
