package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

func (p *program) undoCommand() *cobra.Command {
	var preview bool
	c := p.command("undo ID", report.Say("cli.about.undo"), func(ctx context.Context, args []string) error {
		undo := p.undo
		if preview {
			undo = p.previewUndo
		}
		if err := undo(ctx, args[0]); !errors.Is(err, engine.ErrNothingToUndo) {
			return err
		}
		p.say(engine.ErrNothingToUndo)
		return p.answer(report.Undo{})
	})
	c.Flags().BoolVar(&preview, "preview", false, p.text(report.Say("cli.flag.undo_preview")))
	return c
}

func (p *program) undo(ctx context.Context, id string) error {
	undone, err := p.app.Undo(ctx, id, p.runOptions())
	if err != nil {
		return err
	}
	p.say(undone.Sentences()...)
	p.next(report.Say("cli.next.pause"), "pause", id)
	return p.answer(undone)
}

func (p *program) previewUndo(ctx context.Context, id string) error {
	result, err := p.app.PreviewUndo(ctx, id, p.runOptions())
	if err != nil {
		return err
	}
	defer result.Close()
	if p.json {
		return p.stream(result.Undo, part{"changes", changesOf(result)})
	}
	p.screen.Heading(p.text(report.Say("cli.run.undo_preview").With("id", id)))
	p.say(report.Say("cli.run.undo_counts").Num("restored", result.Undo.Restored).Num("kept", result.Undo.Kept).Num("created", result.Undo.Created))
	if result.Undo.Duplicates > 0 {
		p.say(report.Say("undo.duplicates").Count(result.Undo.Duplicates))
	}
	if err := p.showChanges(result, unlimited); err != nil {
		return err
	}
	p.next(report.Say("cli.next.undo"), "undo", id)
	return nil
}
