package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) integration(ctx context.Context, id string) (rule.Integration, error) {
	config, err := p.app.Engine.Config(ctx)
	if err != nil {
		return rule.Integration{}, err
	}
	return app.FindIntegration(config, id)
}

// fieldLabel gives Espo's labels for an integration's sentences. JSON keeps the names, as its "field" keys do.
func (p *program) fieldLabel(ctx context.Context, id string) func(name string) string {
	if p.json {
		return nil
	}
	return p.app.FieldLabel(ctx, id, p.out.Lang)
}

func (p *program) integrationCommands() *cobra.Command {
	var yes bool
	remove := p.command("remove ID", report.Say("cli.about.integration_remove"), func(ctx context.Context, args []string) error {
		in, err := p.integration(ctx, args[0])
		if err != nil {
			return err
		}
		if err := p.confirm(ctx, yes, report.Say("cli.integration.ask_remove").With("name", in.Title())); err != nil {
			return err
		}
		if err := p.app.Engine.RemoveIntegration(ctx, in.ID); err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.integration.removed").With("name", in.Title()))
	})
	p.yesFlag(remove, &yes)
	return p.group("integration", report.Say("cli.about.integration"), remove)
}
