package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) retriesCommand() *cobra.Command {
	return p.command("retries ID", report.Say("cli.about.retries"), func(ctx context.Context, args []string) error {
		retries, err := p.app.Engine.Retries(ctx, args[0])
		if err != nil {
			return err
		}
		settings, err := p.app.Engine.Settings(ctx)
		if err != nil {
			return err
		}
		return p.out.Retries(retries, settings.RetryQueue)
	})
}
