package cli

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/engine/report"
)

func (p *program) serveCommand() *cobra.Command {
	return p.standalone("serve", report.Say("cli.about.serve"), func(ctx context.Context, _ []string) error {
		log := slog.New(slog.NewTextHandler(p.Stderr, nil))
		if p.json {
			log = slog.New(slog.NewJSONHandler(p.Stderr, nil))
		}
		// The folder is opened inside, since Windows wants to hear from a service before any slow work.
		err := app.RunService(ctx, p.home, func(ctx context.Context) error {
			return p.within(ctx, app.Options{Home: p.home, Practice: p.practice}, func() error {
				return p.app.Serve(ctx, app.ServeOptions{Log: log})
			})
		})
		if err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.serve.stopped"))
	})
}

func (p *program) serviceCommands() *cobra.Command {
	change := func(use string, about report.Message, do func(ctx context.Context, home string) error, done report.Message) *cobra.Command {
		return p.standalone(use, about, func(ctx context.Context, _ []string) error {
			if p.practice {
				return misuse(report.Say("cli.serve.not_for_practice"))
			}
			if err := do(ctx, p.home); err != nil {
				return err
			}
			defer p.out.Next(report.Say("cli.next.status"), "status")
			return p.out.Done(done)
		})
	}
	return p.group("service", report.Say("cli.about.service"),
		change("install", report.Say("cli.about.service_install"), app.InstallService, report.Say("cli.serve.installed")),
		change("uninstall", report.Say("cli.about.service_uninstall"), app.UninstallService, report.Say("cli.serve.uninstalled")),
	)
}

func (p *program) alertCommands() *cobra.Command {
	test := p.command("test", report.Say("cli.about.alert_test"), func(ctx context.Context, _ []string) error {
		if err := p.app.TestAlert(ctx, p.out.Lang); err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.serve.alert_sent"))
	})
	return p.group("alert", report.Say("cli.about.alert"), test)
}
