package cli

import (
	"context"

	"github.com/spf13/cobra"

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
	closes, err := p.app.Closes(ctx, args[0])
	if err != nil {
		return err
	}
	if len(closes.Rows) == 0 {
		p.say(report.Say("cli.closes.none"))
		return p.answer(closes)
	}
	p.say(report.Say("cli.closes.waiting").Count(len(closes.Rows)).With("open", p.lang.Number(closes.Open)))
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.name")).EndingInProse()
	for _, row := range closes.Rows {
		table.Add(row.Key, row.Name)
	}
	table.Print()
	p.next(report.Say("cli.next.confirm_closes"), "closes confirm", args[0])
	p.next(report.Say("cli.next.decline_closes"), "closes decline", args[0])
	return p.answer(closes)
}

func (p *program) confirmCloses(ctx context.Context, args []string) error {
	closed, err := p.app.ConfirmCloses(ctx, args[0], p.runOptions())
	if err == nil && closed > 0 {
		defer p.next(report.Say("cli.next.undo"), "undo", args[0])
	}
	return p.doneInPart(report.Say("cli.closes.closed"), "closed", closed, err)
}

func (p *program) declineCloses(ctx context.Context, args []string) error {
	declined, err := p.app.DeclineCloses(ctx, args[0])
	if err != nil {
		return err
	}
	return p.done(report.Say("cli.closes.declined").Count(declined), object{"declined": declined})
}
