package records

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Open shows the form of one practice record. Its name narrows the search for it.
func Open(env *screen.Env, entity, id, name string) {
	var found *shape
	screen.Load(env, func(ctx context.Context) (r record, err error) {
		if found, err = readShape(ctx, env, entity); err != nil {
			return r, err
		}
		// The name may be the incoming one, which the record does not have yet.
		for _, search := range []string{name, ""} {
			list, _, err := env.App.Practice().Records(ctx, entity, found.names(), search, 0, 10*screen.PageSize)
			if err != nil {
				return r, err
			}
			if i := slices.IndexFunc(list, func(r record) bool { return r.ID == id }); i >= 0 {
				return list[i], nil
			}
		}
		return r, report.Say("ui.records.not_found")
	}, func(r record, err error) {
		if env.ShowError(err); err == nil {
			edit(env, found, r)
		}
	})
}

// edit shows a record's form. A record with no ID is a new one.
func edit(env *screen.Env, shape *shape, r record) {
	changed, fault := map[string]string{}, kit.NewNotice(look.Bad, "")
	form := kit.Stack(look.GapSmall, kit.Muted(badgeOf(r)))
	for _, field := range shape.fields {
		hint := ""
		if shape.owners[field.Name] == rule.OwnerEspo {
			hint = env.T("ui.records.espo_owns")
		}
		form.Add(kit.NewField(field.Label, input(env, field, r.Values[field.Name], func(value string) { changed[field.Name] = value }), hint))
	}
	var dialog *widget.PopUp
	save := kit.Primary(env.T("ui.save"), nil, nil)
	save.OnTapped = func() {
		save.Disable()
		values := maps.Clone(changed)
		screen.Load(env, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, env.App.Practice().Edit(ctx, shape.entity, r.ID, values)
		}, func(_ struct{}, err error) {
			save.Enable()
			if env.ShowErrorIn(fault, err); err == nil {
				dialog.Hide()
				env.Toast(env.T("ui.records.saved"))
				env.Go.Refresh()
			}
		})
	}
	title := cmp.Or(r.Values["name"], env.T("ui.records.new"))
	dialog = env.Dialog(title, kit.Column(fault, form), kit.Button(env.T("ui.cancel"), nil, func() { dialog.Hide() }), save)
}

func input(env *screen.Env, field report.Field, value string, changed func(string)) fyne.CanvasObject {
	switch field.Type {
	case "enum":
		menu := env.Select(nil, nil)
		for _, option := range field.Options {
			menu.Options = append(menu.Options, field.OptionLabel(option))
		}
		menu.Selected = field.OptionLabel(value)
		menu.OnChanged = func(string) { changed(field.Options[menu.SelectedIndex()]) }
		return menu
	case "bool":
		return &widget.Check{Checked: value == "true", OnChanged: func(on bool) { changed(strconv.FormatBool(on)) }}
	}
	entry := kit.Entry("")
	if field.Type == "text" {
		entry.MultiLine, entry.Wrapping = true, fyne.TextWrapWord
		entry.SetMinRowsVisible(2)
	}
	entry.SetText(value)
	entry.OnChanged = changed
	return entry
}
