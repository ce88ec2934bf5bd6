package setup

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

func (s *settings) alertsCard() fyne.CanvasObject {
	env, first := s.env, len(s.typed)
	read := func(_ context.Context, env *screen.Env) ([]report.Message, error) {
		return env.App.UndeliveredAlerts(), nil
	}
	faults, refresh := redrawing(env, read, func(faults []report.Message) fyne.CanvasObject {
		return kit.NewNotice(look.Bad, env.Sentences(faults))
	})
	s.refreshes = append(s.refreshes, refresh)
	securities := append(form.Coded(env, "", "form.mail.by_port"), form.Option{Value: "starttls", Label: "STARTTLS"}, form.Option{Value: "tls", Label: "TLS"})
	rows := []fyne.CanvasObject{
		s.flag("alert_desktop", "form.set.alert_desktop", "form.set.alert_desktop_hint", s.AlertDesktop),
		s.secret("alert_url", "form.set.alert_url", "form.set.alert_url_hint", func(now report.Settings) report.SecretPlace { return now.AlertURL }),
		kit.Stack(2, kit.Strong(env.T("form.mail.title")), kit.Muted(env.T("form.mail.about"))),
		s.entry("mail_server", "form.mail.server", "", s.MailServer, "smtp.example.com:587"),
		s.choice("mail_security", "form.mail.security", "", s.MailSecurity, securities, nil),
		s.entry("mail_user", "form.mail.user", "form.mail.user_hint", s.MailUser, ""),
		s.secret("mail_password", "form.mail.password", "", func(now report.Settings) report.SecretPlace { return now.MailPassword }),
		s.entry("mail_from", "form.mail.from", "form.mail.from_hint", s.MailFrom, ""),
		s.entry("mail_to", "form.mail.to", "", s.MailTo, "anna@example.com, it@example.com"),
		s.entry("morning_mail", "form.mail.morning", "form.mail.morning_hint", s.MorningMail, "07:00"),
	}
	entries, outcome := s.typed[first:], kit.NewNotice(look.Good, "")
	test := kit.Button(env.T("form.set.test_alert"), theme.MailSendIcon(), func() {
		outcome.Set(look.Good, "")
		saveAll(entries, func() { s.testAlert(outcome) })
	})
	return kit.Card(env.T("form.set.alerts"), append(rows, kit.NewField("", kit.Stack(look.GapSmall, kit.Row(test), outcome, faults), ""))...)
}

// saveAll saves what has been typed, in order, so that a test tries what is on the screen.
func saveAll(entries []typedSetting, then func()) {
	for i, entry := range entries {
		if entry.unsaved() {
			entry.save(func() { saveAll(entries[i+1:], then) })
			return
		}
	}
	then()
}

func (s *settings) testAlert(outcome *kit.Notice) {
	env := s.env
	screen.Work(env, env.T("form.set.test_alert"), func(ctx context.Context, _ func(report.Progress)) (struct{}, error) {
		return struct{}{}, env.App.TestAlert(ctx, env.Lang)
	}, func(_ struct{}, err error) {
		if env.ShowErrorIn(outcome, err); err == nil {
			outcome.Set(look.Good, env.T("form.set.alert_sent"))
		}
	})
}
