package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) closeCommands() *cobra.Command {
	return p.group("closes", report.Say("cli.about.closes"),
		p.command("list ID", report.Say("cli.about.closes_list"), p.listCloses),
		p.command("confirm ID", report.Say("cli.about.closes_confirm"), p.confirmCloses),
		p.command("decline ID", report.Say("cli.about.closes_decline"), p.declineCloses),
	)
}

func (p *program) listCloses(ctx context.Context, args []string) error {
	closes, err := p.app.Engine.Closes(ctx, args[0])
	if err != nil {
		return err
	}
	return p.out.Closes(args[0], closes)
}

func (p *program) confirmCloses(ctx context.Context, args []string) error {
	closed, err := p.app.Engine.ConfirmCloses(ctx, args[0], p.runOptions())
	if err == nil && closed > 0 {
		defer p.out.Next(report.Say("cli.next.undo"), "undo", args[0])
	}
	return p.doneInPart(report.Say("cli.closes.closed"), "closed", closed, err)
}

func (p *program) declineCloses(ctx context.Context, args []string) error {
	declined, err := p.app.Engine.DeclineCloses(ctx, args[0])
	if err != nil {
		return err
	}
	return p.out.Done(report.Say("cli.closes.declined").Count(declined), view.Object{"declined": declined})
}
