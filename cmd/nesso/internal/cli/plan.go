package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) planCommands() *cobra.Command {
	show := p.command("show", report.Say("cli.about.plan_show"), func(ctx context.Context, _ []string) error { return p.showPlan(ctx) })
	confirm := p.command("confirm ID", report.Say("cli.about.plan_confirm"), func(ctx context.Context, args []string) error {
		if err := p.app.ConfirmStep(ctx, args[0]); err != nil {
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
		if err := p.app.Save(ctx, rule.Config{Plan: list(args)}, false); err != nil {
			return err
		}
		return p.showPlan(ctx)
	})
	c.Flags().BoolVar(&none, "none", false, p.text(report.Say("cli.flag.no_plan")))
	return c
}

func (p *program) showPlan(ctx context.Context) error {
	steps, err := p.app.Plan(ctx)
	if err != nil {
		return err
	}
	table := p.table(report.Say("cli.column.number"), report.Say("cli.column.id"), report.Say("cli.column.name"),
		report.Say("cli.column.seen"), report.Say("cli.column.confirmed"), report.Say("cli.column.on"))
	for i, step := range steps {
		table.Add(strconv.Itoa(i+1), step.ID, step.Name, p.yesNo(step.PreviewSeen), p.yesNo(step.Confirmed), p.yesNo(step.On))
	}
	table.Print()
	if len(steps) == 0 {
		p.say(report.Say("cli.plan.none"))
		p.next(report.Say("cli.next.plan"), "plan set ID...")
	}
	for _, step := range steps {
		if p.suggestStep(step) {
			break
		}
	}
	return p.answer(object{"plan": list(steps)})
}

// suggestStep says whether a step has anything left to do.
func (p *program) suggestStep(step report.PlanStep) bool {
	switch {
	case !step.PreviewSeen && !step.Confirmed:
		p.next(report.Say("cli.next.preview"), "preview", step.ID)
	case !step.Confirmed:
		p.next(report.Say("cli.next.confirm_step"), "plan confirm", step.ID)
	case !step.On:
		p.next(report.Say("cli.next.turn_on"), "resume", step.ID)
	default:
		return false
	}
	return true
}
