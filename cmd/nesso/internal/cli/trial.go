package cli

import (
	"context"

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
	p.out.Say(report.Say("cli.trial.starting"))
	if err := p.app.Trial().Up(ctx, p.out.Lang, p.out.Progress); err != nil {
		return err
	}
	return p.showTrial(ctx, nil)
}

func (p *program) stopTrial(ctx context.Context, _ []string) error {
	if err := p.app.Trial().Down(ctx); err != nil {
		return err
	}
	defer p.out.Next(report.Say("cli.next.trial_up"), "trial up")
	return p.out.Done(report.Say("cli.trial.stopped"))
}

func (p *program) showTrial(ctx context.Context, _ []string) error {
	status, err := p.app.Trial().Status(ctx)
	if err != nil {
		return err
	}
	if status.Problem != nil {
		return *status.Problem
	}
	return p.out.Trial(status)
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
		defer p.out.Next(report.Say("cli.next.trial_up"), "trial up")
		return p.out.Done(report.Say("cli.trial.reset"))
	})
	p.yesFlag(c, &yes)
	return c
}

func (p *program) showTrialLog(ctx context.Context, _ []string) error {
	log, err := p.app.Trial().Log(ctx)
	if err != nil {
		return err
	}
	return p.out.TrialLog(log)
}
