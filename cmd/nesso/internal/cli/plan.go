package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) planCommands() *cobra.Command {
	show := p.command("show", report.Say("cli.about.plan_show"), func(ctx context.Context, _ []string) error { return p.showPlan(ctx) })
	confirm := p.command("confirm ID", report.Say("cli.about.plan_confirm"), func(ctx context.Context, args []string) error {
		if err := p.app.Engine.ConfirmStep(ctx, args[0]); err != nil {
			return err
		}
		return p.showPlan(ctx)
	})
	return p.group("plan", report.Say("cli.about.plan"), show, p.setPlanCommand(), confirm)
}

func (p *program) setPlanCommand() *cobra.Command {
	var none bool
	c := p.command("set [ID...]", report.Say("cli.about.plan_set"), func(ctx context.Context, args []string) error {
		if none != (len(args) == 0) {
			return misuse(report.Say("cli.plan.usage"))
		}
		if err := p.app.Engine.Save(ctx, rule.Config{Plan: view.List(args)}, false); err != nil {
			return err
		}
		return p.showPlan(ctx)
	})
	c.Flags().BoolVar(&none, "none", false, p.out.Text(report.Say("cli.flag.no_plan")))
	return c
}

func (p *program) showPlan(ctx context.Context) error {
	steps, err := p.app.Engine.Plan(ctx)
	if err != nil {
		return err
	}
	return p.out.Plan(steps)
}
