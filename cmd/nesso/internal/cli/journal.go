package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

const journalEntries = 20

func (p *program) journalCommand() *cobra.Command {
	var limit uint
	var idle bool
	c := p.command("journal [ID]", report.Say("cli.about.journal"), func(ctx context.Context, args []string) error {
		filter := engine.JournalFilter{SkipIdle: !idle, Limit: int(limit)}
		if len(args) > 0 {
			filter.Integration = args[0]
		}
		return p.journal(ctx, filter)
	})
	c.Flags().UintVar(&limit, "limit", journalEntries, p.out.Text(report.Say("cli.flag.limit").Num("default", journalEntries)))
	c.Flags().BoolVar(&idle, "idle", false, p.out.Text(report.Say("cli.flag.idle")))
	return c
}

func (p *program) journal(ctx context.Context, filter engine.JournalFilter) error {
	runs, err := p.app.Engine.Journal(ctx, filter)
	if err != nil {
		return err
	}
	if len(runs) == 0 && filter.Integration != "" {
		if _, err := p.integration(ctx, filter.Integration); err != nil {
			return err
		}
	}
	labels := map[string]func(string) string{}
	for _, run := range runs {
		labels[run.Integration] = p.fieldLabel(ctx, run.Integration)
	}
	return p.out.Journal(runs, labels)
}

func (p *program) historyCommand() *cobra.Command {
	return p.command("history ID KEY", report.Say("cli.about.history"), func(ctx context.Context, args []string) error {
		writes, err := p.app.Engine.History(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		return p.out.History(args[1], writes)
	})
}

func (p *program) forgetCommand() *cobra.Command {
	return p.command("forget ID KEY", report.Say("cli.about.forget"), func(ctx context.Context, args []string) error {
		writes, err := p.app.Engine.History(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		if err := p.app.Engine.Forget(ctx, args[0], args[1]); err != nil {
			return err
		}
		if len(writes) == 0 {
			defer p.out.Say(report.Say("cli.journal.check_code").With("key", args[1]))
		}
		return p.out.Done(report.Say("cli.journal.forgotten").With("key", args[1]))
	})
}
