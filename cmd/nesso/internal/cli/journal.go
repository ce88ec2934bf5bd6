package cli

import (
	"context"
	"strings"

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
	c.Flags().UintVar(&limit, "limit", journalEntries, p.text(report.Say("cli.flag.limit").Num("default", journalEntries)))
	c.Flags().BoolVar(&idle, "idle", false, p.text(report.Say("cli.flag.idle")))
	return c
}

func (p *program) journal(ctx context.Context, filter engine.JournalFilter) error {
	runs, err := p.app.Journal(ctx, filter)
	if err != nil {
		return err
	}
	if len(runs) == 0 && filter.Integration != "" {
		if _, err := p.integration(ctx, filter.Integration); err != nil {
			return err
		}
	}
	if len(runs) == 0 {
		p.say(report.Say("cli.journal.empty"))
	}
	for i, run := range runs {
		if i > 0 {
			p.screen.Blank()
		}
		words := []string{p.when(run.Started), run.Integration, p.text(run.Kind.Label()), p.text(run.Status.Label())}
		if run.Automatic {
			words = append(words, p.text(report.Say("cli.journal.automatic")))
		}
		if run.Undoable {
			words = append(words, p.text(report.Say("cli.journal.undoable")))
		}
		p.screen.Heading(strings.Join(words, " · "))
		for _, line := range run.Lines {
			p.screen.Item(line)
		}
	}
	return p.answer(object{"journal": list(runs)})
}

func (p *program) historyCommand() *cobra.Command {
	return p.command("history ID KEY", report.Say("cli.about.history"), func(ctx context.Context, args []string) error {
		writes, err := p.app.History(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		table := p.table(report.Say("cli.column.when"), report.Say("cli.column.undone"), report.Say("cli.column.action"),
			report.Say("cli.column.field"), report.Say("cli.column.before"), report.Say("cli.column.after"))
		for _, write := range writes {
			lead := []string{p.when(write.At), p.yesNo(write.Undone)}
			if len(write.Changes) == 0 {
				table.Add(append(lead, p.text(write.Action.Label()))...)
			}
			p.addChanges(table, lead, write.Changes)
		}
		table.Print()
		if len(writes) == 0 {
			p.say(report.Say("cli.journal.no_history").With("key", args[1]))
		}
		return p.answer(object{"history": list(writes)})
	})
}

func (p *program) forgetCommand() *cobra.Command {
	return p.command("forget ID KEY", report.Say("cli.about.forget"), func(ctx context.Context, args []string) error {
		writes, err := p.app.History(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		if err := p.app.Forget(ctx, args[0], args[1]); err != nil {
			return err
		}
		if len(writes) == 0 {
			defer p.say(report.Say("cli.journal.check_code").With("key", args[1]))
		}
		return p.done(report.Say("cli.journal.forgotten").With("key", args[1]))
	})
}
