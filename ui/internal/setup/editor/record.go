package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/setup/form"
)

const shownSamples = 3

func (e *editor) recordStep() fyne.CanvasObject {
	env, f := e.env, e.form
	var entities []form.Option
	for _, entity := range e.entities {
		entities = append(entities, form.Option{Value: entity.Name, Label: entity.Label})
	}
	slices.SortFunc(entities, func(a, b form.Option) int { return strings.Compare(a.Label, b.Label) })
	choice := f.ChoiceOr("form.record.waiting", entities, e.in.Entity, e.setEntity)
	name := f.Field("name", "ui.col.name", f.Text(&e.in.Name, e.in.ID), "form.record.name_hint")
	if e.outbound() {
		entity := f.Field("entity", "form.record.leaving", choice, "form.record.leaving_hint")
		return scrolling(e.espoNotice(), kit.Card("", name, entity, e.unpreparedNotice()), e.idFold())
	}
	entity := f.Field("entity", "form.record.entity", choice, "form.record.entity_hint")
	identity := f.Field("identity", "form.record.identity",
		f.Several((*[]string)(&e.in.Identity), 1, "form.record.add_column", e.identityInput),
		"form.record.identity_hint")
	proposed := kit.NewNotice(look.Good, "")
	e.onChange = func() {
		if proposed.Set(look.Good, ""); e.untouched() && e.in.Entity != "" && len(e.in.Identity) > 0 {
			proposed.Set(look.Good, env.T("form.record.proposed"))
		}
	}
	return scrolling(e.espoNotice(), proposed, kit.Card("", name, entity, e.unpreparedNotice(), identity), e.idFold())
}

func (e *editor) unpreparedNotice() fyne.CanvasObject {
	entity := e.entity()
	if entity.Name == "" || entity.Prepared {
		return kit.Stack(0)
	}
	said := report.Say("form.record.unprepared")
	return kit.NewNotice(look.Warn, e.env.Say(said.With("entity", entity.Label)), kit.Button(e.env.T("form.record.prepare"), nil, e.env.Go.ConnectEspo))
}

func (e *editor) idFold() fyne.CanvasObject {
	if !e.isNew {
		return kit.Stack(0)
	}
	id := e.form.Field("id", "form.record.id", e.form.Text(&e.in.ID, e.current().ID),
		"form.record.id_hint")
	return form.Fold(e.env.T("form.record.id_title"), e.env.T("form.record.id_summary"), e.in.ID != "", id)
}

// setEntity keeps a mapping that a person has changed, whose rows then say which fields the new entity lacks.
func (e *editor) setEntity(name string) {
	e.in.Entity, e.fields = name, nil
	e.fit()
}

func (e *editor) identityInput(current string, set func(string)) fyne.CanvasObject {
	cells := kit.Muted(e.cellsOf(current)).OneLine()
	return kit.Shares([]float32{3, 2}, e.columnInput(e.form, current, "", func(column string) {
		set(column)
		cells.SetText(e.cellsOf(column))
	}), cells)
}

// columnInput chooses among the sample's columns, or takes a typed one while there is no sample.
// none is the code of the choice of no column, where there may be none.
func (e *editor) columnInput(f *form.Form, current, none string, set func(string)) fyne.CanvasObject {
	columns := e.sampler.Sample.Columns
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
