package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
)

func (p *program) correctCommand() *cobra.Command {
	var leaveOut, all bool
	c := p.command("correct ID KEY COLUMN [VALUE]", report.Say("correct.about"), func(ctx context.Context, args []string) error {
		id, correction, value := args[0], report.Correction{Key: args[1], Column: args[2], LeaveOut: leaveOut}, args[3:]
		done := report.Say("correct.done_left_out")
		if leaveOut == (len(value) > 0) {
			return misuse(report.Say("correct.value_or_flag"))
		} else if !leaveOut {
			correction.Value, done = value[0], report.Say("correct.done")
		}
		p.out.FieldLabel = p.fieldLabel(ctx, id)
		corrections := []report.Correction{correction}
		if all {
			causes, err := p.app.Engine.Causes(ctx, id)
			if err != nil {
				return err
			}
			corrections = engine.ForAllAlike(causes, correction)
		}
		if err := p.app.Engine.Correct(ctx, id, corrections...); err != nil {
			return err
		}
		if others := len(corrections) - 1; others > 0 {
			done = done.And(report.Say("cause.others_too").Count(others))
		}
		defer p.out.Next(report.Say("cli.next.run"), "run", id)
		return p.out.Done(done.With("key", correction.Key).With("column", correction.Column).With("value", correction.Value))
	})
	c.Flags().BoolVar(&leaveOut, "leave-out", false, p.out.Text(report.Say("correct.flag_leave_out")))
	c.Flags().BoolVar(&all, "all", false, p.out.Text(report.Say("cause.flag_all")))
	return c
}

func (p *program) correctionCommands() *cobra.Command {
	return p.group("corrections", report.Say("correct.about_group"),
		p.command("list ID", report.Say("correct.about_list"), p.listCorrections),
		p.command("remove ID KEY [COLUMN]", report.Say("correct.about_remove"), p.removeCorrections),
	)
}

func (p *program) listCorrections(ctx context.Context, args []string) error {
	corrections, err := p.app.Engine.Corrections(ctx, args[0])
	if err != nil {
		return err
	}
	return p.out.Corrections(args[0], corrections)
}

func (p *program) removeCorrections(ctx context.Context, args []string) error {
	cell := report.Correction{Key: args[1]}
	if column := args[2:]; len(column) > 0 {
		cell.Column = column[0]
	}
	removed, err := p.app.Engine.RemoveCorrections(ctx, args[0], cell)
	if err != nil {
		return err
	}
	return p.out.Done(report.Say("correct.removed").Count(removed), view.Object{"removed": removed})
}
