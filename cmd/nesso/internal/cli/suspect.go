package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
)

func (p *program) setAsideCommand() *cobra.Command {
	return p.command("set-aside ID", report.Say("cli.suspect.about_set_aside"), func(ctx context.Context, args []string) error {
		notes, err := p.app.Engine.SetAside(ctx, args[0], p.runOptions())
		if errors.Is(err, engine.ErrNoSuspect) {
			if notes, err = p.app.Engine.GiveUpLostFiles(ctx, args[0], p.runOptions()); err == nil && len(notes) == 0 {
				err = engine.ErrNoSuspect
			}
		}
		if err != nil {
			return err
		}
		last := len(notes) - 1
		p.out.Say(notes[:last]...)
		return p.out.Done(notes[last], view.Object{"notes": p.out.Texts(notes[:last]...)})
	})
}

func (p *program) recodeCommand() *cobra.Command {
	var yes, everything bool
	c := p.command("recode ID", report.Say("cli.suspect.about_recode"), func(ctx context.Context, args []string) error {
		id := args[0]
		recodes, err := p.app.Engine.PreviewRecode(ctx, id, p.runOptions())
		if err != nil {
			return err
		}
		answer := view.Object{"recoded": 0, "pairs": recodes.Pairs, "unpaired": recodes.Unpaired}
		if len(recodes.Pairs) == 0 {
			return p.out.Done(report.Say("suspect.no_pairs"), answer)
		}
		p.aboutToAsk(yes)
		p.out.Recodes(recodes, everything)
		if err := p.confirm(ctx, yes, report.Say("cli.suspect.ask_recode")); err != nil {
			return err
		}
		p.out.Screen.Blank()
		moved, err := p.app.Engine.Recode(ctx, id, recodes.Pairs, p.runOptions())
		if err != nil {
			return p.doneInPart(report.Say("suspect.keys_moved"), "recoded", moved, err)
		}
		defer p.out.Next(report.Say("cli.next.preview"), "preview", id)
		answer["recoded"] = moved
		return p.out.Done(report.Say("suspect.keys_moved").Count(moved), answer)
	})
	c.Flags().BoolVar(&everything, "changes", false, p.out.Text(report.Say("cli.flag.changes")))
	p.yesFlag(c, &yes)
	return c
}

func (p *program) learnedCommand() *cobra.Command {
	var forget string
	c := p.command("learned ID", report.Say("cli.suspect.about_learned"), func(ctx context.Context, args []string) error {
		id := args[0]
		p.out.FieldLabel = p.fieldLabel(ctx, id)
		if forget != "" {
			if err := p.app.Engine.ForgetLearned(ctx, id, forget); err != nil {
				return err
			}
			return p.out.Done(report.Say("suspect.forgotten").With("field", forget))
		}
		fields, err := p.app.Engine.Learned(ctx, id)
		if err != nil {
			return err
		}
		return p.out.Learned(id, fields)
	})
	c.Flags().StringVar(&forget, "forget", "", p.out.Text(report.Say("cli.suspect.flag_forget")))
	return c
}
