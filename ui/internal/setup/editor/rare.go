package editor

import (
	"fyne.io/fyne/v2"

	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

func (e *editor) rareFold() fyne.CanvasObject {
	env, f, in := e.env, e.form, &e.in
	inUse := len(in.After) > 0 || in.KeyOf != "" || in.Only != nil || in.ChangesOnly || in.NoBulk || bool(in.WriteBack) || in.TimeZone != ""
	return form.Fold(env.T("form.rules.rare"), env.T("form.rules.rare_in"), inUse,
		e.afterField(), e.keyOfField(),
		f.Field("time_zone", "form.rare.zone", f.Text(&in.TimeZone, "Europe/Rome"), "form.rare.zone_hint"),
		kit.Line(), e.onlySection(),
		form.Explained(f.Flag("form.rare.changes", &in.ChangesOnly),
			env.T("form.rare.changes_hint")),
		form.Explained(f.Flag("form.rare.no_bulk", &in.NoBulk),
			env.T("form.rare.no_bulk_hint")),
		e.writeBackSection())
}

func (e *editor) afterField() fyne.CanvasObject {
	var others []form.Option
	for _, other := range e.config.Integrations {
		if other.ID != e.in.ID {
			others = append(others, form.Option{Value: other.ID, Label: other.Title()})
		}
	}
	field := e.form.Field("after", "form.rare.after", e.form.SeveralOf((*[]string)(&e.in.After), "form.rare.after_add", others),
		"form.rare.after_hint")
	field.Hidden = len(others) == 0
	return field
}

func (e *editor) keyOfField() fyne.CanvasObject {
	env, f, lenders := e.env, e.form, e.lenders(e.in.Entity)
	var field *kit.Field
	if e.outbound() {
		options := append(form.Coded(env, "", "form.rare.any_origin"), lenders...)
		field = f.Field("key_of", "form.rare.origin", f.Pick(options, &e.in.KeyOf), "")
	} else {
		options := append(form.Coded(env, "", "form.rare.own_keys"), lenders...)
		field = f.Field("key_of", "form.rare.key_of", f.Choice(options, e.in.KeyOf, e.borrowKeys),
			"form.rare.key_of_hint")
	}
	field.Hidden = len(lenders) == 0 && e.in.KeyOf == ""
	return field
}

// borrowKeys turns off the rules about creating and closing, which a borrower never does.
func (e *editor) borrowKeys(lender string) {
	if e.in.KeyOf = lender; lender != "" && (e.in.Close != nil || len(e.in.MatchBy) > 0) {
		e.in.Close, e.in.MatchBy = nil, nil
		e.draw()
	}
}

func (e *editor) onlySection() fyne.CanvasObject {
	f := e.form
	return f.Section("form.only.label", "form.only.hint",
		e.in.Only != nil, toggle(&e.in.Only, &rule.Only{}), func() []fyne.CanvasObject {
			only := e.in.Only
			return []fyne.CanvasObject{
				f.Field("only.column", "form.only.column", e.columnInput(f, only.Column, "", func(column string) { only.Column = column }), ""),
				f.Field("only.equals", "form.only.equals", f.Text(&only.Equals, ""), ""),
			}
		})
}

func (e *editor) writeBackSection() fyne.CanvasObject {
	f := e.form
	return f.Section("form.back.label", "form.back.hint",
		bool(e.in.WriteBack), func(on bool) { e.in.WriteBack = rule.Switch(on) }, func() []fyne.CanvasObject {
			return []fyne.CanvasObject{f.Field("write_fields", "form.back.fields", f.SeveralOf((*[]string)(&e.in.WriteFields), "form.match.add", e.mappedFields()), "")}
		})
}

func (e *editor) portalOn() bool { return e.in.Portal != nil && bool(e.in.Portal.Enabled) }

func (e *editor) portalSection() fyne.CanvasObject {
	f := e.form
	set := func(on bool) {
		if e.in.Portal == nil {
			e.in.Portal = &rule.Portal{Entity: e.in.Entity}
		}
		e.in.Portal.Enabled = rule.Switch(on)
	}
	return f.Section("handover.switch.portal", "form.portal.hint", e.portalOn(), set, func() []fyne.CanvasObject {
		entities := form.Coded(e.env, "", "form.portal.any")
		for _, entity := range e.entities {
			entities = append(entities, form.Option{Value: entity.Name, Label: entity.Label})
		}
		return []fyne.CanvasObject{
			f.Field("portal_json.entity", "form.portal.entity", f.Pick(entities, &e.in.Portal.Entity), ""),
			f.Field("portal_json.team", "form.portal.team", f.Text(&e.in.Portal.Team, e.env.T("form.portal.any")), "form.portal.team_hint"),
		}
	})
}
