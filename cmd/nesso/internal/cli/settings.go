package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
)

func (p *program) settingsCommand() *cobra.Command {
	return p.command("settings", report.Say("cli.about.settings"), func(ctx context.Context, _ []string) error {
		settings, err := p.app.Engine.Settings(ctx)
		if err != nil {
			return err
		}
		return p.out.Settings(settings)
	})
}

func (p *program) setCommand() *cobra.Command {
	return p.command("set NAME [VALUE]", report.Say("cli.about.set"), func(ctx context.Context, args []string) error {
		name := args[0]
		setting, err := settingCalled(name)
		if err != nil {
			return err
		}
		value, err := p.settingValue(ctx, args, setting.Secret)
		if err != nil {
			return err
		}
		before, err := p.app.Engine.Settings(ctx)
		if err != nil {
			return err
		}
		if err := p.app.Engine.Set(ctx, name, value); err != nil {
			return err
		}
		settings, err := p.app.Engine.Settings(ctx)
		if err != nil {
			return err
		}
		values := view.SettingValues(settings)
		if value != "" {
			defer p.suggestForAlerts(name, before, settings)
		}
		if setting.Secret {
			return p.secretKept(name, report.SecretPlace(values[name]))
		}
		return p.out.Done(view.Either(values[name] == "", report.Say("cli.settings.unset"), report.Say("cli.settings.set")).With("name", name).With("value", values[name]))
	})
}

// suggestForAlerts leads from one setting of the alerts to the next that they lack, and then to the test.
func (p *program) suggestForAlerts(name string, before, now report.Settings) {
	lacks := func(command string) { p.out.Next(report.Say("cli.next.mail"), command) }
	switch {
	case name != "alert_url" && name != "morning_mail" && !strings.HasPrefix(name, "mail_"):
	case name == "alert_url":
		p.out.Next(report.Say("cli.next.test"), "alert test")
	case before.MailPassword != "" && now.MailPassword == "":
		p.out.Say(report.Say("alert.mail.password_dropped"))
		lacks("set mail_password")
	case now.MailServer == "":
		lacks("set mail_server HOST:PORT")
	case now.MailTo == "":
		lacks("set mail_to ADDRESS")
	case now.MailUser == "" && now.MailFrom == "":
		lacks("set mail_user NAME")
	case now.MailUser != "" && now.MailPassword == "":
		lacks("set mail_password")
	default:
		p.out.Next(report.Say("cli.next.test"), "alert test")
	}
}

func settingCalled(name string) (report.Setting, error) {
	var names []string
	for _, setting := range engine.KnownSettings() {
		if setting.Name == name {
			return setting, nil
		}
		names = append(names, setting.Name)
	}
	return report.Setting{}, misuse(report.Say("setting.unknown").With("name", name).With("names", strings.Join(names, ", ")))
}

func (p *program) settingValue(ctx context.Context, args []string, secret bool) (string, error) {
	switch given := len(args) > 1; {
	case secret && !given:
		return p.wholeSecret(ctx, report.Say("cli.secret.ask").With("name", args[0]))
	case secret && args[1] != "":
		return "", misuse(report.Say("cli.settings.secret_argument").With("name", args[0]))
	case !given:
		return "", misuse(report.Say("cli.usage.missing").With("name", "VALUE"))
	}
	return args[1], nil
}
