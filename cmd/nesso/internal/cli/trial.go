package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) trialCommands() *cobra.Command {
	return p.group("trial", report.Say("cli.about.trial"),
		p.command("up", report.Say("cli.about.trial_up"), p.startTrial),
		p.command("down", report.Say("cli.about.trial_down"), p.stopTrial),
		p.command("status", report.Say("cli.about.trial_status"), p.showTrial),
		p.resetTrialCommand(),
		p.command("log", report.Say("cli.about.trial_log"), p.showTrialLog),
	)
}

func (p *program) startTrial(ctx context.Context, _ []string) error {
	p.say(report.Say("cli.trial.starting"))
	if err := p.app.Trial().Up(ctx, p.lang, p.showProgress); err != nil {
		return err
	}
	return p.showTrial(ctx, nil)
}

func (p *program) stopTrial(ctx context.Context, _ []string) error {
	if err := p.app.Trial().Down(ctx); err != nil {
		return err
	}
	defer p.next(report.Say("cli.next.trial_up"), "trial up")
	return p.done(report.Say("cli.trial.stopped"))
}

func (p *program) showTrial(ctx context.Context, _ []string) error {
	status, err := p.app.Trial().Status(ctx)
	if err != nil {
		return err
	}
	if status.Problem != nil {
		return *status.Problem
	}
	services := []object{}
	table := p.screen.Table().EndingInProse()
	for _, service := range status.Services {
		services = append(services, object{"name": service.Name, "state": p.text(service.State), "up": service.Up})
		table.Add(service.Name, p.text(service.State))
	}
	table.Print()
	answer := object{"ready": status.Ready, "services": services, "url": status.URL, "admin": status.Admin, "password": status.Password}
	if err := p.done(status.Advice, answer); err != nil || !status.Ready {
		return err
	}
	p.screen.Line(p.text(report.Say("cli.trial.login").With("url", status.URL).With("admin", status.Admin).With("password", status.Password)))
	p.next(report.Say("cli.next.demo"), "demo")
	return nil
}

func (p *program) resetTrialCommand() *cobra.Command {
	var yes bool
	c := p.command("reset", report.Say("cli.about.trial_reset"), func(ctx context.Context, _ []string) error {
		if err := p.confirm(ctx, yes, report.Say("cli.trial.ask_reset")); err != nil {
			return err
		}
		if err := p.app.Trial().Reset(ctx); err != nil {
			return err
		}
		defer p.next(report.Say("cli.next.trial_up"), "trial up")
		return p.done(report.Say("cli.trial.reset"))
	})
	p.yesFlag(c, &yes)
	return c
}

func (p *program) showTrialLog(ctx context.Context, _ []string) error {
	log, err := p.app.Trial().Log(ctx)
	if err != nil {
		return err
	}
	if log == "" {
		p.say(report.Say("cli.trial.no_log"))
	}
	for line := range strings.Lines(log) {
		p.screen.Line(strings.TrimRight(line, "\r\n"))
	}
	return p.answer(object{"log": log})
}
