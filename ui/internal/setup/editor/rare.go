package editor

import (
	"fyne.io/fyne/v2"

	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

func (s *rulesStep) rareFold() fyne.CanvasObject {
	env, f, in := s.env, s.form, &s.edited.in
	inUse := len(in.After) > 0 || in.KeyOf != "" || in.Only != nil || in.ChangesOnly || in.NoBulk || bool(in.WriteBack) || in.TimeZone != ""
	return form.Fold(env.T("form.rules.rare"), env.T("form.rules.rare_in"), inUse,
		s.afterField(), s.keyOfField(),
		f.Field("time_zone", "form.rare.zone", f.Text(&in.TimeZone, "Europe/Rome"), "form.rare.zone_hint"),
		kit.Line(), s.onlySection(),
		form.Explained(f.Flag("form.rare.changes", &in.ChangesOnly),
			env.T("form.rare.changes_hint")),
		form.Explained(f.Flag("form.rare.no_bulk", &in.NoBulk),
			env.T("form.rare.no_bulk_hint")),
		s.writeBackSection())
}

func (s *rulesStep) afterField() fyne.CanvasObject {
	var others []form.Option
	for _, other := range s.editor.config.Integrations {
		if other.ID != s.edited.in.ID {
			others = append(others, form.Option{Value: other.ID, Label: other.Title()})
		}
	}
	field := s.form.Field("after", "form.rare.after", s.form.SeveralOf((*[]string)(&s.edited.in.After), "form.rare.after_add", others),
		"form.rare.after_hint")
	field.Hidden = len(others) == 0
	return field
}

func (s *rulesStep) keyOfField() fyne.CanvasObject {
	env, f, lenders := s.env, s.form, s.editor.lenders(s.edited.in.Entity)
	options := append(form.Coded(env, "", "form.rare.own_keys"), lenders...)
	field := f.Field("key_of", "form.rare.key_of", f.Choice(options, s.edited.in.KeyOf, s.borrowKeys), "form.rare.key_of_hint")
	field.Hidden = len(lenders) == 0 && s.edited.in.KeyOf == ""
	return field
}

// borrowKeys sets key_of. Such an integration never creates or closes records, so those rules are turned off.
func (s *rulesStep) borrowKeys(lender string) {
	if s.edited.in.KeyOf = lender; lender != "" && (s.edited.in.Close != nil || len(s.edited.in.MatchBy) > 0 || s.edited.in.EspoID != "" || s.edited.in.KeyField != "") {
		s.edited.in.Close, s.edited.in.MatchBy, s.edited.in.EspoID, s.edited.in.KeyField = nil, nil, "", ""
		s.editor.draw()
	}
}

func (s *rulesStep) writeBackSection() fyne.CanvasObject {
	f := s.form
	return f.Section("form.back.label", "form.back.hint",
		bool(s.edited.in.WriteBack), func(on bool) { s.edited.in.WriteBack = rule.Switch(on) }, func() []fyne.CanvasObject {
			return []fyne.CanvasObject{f.Field("write_fields", "form.back.fields", f.SeveralOf((*[]string)(&s.edited.in.WriteFields), "form.match.add", s.mappedFields()), "")}
		})
}

func (s *rulesStep) portalOn() bool {
	return s.edited.in.Portal != nil && bool(s.edited.in.Portal.Enabled)
}

func (s *rulesStep) portalSection() fyne.CanvasObject {
	f := s.form
	set := func(on bool) {
		if s.edited.in.Portal == nil {
			s.edited.in.Portal = &rule.Portal{Entity: s.edited.in.Entity}
		}
		s.edited.in.Portal.Enabled = rule.Switch(on)
	}
	return f.Section("handover.switch.portal", "form.portal.hint", s.portalOn(), set, func() []fyne.CanvasObject {
		entities := form.Coded(s.env, "", "form.portal.any")
		for _, entity := range s.editor.espo.entities {
			entities = append(entities, form.Option{Value: entity.Name, Label: entity.Label})
		}
		return []fyne.CanvasObject{
			f.Field("portal_json.entity", "form.portal.entity", f.Pick(entities, &s.edited.in.Portal.Entity), ""),
			f.Field("portal_json.team", "form.portal.team", f.Text(&s.edited.in.Portal.Team, s.env.T("form.portal.any")), "form.portal.team_hint"),
		}
	})
}
