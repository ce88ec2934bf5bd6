package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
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
		nothing := engine.ErrNothingToUndo
		if in, err := p.integration(ctx, args[0]); err == nil && in.Direction == rule.Outbound {
			nothing = report.Say("outbound.no_undo")
		}
		p.out.Say(nothing)
		return p.out.Answer(p.out.UndoKeys(report.UndoRun, report.Undo{}))
	})
	c.Flags().BoolVar(&preview, "preview", false, p.out.Text(report.Say("cli.flag.undo_preview")))
	return c
}

func (p *program) undo(ctx context.Context, id string) error {
	undone, err := p.app.Engine.Undo(ctx, id, p.runOptions())
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	return p.tookBack(id, report.UndoRun, undone, err)
}

// tookBack says what an undo or a rewind did, also when an error left some of it undone.
func (p *program) tookBack(id string, kind report.RunKind, done report.Undo, err error) error {
	switch {
	case err == nil:
		p.out.Say(done.Sentences(kind)...)
		p.out.Next(report.Say("cli.next.pause"), "pause", id)
		if kind == report.RewindRun && done.Restored+done.Withdrawn > 0 {
			p.out.Next(report.Say("cli.next.rewind_back"), "rewind", id, "--before", strconv.FormatInt(done.Entry, 10))
		}
		return p.out.Answer(p.out.UndoKeys(kind, done))
	case done.Any():
		p.out.Say(done.Sentences(kind)...)
		return partError{err, p.out.UndoKeys(kind, done)}
	}
	return err
}

func (p *program) previewUndo(ctx context.Context, id string) error {
	result, err := p.app.Engine.PreviewUndo(ctx, id, p.runOptions())
	if err != nil {
		return err
	}
	defer result.Close()
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	defer p.out.Next(report.Say("cli.next.undo"), "undo", id)
	return p.out.UndoPreview(report.Say("cli.run.undo_preview").With("id", id), report.UndoRun, result)
}
