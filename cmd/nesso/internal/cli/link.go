package cli

import (
	"context"
	"path"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) linkCommand() *cobra.Command {
	var all, yes bool
	var flags runFlags
	c := p.command("link ID [KEY] [RECORD]", report.Say("cli.about.link"), func(ctx context.Context, args []string) error {
		switch {
		case all && len(args) == 1:
			return p.linkAll(ctx, args[0], flags, yes)
		case !all && len(args) == 3:
			// The id is the end of the record's address, which is easier to copy.
			return p.link(ctx, args[0], []report.Pair{{Key: args[1], RecordID: path.Base(args[2])}}, flags)
		}
		return misuse(report.Say("cli.link.usage"))
	})
	c.Flags().BoolVar(&all, "all", false, p.out.Text(report.Say("cli.flag.link_all")))
	c.Flags().BoolVar(&flags.changes, "changes", false, p.out.Text(report.Say("cli.flag.changes")))
	c.Flags().StringVar(&flags.file, "file", "", p.out.Text(report.Say("cli.flag.file")))
	p.yesFlag(c, &yes)
	return c
}

func (p *program) linkAll(ctx context.Context, id string, flags runFlags, yes bool) error {
	result, err := p.app.Engine.PreviewLinks(ctx, id, flags.into(p.runOptions()))
	if err != nil {
		return err
	}
	defer result.Close()
	switch {
	case result.Failure != nil:
		return *result.Failure
	case len(result.Pairs) == 0 && result.Status == report.FileRejected:
		return report.Say("cli.link.file_rejected").With("id", id)
	case len(result.Pairs) == 0:
		return p.out.Done(report.Say("cli.link.none"), view.Object{"linked": 0})
	}
	p.aboutToAsk(yes)
	p.out.Say(report.Say("cli.link.pairs").Count(len(result.Pairs)))
	if counts := result.Counts.Line(result.Cleared, p.out.Lang); counts != "" {
		p.out.Say(report.Say("cli.link.then").With("counts", counts))
	}
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	if err := p.out.Rows(result, flags.changes); err != nil {
		return err
	}
	if err := p.confirm(ctx, yes, report.Say("cli.link.ask")); err != nil {
		return err
	}
	p.out.Screen.Blank()
	return p.link(ctx, id, result.Pairs, flags)
}

func (p *program) link(ctx context.Context, id string, pairs []report.Pair, flags runFlags) error {
	linked, err := p.app.Engine.Link(ctx, id, pairs, p.runOptions())
	if err == nil {
		defer p.suggestPreview(ctx, id, flags)
	}
	return p.doneInPart(report.Say("link.done"), "linked", linked, err)
}
