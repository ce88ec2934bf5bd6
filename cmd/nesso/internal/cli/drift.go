package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) driftCommand() *cobra.Command {
	return p.command("drift ID", report.Say("drift.about"), func(ctx context.Context, args []string) error {
		fields, err := p.app.Engine.Drift(ctx, args[0])
		if err != nil {
			return err
		}
		return p.out.Drift(args[0], fields)
	})
}

func (p *program) createAgainCommand() *cobra.Command {
	return p.command("create-again ID", report.Say("drift.about_create_again"), func(ctx context.Context, args []string) error {
		records, err := p.app.Engine.CreateAgain(ctx, args[0])
		if err != nil {
			return err
		}
		if records.ToCreate > 0 {
			defer p.out.Next(report.Say("drift.next.run"), "run", args[0])
		}
		return p.out.Done(records.Sentence(), view.Object{"to_create": records.ToCreate, "linked": records.Linked})
	})
}

func (p *program) takeOverCommand() *cobra.Command {
	return p.command("take-over ID", report.Say("drift.about_take_over"), func(ctx context.Context, args []string) error {
		taken, err := p.app.Engine.TakeOver(ctx, args[0])
		if err != nil {
			return err
		}
		if taken {
			defer p.suggestPreview(ctx, args[0], runFlags{})
		}
		return p.out.Done(view.Either(taken, report.Say("drift.took_over"), report.Say("drift.no_rival")), view.Object{"taken_over": taken})
	})
}
