package connection

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// SecretChip says whether a secret is set, and where it is kept.
func SecretChip(env *screen.Env, place report.SecretPlace) fyne.CanvasObject {
	tone := map[report.SecretPlace]look.Tone{
		"": look.Quiet, report.ClearText: look.Warn, report.Sealed: look.Good, report.Keyring: look.Good,
		report.LeftOut: look.Bad,
	}[place]
	return kit.Chip(tone, nil, env.Say(place.Label()))
}

// secretField takes a new secret. The saved one is never read.
func (e *Editor) secretField(label, hint string, lines bool) *kit.Field {
	entry := widget.NewPasswordEntry()
	if lines {
		entry = multiLine("", "", 3)
	}
	entry.Text = e.secret
	entry.OnChanged = func(text string) {
		e.secret = text
		e.changed()
	}
	if e.place == "" {
		return e.form.Field("secret", label, entry, hint)
	}
	entry.PlaceHolder = e.env.T("form.secret.keep")
	remove := kit.Subtle(e.env.T("form.secret.remove"), nil, e.removeSecret)
	return e.form.Field("secret", label, kit.Stack(look.GapTiny, entry, kit.Row(SecretChip(e.env, e.place), remove)), hint)
}

func (e *Editor) removeSecret() {
	env, id := e.env, e.conn.ID
	env.ConfirmDanger(env.T("form.secret.remove_title"),
		env.T("form.secret.remove_text"), env.T("form.remove"), func() {
			env.Do(func(ctx context.Context) error { return env.App.Engine.SetSecret(ctx, id, "") }, func() {
				e.place = ""
				e.draw()
			})
		})
}

func (e *Editor) passwordOrKeyField() fyne.CanvasObject {
	swap := &widget.Check{Text: e.env.T("form.secret.use_key"), Checked: e.byKey, OnChanged: func(on bool) {
		e.byKey, e.secret = on, ""
		e.draw()
	}}
	field := e.secretField("ui.password", "", false)
	if e.byKey {
		field = e.secretField("form.secret.key", "form.secret.key_hint", true)
	}
	return kit.Stack(0, field, kit.NewField("", swap, ""))
}

func (e *Editor) hostKeyField() fyne.CanvasObject {
	state := kit.Row(kit.Chip(look.Warn, nil, e.env.T("form.host.unknown")))
	if e.conn.HostKey != "" {
		state = kit.Stack(look.GapTiny, kit.Row(kit.Chip(look.Good, nil, e.env.T("form.host.accepted"))), kit.Caption(e.conn.HostKey).Mono().OneLine())
	}
	show := kit.Button(e.env.T("form.host.show"), nil, func() { e.askHostKey(func() {}) })
	return e.form.Field("host_key", "form.host.label", kit.Spread(state, show), "")
}

// askHostKey shows the fingerprint that the server gives now, and calls then once a person has accepted it.
func (e *Editor) askHostKey(then func()) {
	if !e.check() {
		return
	}
	env, conn := e.env, e.current()
	read := func(ctx context.Context, _ func(report.Progress)) (string, error) {
		return env.App.Engine.HostKey(ctx, conn)
	}
	screen.Work(env, env.T("form.conn.testing"), read, func(key string, err error) {
		if env.ShowErrorIn(e.Fault, err); err != nil {
			return
		}
		content := kit.Column(kit.Body(env.Say(report.Say("form.host.question").With("address", conn.Address))), kit.Body(key).Mono())
		if conn.HostKey != "" && conn.HostKey != key {
			content.Add(kit.NewNotice(look.Bad, env.T("form.host.changed")))
		}
		env.Ask(env.T("form.host.label"), content, kit.Primary(env.T("form.host.accept"), nil, func() {
			e.conn.HostKey = key
			e.draw()
			then()
		}))
	})
}

func (e *Editor) tokenField() fyne.CanvasObject {
	env := e.env
	if e.place == "" {
		return kit.NewNotice(look.Info, env.T("form.token.on_save"))
	}
	address, conn := kit.Body("").Mono(), e.conn
	screen.Load(env, func(ctx context.Context) (string, error) { return env.App.CallAddress(ctx, conn) }, func(url string, err error) {
		env.ShowErrorIn(e.Fault, err)
		address.SetText(url)
	})
	renew := kit.Button(env.T("form.token.renew"), theme.ViewRefreshIcon(), func() {
		env.ConfirmDanger(env.T("form.token.renew_title"),
			env.T("form.token.renew_text"),
			env.T("ui.file.replace"), func() { issueToken(env, conn) })
	})
	return kit.Column(
		e.form.Field("call", "form.token.address", copyable(env, address), ""),
		e.form.Field("secret", "form.token.label", kit.Row(SecretChip(env, e.place), renew), ""))
}

func copyable(env *screen.Env, text *kit.Text) fyne.CanvasObject {
	return kit.Spread(text, kit.Button(env.T("ui.copy"), theme.ContentCopyIcon(), func() { env.Copy(text.String()) }))
}

// issueToken gives a saved connection a new token, and shows it this once.
func issueToken(env *screen.Env, conn rule.Connection) {
	token, address := app.NewToken(), ""
	env.Do(func(ctx context.Context) (err error) {
		if address, err = env.App.CallAddress(ctx, conn); err != nil {
			return err
		}
		return env.App.Engine.SetSecret(ctx, conn.ID, token)
	}, func() {
		var dialog *widget.PopUp
		dialog = env.WideDialog(env.T("form.token.title"), kit.Column(
			kit.NewNotice(look.Warn, env.T("form.token.once")),
			kit.NewField(env.T("form.token.address"), copyable(env, kit.Body(address).Mono()), ""),
			kit.NewField(env.T("form.token.label"), copyable(env, kit.Body(token).Mono()), env.T("form.token.how")),
		), kit.Primary(env.T("form.token.copied"), nil, func() { dialog.Hide() }))
	})
}
