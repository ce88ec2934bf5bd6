package editor

import (
	"cmp"
	"context"
	"errors"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

const usualNight rule.Cadence = "0 2 * * *"

// nightly is the one step that leaves an integration to the scheduler. It edits with the last step's own fields.
type nightly struct {
	*editor
	before   app.State
	settings report.Settings

	desktop, login, byMail         bool
	server, user, password, mailTo string
}

// AskNightly asks, after a good run, whether to do it every night. It calls done after a yes that was saved.
func AskNightly(env *screen.Env, id string, run report.Summary, done func()) {
	n := &nightly{editor: &editor{env: env, fault: kit.NewNotice(look.Bad, "")}, login: true}
	screen.Load(env, func(ctx context.Context) (_ struct{}, err error) {
		if n.before, err = env.App.State(ctx); err == nil {
			n.settings, err = env.App.Engine.Settings(ctx)
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		if n.config = n.before.Config; err == nil {
			err = n.open(id, n.before)
		}
		if env.ShowError(err); err == nil {
			n.propose()
			n.ask(run, done)
		}
	})
}

// propose has files run as they arrive, and what has to be asked for run at night.
func (n *nightly) propose() {
	in := &n.edited.in
	n.desktop = n.settings.AlertDesktop
	if !in.Cadence.Automatic() {
		if in.Cadence = rule.OnArrival; n.outbound() || n.edited.conn.Has(rule.Query) {
			in.Cadence = usualNight
		}
	}
	if in.Expect == nil && !n.outbound() {
		in.Expect = usualExpect()
	}
}

func (n *nightly) ask(run report.Summary, done func()) {
	env := n.env
	n.form = form.New(env, func() {})
	rules := &rulesStep{n.editor, env, n.form, &n.edited}
	content := kit.Stack(look.GapSmall, kit.Body(env.Say(report.Say("nightly.ran").With("counts", run.Counts.In(env.Lang)))), n.fault,
		n.folder(run.Files), rules.cadenceFields())
	if !n.outbound() {
		content.Add(rules.expectSection())
	}
	content.Add(n.computer())
	var hide func()
	yes := kit.Primary(env.T("nightly.yes"), nil, env.Deliberate(func() {
		n.confirm(func() {
			hide()
			done()
		})
	}))
	hide = env.WideDialog(env.T("nightly.title"), content, kit.Button(env.T("ui.not_now"), nil, func() { hide() }), yes).Hide
}

// folder says where the files are awaited, since the first one often comes from somewhere else.
func (n *nightly) folder(files []string) fyne.CanvasObject {
	notice, example := kit.NewNotice(look.Info, ""), ""
	if len(files) > 0 {
		example = files[0]
	}
	var show func()
	show = func() { notice.Set(look.Info, n.env.Say(filesTaken(n.edited.conn, example)), n.folderButton(show)) }
	if n.edited.conn.Has(rule.FolderPath) && !n.outbound() {
		show()
	}
	return notice
}

// computer has what applies to all integrations: the alerts, and the start at login.
func (n *nightly) computer() fyne.CanvasObject {
	env, f := n.env, n.form
	if env.App.Practising() {
		return kit.Muted(env.T("nightly.practice"))
	}
	var mail fyne.CanvasObject = kit.Stack(0)
	if n.settings.Mails() {
		mail = kit.Muted(env.Say(report.Say("nightly.mails").With("to", n.settings.MailTo)))
	} else if n.settings.MailServer+n.settings.MailUser+n.settings.MailTo == "" && n.settings.MailPassword == "" {
		mail = f.Section("nightly.mail", "nightly.mail_hint", false, func(on bool) { n.byMail = on }, n.mailFields)
	}
	return kit.Stack(look.GapTiny, kit.Line(), kit.Even(
		form.Explained(f.Flag("form.set.login", &n.login), env.T("form.set.login_hint")),
		form.Explained(f.Flag("form.set.alert_desktop", &n.desktop), env.T("form.set.alert_desktop_hint"))), mail)
}

func (n *nightly) mailFields() []fyne.CanvasObject {
	f := n.form
	password := f.Entry(n.password, "", func(text string) { n.password = text })
	password.Password = true
	// They share one line, so that the step needs no scrolling.
	return []fyne.CanvasObject{kit.Tight(
		form.Over(n.env.T("form.mail.to"), f.Text(&n.mailTo, "anna@example.com")),
		form.Over(n.env.T("form.mail.server"), f.Text(&n.server, "smtp.example.com:587")),
		form.Over(n.env.T("form.mail.user"), f.Text(&n.user, "nesso@example.com")),
		form.Over(n.env.T("form.mail.password"), password))}
}

func (n *nightly) confirm(saved func()) {
	env, problems := n.env, n.problems()
	if n.byMail && (n.mailTo == "" || n.server == "") {
		problems = append(problems, rule.Problem{Message: report.Say("nightly.mail_needed")})
	}
	n.fault.Set(look.Bad, "")
	if rest := n.form.Show(problems); len(rest) > 0 {
		n.fault.Set(look.Bad, n.form.Say(rest[0]))
	}
	if len(problems) > 0 {
		return
	}
	s := n.prepareSave(false)
	in := s.integration()
	screen.Work(env, env.T("nightly.saving"), func(ctx context.Context, _ func(report.Progress)) (struct{}, error) {
		return struct{}{}, n.turnOn(ctx, s)
	}, func(_ struct{}, err error) {
		if err == nil {
			saved()
			env.Toast(env.Say(report.Say("nightly.on").With("name", in.Title()).Because(in.Cadence.Describe())))
		} else {
			env.ShowError(withoutEntry(err))
		}
		env.Go.Refresh()
	})
}

// turnOn saves the cadence last, so that nothing runs by itself without the alerts that were asked for.
func (n *nightly) turnOn(ctx context.Context, s saving) error {
	a := n.env.App
	if err := a.Engine.CheckSave(ctx, s.change); err != nil {
		return err
	}
	if !a.Practising() {
		if err := n.setComputer(ctx); err != nil {
			return err
		}
	}
	if err := s.do(ctx, a); err != nil || !n.before.Of(s.integration().ID).Paused {
		return err
	}
	return a.Engine.SetPaused(ctx, s.integration().ID, false)
}

func (n *nightly) setComputer(ctx context.Context) error {
	if n.byMail {
		if err := n.setMail(ctx); err != nil {
			return err
		}
	}
	desktop := "0"
	if n.desktop {
		desktop = "1"
	}
	if err := n.env.App.Engine.Set(ctx, "alert_desktop", desktop); err != nil || n.login == app.StartsAtLogin() {
		return err
	}
	return app.SetStartAtLogin(n.login)
}

// setMail keeps the mail's settings only if a test message leaves with them.
func (n *nightly) setMail(ctx context.Context) (err error) {
	a := n.env.App
	settings := [][2]string{{"mail_server", n.server}, {"mail_user", n.user}, {"mail_password", n.password}, {"mail_to", n.mailTo}}
	for _, setting := range settings {
		err = cmp.Or(err, a.Engine.Set(ctx, setting[0], setting[1]))
	}
	if err == nil {
		err = a.TestAlert(ctx, n.env.Lang)
	}
	if err == nil {
		return nil
	}
	if why := report.Explain(err); why.Code == "setting.bad_value" {
		err = *why.Cause
	}
	for _, setting := range settings {
		err = errors.Join(err, a.Engine.Set(context.WithoutCancel(ctx), setting[0], ""))
	}
	return err
}
