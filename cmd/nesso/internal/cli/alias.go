package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) aliasCommands() *cobra.Command {
	return p.group("alias", report.Say("alias.about"),
		p.command("add ID KEY OTHER", report.Say("alias.about_add"), func(ctx context.Context, args []string) error {
			return p.aliasChanged(p.app.Engine.AddAlias(ctx, args[0], args[1], args[2], p.runOptions()))
		}),
		p.command("list ID", report.Say("alias.about_list"), func(ctx context.Context, args []string) error {
			aliases, err := p.app.Engine.Aliases(ctx, args[0])
			if err != nil {
				return err
			}
			return p.out.Aliases(args[0], aliases)
		}),
		p.command("remove ID KEY", report.Say("alias.about_remove"), func(ctx context.Context, args []string) error {
			return p.aliasChanged(p.app.Engine.RemoveAlias(ctx, args[0], args[1], p.runOptions()))
		}),
	)
}

func (p *program) aliasChanged(told report.Message, err error) error {
	if err != nil {
		return err
	}
	return p.out.Done(told)
}

func (p *program) moveKeysCommand() *cobra.Command {
	return p.command("move-keys ID", report.Say("cli.about.move_keys"), func(ctx context.Context, args []string) error {
		moved, err := p.app.Engine.MoveKeys(ctx, args[0], p.runOptions())
		if err == nil {
			defer p.suggestPreview(ctx, args[0], runFlags{})
		}
		return p.doneInPart(report.Say("keys.moved"), "moved", moved, err)
	})
}
