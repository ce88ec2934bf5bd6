package editor

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// typeWords name Espo's commonest field types. Any other is shown as Espo spells it.
var typeWords = map[string]string{
	"varchar": "form.type.text", "text": "form.type.long_text", "wysiwyg": "form.type.long_text",
	"enum": "form.type.choice", "multiEnum": "form.type.list", "array": "form.type.list", "checklist": "form.type.list",
	"int": "form.type.whole", "float": "form.type.number", "decimal": "form.type.number",
	"currency": "form.type.amount", "bool": "form.type.yes_no", "date": "form.type.date",
	"datetime": "form.type.time", "datetimeOptional": "form.type.time", "email": "form.type.email",
	"phone": "form.type.phone", "url": "form.type.url",
	"link": "form.type.link", "linkOne": "form.type.link", "linkMultiple": "form.type.links",
}

func (e *editor) typeOf(field report.Field) string {
	words := field.Type
	if code, known := typeWords[field.Type]; known {
		words = e.env.T(code)
	}
	switch {
	case field.Type == "" && len(e.espo.fields) > 0:
		return e.env.T("form.type.unknown")
	case field.Required:
		return words + " · " + e.env.T("form.type.required")
	}
	return words
}

// pickField asks for a row's field. Return takes the first that the search finds.
func (e *editor) pickField(row rule.MappingRow, chosen func(name string)) {
	env := e.env
	table := screen.NewTable(env, kit.Col{Title: env.T("form.map.field"), Weight: 3.8}, kit.Col{Title: env.T("form.pick.type"), Weight: 2},
		kit.Col{Title: env.T("form.pick.name"), Weight: 2.7}, kit.Col{Title: env.T("form.pick.used"), Weight: 1.6})
	none := env.T("form.pick.none")
	if e.edited.in.Entity == "" {
		none = env.T("form.pick.no_entity")
	}
	table.SetEmpty(kit.Centred(420, kit.Muted(none).Centre()))
	var hide func()
	choose := func(name string) {
		hide()
		chosen(name)
	}
	search := kit.Entry(env.T("form.pick.search"))
	search.OnChanged = func(text string) { table.SetRows(e.fieldRows(text, choose)) }
	search.OnSubmitted = func(string) {
		if rows := table.Rows(); len(rows) > 0 {
			rows[0].Tapped()
		}
	}
	search.OnChanged("")
	title := env.T("form.pick.title")
	if row.Column != "" && !e.outbound() {
		title = env.Say(report.Say("form.pick.title_for").With("column", row.Column))
	}
	leaveOut := kit.Button(env.T("form.pick.leave_out"), nil, func() { chosen("") })
	leaveOut.Hidden = row.Field == "" || row.Column == "" || e.outbound()
	hide = env.AskWide(title, kit.Stack(look.GapSmall, kit.Muted(e.cellsOf(row.Column)).OneLine(), search, kit.Tall(330, table)), leaveOut).Hide
	env.Window.Canvas().Focus(search)
}

