package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) retriesCommand() *cobra.Command {
	return p.command("retries ID", report.Say("cli.about.retries"), func(ctx context.Context, args []string) error {
		retries, err := p.app.Retries(ctx, args[0])
		if err != nil {
			return err
		}
		settings, err := p.app.Settings(ctx)
		if err != nil {
			return err
		}
		table := p.table(report.Say("cli.column.key"), report.Say("cli.column.state"), report.Say("cli.column.attempts"), report.Say("cli.column.next"))
		for _, retry := range retries {
			next := nothing
			if retry.State == report.RetryWaiting {
				next = p.when(retry.NextAt)
			}
			table.Add(retry.Key, p.text(retry.State.Label()), p.lang.Number(retry.Attempts), next)
		}
		table.Print()
		if len(retries) == 0 {
			p.say(report.Say("cli.rejects.no_retries"))
		}
		if !settings.RetryQueue {
			p.next(report.Say("cli.next.retry_queue"), "set retry_queue 1")
		}
		return p.answer(object{"retries": list(retries)})
	})
}
