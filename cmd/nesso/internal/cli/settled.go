package cli

import (
	"context"

	"nesso/engine/report"
)

func (p *program) keepBoth(ctx context.Context, args []string) error {
	numbers, err := entryNumbers(args)
	if err != nil {
		return err
	}
	settled, err := p.app.Engine.KeepBoth(ctx, numbers, p.runOptions())
	return p.doneInPart(report.Say("settle.kept_both"), "settled", settled, err)
}

func (p *program) listSettled(ctx context.Context, args []string) error {
	settled, err := p.app.Engine.Settled(ctx, args[0])
	if err != nil {
		return err
	}
	return p.out.Settled(settled)
}

func (p *program) takeBack(ctx context.Context, args []string) error {
	numbers, err := entryNumbers(args)
	if err != nil {
		return err
	}
	count, err := p.app.Engine.Unsettle(ctx, numbers, p.runOptions())
	return p.doneInPart(report.Say("settle.taken_back"), "taken_back", count, err)
}
