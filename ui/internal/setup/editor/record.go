package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// recordStep is the second step: which entity, and the columns that identify a record.
type recordStep struct {
	editor *editor
	env    *screen.Env
	form   *form.Form
	edited *state
}

func (s *recordStep) build() fyne.CanvasObject {
	env, f := s.env, s.form
	var entities []form.Option
	for _, entity := range s.editor.espo.entities {
		entities = append(entities, form.Option{Value: entity.Name, Label: entity.Label})
	}
	slices.SortFunc(entities, func(a, b form.Option) int { return strings.Compare(a.Label, b.Label) })
	choice := f.ChoiceOr("form.record.waiting", entities, s.edited.in.Entity, s.setEntity)
	name := f.Field("name", "ui.col.name", f.Text(&s.edited.in.Name, s.edited.in.ID), "form.record.name_hint")
	if s.editor.outbound() {
		entity := f.Field("entity", "form.record.leaving", choice, "")
		return scrolling(s.editor.espoNotice(), kit.Card("", name, entity, s.unpreparedNotice(), s.whichField()), s.idFold())
	}
	entity := f.Field("entity", "form.record.entity", choice, "form.record.entity_hint")
	identity := f.Field("identity", "form.record.identity",
		f.Several((*[]string)(&s.edited.in.Identity), 1, "form.record.add_column", s.identityInput),
		"form.record.identity_hint")
	proposed := kit.NewNotice(look.Good, "")
	s.editor.onChange = func() {
		if risks := engine.IdentityRisk(s.edited.in); len(risks) > 0 {
			proposed.Set(look.Warn, env.Sentences(risks))
		} else if proposed.Set(look.Good, ""); s.editor.untouched() && s.edited.in.Entity != "" && len(s.edited.in.Identity) > 0 {
			proposed.Set(look.Good, env.T("form.record.proposed"))
		}
	}
	return scrolling(s.editor.espoNotice(), proposed, kit.Card("", name, entity, s.unpreparedNotice(), identity), s.idFold())
}

func (s *recordStep) unpreparedNotice() fyne.CanvasObject {
	entity := s.editor.espo.entity(s.edited.in.Entity)
	if entity.Name == "" || entity.Prepared {
		return kit.Stack(0)
	}
	said := report.Say("form.record.unprepared")
	return kit.NewNotice(look.Warn, s.env.Say(said.With("entity", entity.Label)), kit.Button(s.env.T("form.record.prepare"), nil, s.env.Go.ConnectEspo))
}

func (s *recordStep) idFold() fyne.CanvasObject {
	if !s.editor.isNew {
		return kit.Stack(0)
	}
	// The rows that link by the integration's own codes follow its id.
	var own []int
	for i, row := range s.edited.in.Mapping {
		if row.KeyOf == s.editor.current().ID {
			own = append(own, i)
		}
	}
	setID := func(id string) {
		s.edited.in.ID = strings.TrimSpace(id)
		for i := range s.edited.in.Mapping {
			if slices.Contains(own, i) {
				s.edited.in.Mapping[i].KeyOf = s.editor.current().ID
			}
		}
	}
	title, label, hint := "form.record.id_title", "form.record.id", "form.record.id_hint"
	if s.editor.outbound() { // it gives no keys
		title, label, hint = "outbound.form.id", "outbound.form.id", "outbound.form.id_hint"
	}
	id := s.form.Field("id", label, s.form.Entry(s.edited.in.ID, s.editor.current().ID, setID), hint)
	return form.Fold(s.env.T(title), s.env.T("form.record.id_summary"), s.edited.in.ID != "", id)
}

// setEntity keeps a mapping that a person has changed, whose rows then say which fields the new entity lacks.
func (s *recordStep) setEntity(name string) {
	s.edited.in.Entity, s.editor.espo.fields = name, nil
	s.editor.askEspo()
}

func (s *recordStep) identityInput(current string, set func(string)) fyne.CanvasObject {
	cells := kit.Muted(s.editor.cellsOf(current)).OneLine()
	return kit.Shares([]float32{3, 2}, s.editor.columnInput(s.form, current, "", func(column string) {
		set(column)
		cells.SetText(s.editor.cellsOf(column))
	}), cells)
}
