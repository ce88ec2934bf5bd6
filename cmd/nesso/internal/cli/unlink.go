package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

func (p *program) unlinkCommand() *cobra.Command {
	var yes bool
	c := p.command("unlink ID KEY", report.Say("cli.about.unlink"), func(ctx context.Context, args []string) error {
		return p.unlink(ctx, args[0], args[1], yes)
	})
	p.yesFlag(c, &yes)
	return c
}

func (p *program) unlink(ctx context.Context, id, key string, yes bool) error {
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	result, err := p.app.Engine.PreviewUnlink(ctx, id, key, p.runOptions())
	if err != nil && !errors.Is(err, engine.ErrNothingToRewind) {
		return err
	}
	if p.aboutToAsk(yes); err == nil {
		defer result.Close()
		if err := p.out.Forecast(report.RewindRun, result, true); err != nil {
			return err
		}
	}
	if err := p.confirm(ctx, yes, report.Say("link.cli.ask_unlink").With("key", key)); err != nil {
		return err
	}
	done, err := p.app.Engine.Unlink(ctx, id, key, p.runOptions())
	if err != nil {
		return p.tookBack(id, report.RewindRun, done, err)
	}
	if done.Any() {
		p.out.Say(done.Outcome(report.RewindRun)...)
	}
	defer p.suggestPreview(ctx, id, runFlags{})
	return p.out.Done(report.Say("link.cli.unlinked").With("key", key), p.out.UndoKeys(report.RewindRun, done))
}