// fieldRows lists the fields that hold every word searched for, those that begin with the words first.
func (e *editor) fieldRows(search string, choose func(string)) []kit.TableRow {
	search = strings.ToLower(strings.TrimSpace(search))
	var first, rest []kit.TableRow
	for _, field := range e.espo.fields {
		text := strings.ToLower(field.Label + " " + field.Name)
		if slices.ContainsFunc(strings.Fields(search), func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		takes := e.fromVisibility(field.Name)
		if i := slices.IndexFunc(e.edited.in.Mapping, func(row rule.MappingRow) bool { return row.Field == field.Name }); i >= 0 {
			takes = e.originOf(e.edited.in.Mapping[i])
		}
		row := kit.TableRow{
			Cells:  []kit.Cell{{Text: field.Label, Bold: true}, {Text: e.typeOf(field)}, {Text: field.Name, Tone: look.Quiet}, {Text: takes, Tone: look.Quiet}},
			Tapped: func() { choose(field.Name) },
		}
		if strings.HasPrefix(text, search) {
			first = append(first, row)
		} else {
			rest = append(rest, row)
		}
	}
	return append(first, rest...)
}

// fromVisibility names what the visibility rule gives a field, if anything.
func (e *editor) fromVisibility(field string) string {
	v := cmp.Or(e.edited.in.Visibility, &rule.Visibility{})
	return map[string]string{"assignedUser": v.UserColumn, "teams": cmp.Or(v.TeamColumn, v.Team)}[field]
}

const shownSamples = 3

// columnInput chooses among the sample's columns, or takes a typed one while there is no sample.
// none is the code of the choice of no column, where there may be none.
func (e *editor) columnInput(f *form.Form, current, none string, set func(string)) fyne.CanvasObject {
	columns := e.sampler.Sample.Columns
	if e.outbound() {
		return f.Choice(e.fieldOptions(), current, set)
	}
	if len(columns) == 0 {
		return f.Entry(current, e.env.T("form.record.type_column"), func(text string) { set(strings.TrimSpace(text)) })
	}
	if i := indexOfColumn(columns, current); i >= 0 {
		current = columns[i]
	}
	options := form.Plain(slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return column == "" })...)
	if none != "" {
		options = append(form.Coded(e.env, "", none), options...)
	}
	return f.Choice(options, current, set)
}

// cellsOf gives a few different cells of a column.
func (e *editor) cellsOf(column string) string {
	sample := e.sampler.Sample
	at := indexOfColumn(sample.Columns, column)
	var cells []string
	for _, row := range sample.Rows {
		if at >= 0 && at < len(row) && len(cells) < shownSamples && strings.TrimSpace(row[at]) != "" && !slices.Contains(cells, row[at]) {
			cells = append(cells, row[at])
		}
	}
	return strings.Join(cells, " · ")
}

func (e *editor) owners() []form.Option {
	return form.Coded(e.env, "", "form.owner.source_about",
		string(rule.OwnerEspo), "form.owner.espo_about")
}

func ownerValue(owner rule.Owner) string {
	if owner == rule.OwnerSource {
		return ""
	}
	return string(owner)
}

// lenders are the other integrations that write keys on an entity's records, which key_of can name.
func (e *editor) lenders(entity string) (options []form.Option) {
	for _, other := range e.config.Integrations {
		if other.ID != e.edited.in.ID && other.Entity == entity && other.Direction != rule.Outbound && other.KeyOf == "" {
			options = append(options, form.Option{Value: other.ID, Label: other.Title()})
		}
	}
	return options
}

// setRow replaces a mapping row, or adds it when i is the next index.
func (e *editor) setRow(i int, row rule.MappingRow) {
	if i == len(e.edited.in.Mapping) {
		e.edited.in.Mapping = append(e.edited.in.Mapping, row)
	}
	e.edited.in.Mapping[i] = row
	e.mappingChanged()
}

func (e *editor) removeRow(i int) {
	e.edited.in.Mapping = slices.Delete(e.edited.in.Mapping, i, i+1)
	e.mappingChanged()
}

// mappingChanged takes out of the other rules the fields that are no longer mapped.
func (e *editor) mappingChanged() {
	e.listColumns()
	gone := func(name string) bool {
		return !slices.ContainsFunc(mapped(e.edited.in.Mapping), func(row rule.MappingRow) bool {
			return row.Field == name || strings.EqualFold(row.Column, name)
		})
	}
	e.edited.in.MatchBy, e.edited.in.WriteFields = slices.DeleteFunc(e.edited.in.MatchBy, gone), slices.DeleteFunc(e.edited.in.WriteFields, gone)
	e.edited.in.Wins = slices.DeleteFunc(e.edited.in.Wins, func(name string) bool { return !slices.Contains(e.edited.in.Filled(), name) })
	e.changed()
}
