package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

// compareTimeout limits the check, before conflicts are listed, for those that a person has already settled in Espo.
const compareTimeout = 10 * time.Second

func (p *program) conflictCommands() *cobra.Command {
	return p.group("conflicts", report.Say("cli.about.conflicts"),
		p.command("list ID", report.Say("cli.about.conflicts_list"), p.listConflicts),
		p.command("keep-espo N...", report.Say("cli.about.conflicts_keep_espo"), p.keepEspo),
		p.command("keep-source N...", report.Say("cli.about.conflicts_keep_source"), p.keepSource),
		p.command("keep-both N...", report.Say("settle.about_both"), p.keepBoth),
		p.command("settled ID", report.Say("settle.about_settled"), p.listSettled),
		p.command("take-back N...", report.Say("settle.about_take_back"), p.takeBack),
	)
}

func (p *program) listConflicts(ctx context.Context, args []string) error {
	brief, cancel := context.WithTimeout(ctx, compareTimeout)
	defer cancel()
	p.out.Progress(report.Progress{Step: report.Say("step.comparing")})
	_ = p.app.Engine.RefreshConflicts(brief, args[0]) // the queue is worth listing when Espo is down too
	conflicts, err := p.app.Engine.Conflicts(ctx, args[0])
	if err != nil {
		return err
	}
	return p.out.Conflicts(conflicts)
}

func entryNumbers(args []string) ([]int64, error) {
	var numbers []int64
	seen := map[int64]bool{}
	for _, arg := range args {
		n, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return nil, misuse(report.Say("cli.conflicts.not_a_number").With("value", arg))
		}
		if !seen[n] {
			numbers, seen[n] = append(numbers, n), true
		}
	}
	return numbers, nil
}

func (p *program) keepEspo(ctx context.Context, args []string) error {
	numbers, err := entryNumbers(args)
	if err != nil {
		return err
	}
	if err := p.app.Engine.KeepEspo(ctx, numbers); err != nil {
		return err
	}
	return p.out.Done(report.Say("cli.conflicts.kept_espo").Count(len(numbers)), view.Object{"settled": len(numbers)})
}

func (p *program) keepSource(ctx context.Context, args []string) error {
	numbers, err := entryNumbers(args)
	if err != nil {
		return err
	}
	settled, err := p.app.Engine.KeepSource(ctx, numbers, p.runOptions())
	return p.doneInPart(report.Say("cli.conflicts.kept_source"), "settled", settled, err)
}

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
