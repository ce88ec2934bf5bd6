package setup

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/connection"
	"nesso/ui/internal/setup/form"
)

// settings saves each choice at once, and each typed value with the button that appears beside it.
type settings struct {
	report.Settings
	env     *screen.Env
	form    *form.Form
	atLogin bool
	typed   []typedSetting
	// refreshes redraw the parts that hold nothing typed.
	refreshes []func()
}

// typedSetting is an entry. save calls then only if the value was taken.
type typedSetting struct {
	unsaved func() bool
	save    func(then func())
}

// Settings holds what applies to all integrations.
func Settings(env *screen.Env) screen.Screen {
	s := &settings{env: env, form: form.New(env, func() {})}
	body, _ := redrawing(env, func(ctx context.Context, env *screen.Env) (_ *settings, err error) {
		s.atLogin = app.StartsAtLogin()
		s.Settings, err = env.App.Engine.Settings(ctx)
		return s, err
	}, (*settings).draw)
	return screen.Screen{
		Content: kit.ScrollPage(env.T("ui.nav.settings"), "", body),
		Refresh: func() {
			for _, refresh := range s.refreshes {
				refresh()
			}
		},
		Unsaved: func() bool { return slices.ContainsFunc(s.typed, func(t typedSetting) bool { return t.unsaved() }) },
	}
}

func (s *settings) draw() fyne.CanvasObject {
	standing, refresh := redrawing(s.env, readState, func(now app.State) fyne.CanvasObject {
		return kit.Column(s.espoCard(now.Overview.Espo), switchesCard(s.env, now.Overview.Switches))
	})
	s.refreshes = append(s.refreshes, refresh)
	return kit.Column(s.lookCard(), standing, s.runsCard(), s.alertsCard(), s.modelCard(), s.dataCard())
}

func (s *settings) set(name, value string, done func()) {
	s.env.Do(func(ctx context.Context) error { return s.env.App.Engine.Set(ctx, name, value) }, done)
}

func (s *settings) choice(name, label, hint, current string, options []form.Option, done func()) fyne.CanvasObject {
	return s.form.Field(name, label, kit.Row(kit.Wide(280, s.form.Choice(options, current, func(value string) { s.set(name, value, done) }))), hint)
}

func flagValue(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

func (s *settings) flag(name, label, hint string, on bool) fyne.CanvasObject {
	return form.Explained(s.form.Check(label, on, func(on bool) { s.set(name, flagValue(on), nil) }), s.env.T(hint))
}

// entry edits a setting that is typed. Its hint also says what to type when the value is refused.
func (s *settings) entry(name, label, hint, saved, placeholder string) *kit.Field {
	entry := kit.Entry(placeholder)
	entry.Text = saved
	save := kit.Primary(s.env.T("ui.save"), nil, nil)
	field := s.form.Field(name, label, kit.Spread(entry, save), hint)
	unsaved := func() bool { return entry.Text != saved }
	entry.OnChanged = func(string) {
		kit.ShowIf(unsaved(), save)
		field.SetError("")
	}
	store := func(then func()) {
		value := entry.Text
		s.try(name, value, field, func() {
			saved = value
			entry.OnChanged(value)
			then()
		})
	}
	s.typed, save.Hidden = append(s.typed, typedSetting{unsaved, store}), true
	save.OnTapped = func() { store(func() {}) }
	entry.OnSubmitted = func(string) { save.OnTapped() }
	return field
}

// try saves a value, or says beside its field why not.
func (s *settings) try(name, value string, field *kit.Field, done func()) {
	env := s.env
	var refused error
	env.Do(func(ctx context.Context) error {
		refused = env.App.Engine.Set(ctx, name, value)
		return nil
	}, func() {
		switch {
		case refused == nil:
			done()
			env.Toast(env.T("form.set.saved"))
		case report.Explain(refused).Code == "setting.bad_value":
			field.SetError(env.Say(*report.Explain(refused).Cause))
		default:
			field.SetError(env.Explain(refused))
		}
	})
}

// secret takes a setting that is never shown again. place reads where it is kept.
func (s *settings) secret(name, label, hint string, place func(report.Settings) report.SecretPlace) *kit.Field {
	env, entry := s.env, kit.Entry("")
	entry.Password = true
	var field *kit.Field
	store := func(value string) { s.try(name, value, field, func() { entry.SetText("") }) }
	s.typed = append(s.typed, typedSetting{func() bool { return entry.Text != "" }, func(then func()) {
		s.try(name, entry.Text, field, func() {
			entry.SetText("")
			then()
		})
	}})
	read := func(ctx context.Context, env *screen.Env) (report.Settings, error) {
		return env.App.Engine.Settings(ctx)
	}
	standing, refresh := redrawing(env, read, func(now report.Settings) fyne.CanvasObject {
		remove := kit.Subtle(env.T("form.secret.remove"), nil, func() { store("") })
		remove.Hidden = place(now) == ""
		return kit.Row(connection.SecretChip(env, place(now)), remove)
	})
	s.refreshes = append(s.refreshes, refresh)
	save := kit.Primary(env.T("ui.save"), nil, func() { store(entry.Text) })
	save.Hidden = true
	entry.OnChanged = func(text string) {
		kit.ShowIf(text != "", save)
		field.SetError("")
	}
	entry.OnSubmitted = func(text string) {
		if text != "" {
			store(text)
		}
	}
	field = s.form.Field(name, label, kit.Stack(look.GapTiny, kit.Spread(entry, save), standing), hint)
	return field
}
