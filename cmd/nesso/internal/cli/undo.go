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
		p.out.Say(engine.ErrNothingToUndo)
		return p.out.Answer(report.Undo{})
	})
	c.Flags().BoolVar(&preview, "preview", false, p.out.Text(report.Say("cli.flag.undo_preview")))
	return c
}

func (p *program) undo(ctx context.Context, id string) error {
	undone, err := p.app.Engine.Undo(ctx, id, p.runOptions())
	if err != nil {
		return err
	}
	p.out.Say(undone.Sentences()...)
	p.out.Next(report.Say("cli.next.pause"), "pause", id)
	return p.out.Answer(undone)
}

func (p *program) previewUndo(ctx context.Context, id string) error {
	result, err := p.app.Engine.PreviewUndo(ctx, id, p.runOptions())
	if err != nil {
		return err
	}
	defer result.Close()
	return p.out.UndoPreview(id, result)
}
