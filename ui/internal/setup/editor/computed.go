package editor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
	"nesso/ui/internal/setup/valuemap"
)

// originOf names where a row's value comes from.
func (e *editor) originOf(row rule.MappingRow) string {
	if row.Value != "" || row.Total != "" && row.Column == "" {
		return e.env.T("form.map.computed")
	}
	return cmp.Or(row.Column, e.env.T("form.map.constant"))
}

// addComputed starts from the row that fills the field today, if there is one.
func (s *mappingStep) addComputed() {
	s.editor.pickField(rule.MappingRow{}, func(name string) {
		i, row := len(s.edited.in.Mapping), rule.MappingRow{Field: name}
		if at := slices.IndexFunc(s.edited.in.Mapping, func(other rule.MappingRow) bool { return other.Field == name }); at >= 0 {
			i, row = at, s.edited.in.Mapping[at]
		}
		start := `""`
		if row.Column != "" {
			start = reading("text", row.Column)
		}
		row.Column, row.Value = "", cmp.Or(row.Value, rule.Expression(start))
		s.editRow(i, row)
	})
}

func reading(function, column string) string { return function + "(" + strconv.Quote(column) + ")" }

// originField asks for a row's column or, right above what it gives, for its expression.
func (s *mappingStep) originField(f *form.Form, row *rule.MappingRow, result *kit.Notice) fyne.CanvasObject {
	if row.Value == "" {
		return f.Field("column", "form.row.column", s.editor.columnInput(f, row.Column, "form.row.no_column", func(column string) { row.Column = column }), "")
	}
	input := s.editor.expressionInput(f, row.Value, func(typed rule.Expression) { row.Value = typed })
	return kit.Column(f.Field("value", "form.row.value", input, "form.row.value_hint"), result)
}

// expressionInput has a menu that types a column's name at the cursor.
func (e *editor) expressionInput(f *form.Form, current rule.Expression, set func(rule.Expression)) fyne.CanvasObject {
	entry := f.Entry(string(current), "", func(text string) { set(rule.Expression(strings.TrimRight(text, " \n"))) })
	entry.MultiLine, entry.Wrapping, entry.TextStyle.Monospace = true, fyne.TextWrapWord, true
	entry.SetMinRowsVisible(2)
	entry.CursorColumn = len([]rune(current))
	var items []*fyne.MenuItem
	for _, column := range e.sampler.Sample.Columns {
		items = append(items, fyne.NewMenuItem(column, func() { e.typeInto(entry, reading("text", column)) }))
	}
	if len(items) == 0 {
		return entry
	}
	return kit.Spread(entry, kit.Stack(0, e.env.Menu(e.env.T("form.row.column"), items...)))
}

func (e *editor) typeInto(entry *widget.Entry, text string) {
	if entry.Text == `""` {
		entry.SetText("")
	}
	for _, letter := range text {
		entry.TypedRune(letter)
	}
	e.env.Window.Canvas().Focus(entry)
}

// shownResults is for how many rows of the sample a mapping row's value is shown.
func shownResults(row rule.MappingRow) int {
	if row.Value != "" || row.Total != "" {
		return 4
	}
	return 1
}

// firstResults tells what Espo would get from the first rows.
func (s *mappingStep) firstResults(row rule.MappingRow, first []report.Tried) string {
	env, field := s.env, s.editor.espo.field(row.Field)
	if shownResults(row) == 1 {
		if first[0].Err != nil {
			return "" // the verdict tells of it
		}
		return env.T("form.row.result") + " " + valuemap.Label(env, field, first[0].Value)
	}
	lines := []string{env.T("form.row.results")}
	if row.Total != "" {
		lines[0] = env.T("total.form.results")
	}
	for _, one := range first {
		got := valuemap.Label(env, field, one.Value)
		if one.Err != nil {
			got = env.Explain(one.Err)
		}
		lines = append(lines, strings.TrimPrefix(one.Key+": ", ": ")+got)
	}
	return strings.Join(lines, "\n")
}
